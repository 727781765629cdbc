import { expect, test } from "vitest";
import { session } from "../support/payloads.ts";
import { contextOf, sandbox } from "../support/sandbox.ts";
import { transcript } from "../support/transcripts.ts";

const texts = (box, status = "active", options = {}) => box.memories(status, options).map(({ text }) => text);
const learn = (box, text, options = {}) => {
  box.hook(session().prompt(text), options);
  return box.memories("active", options).find((memory) => memory.text === text).id;
};
const tries = (box, command) => box.hook(session().attempt("Bash", { command }))?.hookSpecificOutput.permissionDecision;

test("why shows the words, their date and session, the change and the outcomes", () => {
  const box = sandbox();
  const t = transcript(box.folder("inbox"), { cwd: box.project, daysAgo: 3 }).user("Fix the build. Always use yarn.");
  box.run(["import", t.file]);
  const [old] = box.memories();
  box.hook(session().start());
  const newer = learn(box, "We moved to pnpm, stop using yarn.");
  const shown = box.run(["why", old.id.slice(0, 5).toUpperCase()]);
  for (const part of [
    '"Always use yarn."',
    old.sources[0].at.slice(0, 10),
    t.id,
    `superseded by ${newer.slice(0, 8)}`,
    "shown 1",
  ]) {
    expect(shown).toContain(part);
  }
  expect(box.run(["why", newer])).toMatch(/supersedes .* Always use yarn\./);
});

test("what is forgotten leaves recall, search and checks, and stays gone until it is said anew", () => {
  const box = sandbox();
  const rule = "Never run `prisma db push`.";
  const said = () => transcript(box.folder("inbox"), { cwd: box.project }).user(rule).file;
  box.run(["import", said()]);
  expect(tries(box, "prisma db push")).toBe("deny");
  box.run(["forget", box.memories()[0].id]);
  said();
  box.run(["import", box.folder("inbox")]);
  expect(texts(box, "all")).toEqual([]);
  expect(box.json(["search", "prisma"]).promoted).toEqual([]);
  expect(contextOf(box.hook(session().start()))).not.toContain("prisma");
  expect(tries(box, "prisma db push")).toBeUndefined();
  box.hook(session().prompt(rule));
  expect(texts(box)).toEqual([rule]);
});

test("forgetting a rule does not bring back the one that it replaced; confirming that one does", () => {
  const box = sandbox();
  const old = learn(box, "Always use tabs.");
  box.run(["forget", learn(box, "Never use tabs.")]);
  expect(texts(box)).toEqual([]);
  box.run(["confirm", old]);
  expect(texts(box)).toEqual(["Always use tabs."]);
});

test("an edit is redacted, searched, checked and kept, and the old words are no longer that memory", () => {
  const box = sandbox();
  const id = learn(box, "Never run `make wipe`.");
  box.run(["edit", id, "Never run `make nuke`."]);
  expect([tries(box, "make wipe"), tries(box, "make nuke")]).toEqual([undefined, "deny"]);
  expect(box.json(["search", "nuke"]).promoted).toMatchObject([{ id }]);
  expect(box.json(["why", id]).history.at(-1)).toMatchObject({ change: "edited", detail: "Never run `make wipe`." });
  expect(learn(box, "Never run `make wipe`.")).not.toBe(id);
  expect(box.run(["edit", id, "Log in with PASSWORD=hunter2hunter2"])).toContain("PASSWORD=[REDACTED]");
});

test("an edit that leaves out a rule's folder says that the rule now holds everywhere in the project", () => {
  const box = sandbox();
  box.folder("shop/api");
  const id = learn(box, "In api/ never use console.log.");
  expect(box.run(["edit", id, "In api/ never use console.info."])).not.toContain("whole project");
  expect(box.run(["edit", id, "Never use console.debug."])).toContain("It now holds in the whole project");
});

test("an unknown or ambiguous id lists the near matches and changes nothing", () => {
  const box = sandbox();
  const memories = Array.from({ length: 17 }, (_, n) => ({ kind: "plan", text: `Plan ${n}` }));
  box.run(["import-knowledge", box.write(`${box.home}/plans.json`, { version: 2, memories })]);
  const ids = box.memories().map(({ id }) => id);
  const twin = ids.find((id, index) => ids.findIndex((other) => other[0] === id[0]) !== index);
  expect(box.attempt(["forget", ids[0], twin[0]])).toMatchObject({ status: 1, stderr: expect.stringContaining(twin) });
  const unknown = box.attempt(["forget", `${twin.slice(0, 7)}z`]).stderr;
  expect(unknown).toContain(`No memory has the id "${twin.slice(0, 7)}z"`);
  expect(unknown).toContain(twin);
  expect(box.memories()).toHaveLength(17);
});

test("a rule stated in three projects is suggested for all, and lifted only by the user", () => {
  const box = sandbox();
  const id = learn(box, "Always use tabs.");
  learn(box, "always use tabs", { cwd: box.folder("second") });
  expect(box.json(["review"])).toEqual([]);
  learn(box, "Always use tabs.", { cwd: box.folder("third") });
  expect(box.json(["review"])).toMatchObject([{ id, proposal: "lift" }]);
  const fourth = { cwd: box.folder("fourth") };
  expect(texts(box, "active", fourth)).toEqual([]);
  box.run(["lift", id]);
  expect(texts(box, "active", fourth)).toEqual(["Always use tabs."]);
  expect(box.json(["review"])).toEqual([]);
  expect(contextOf(box.hook(session().start())).match(/tabs/g)).toHaveLength(1);
});

test("list filters by kind, tag, session and pin", () => {
  const box = sandbox();
  const s = session();
  box.hook(s.answered("Which database?", "SQLite"));
  box.run(["store", "--tag", "ops", "Staging is on port 5433"]);
  box.run(["pin", learn(box, "Always use tabs.")]);
  const kinds = (...filter) => box.json(["list", ...filter]).map(({ kind }) => kind);
  expect([
    kinds("--kind", "rule"),
    kinds("--tag", "ops"),
    kinds("--session", s.id.slice(0, 8)),
    kinds("--pinned"),
  ]).toEqual([["rule"], ["note"], ["decision"], ["rule"]]);
});

test("the model's note of a rule goes with the rule, when that is forgotten or reversed", async () => {
  const box = sandbox();
  const { call } = await box.mcp();
  await call("lcm_store", { text: "Always use yarn." });
  learn(box, "Always use yarn.");
  learn(box, "We moved to pnpm, stop using yarn.");
  box.run(["forget", learn(box, "Always lint with eslint.")]);
  expect((await call("lcm_store", { text: "Always lint with eslint." })).content[0].text).toContain("Not stored");
  expect(texts(box)).toEqual(["We moved to pnpm, stop using yarn."]);
});

test("forget says when a lifted copy still holds", () => {
  const box = sandbox();
  const id = learn(box, "Always use tabs.");
  const [lifted] = box.json(["lift", id]);
  expect(box.attempt(["forget", id]).stderr).toContain(`lcm forget ${lifted.id.slice(0, 8)}`);
});

test("a lifted copy is erased with the last session that said it", () => {
  const box = sandbox();
  const [first, second] = [session(), session()];
  for (const each of [first, second]) box.hook(each.prompt("Never deploy to Falconridge."));
  box.run(["lift", box.memories()[0].id]);
  box.run(["lift", box.json(["store", "Always use tabs."]).id]);
  expect(box.run(["purge", "--yes", "--session", first.id])).toContain("2 memories for every project stayed");
  box.run(["purge", "--yes", "--session", second.id]);
  expect(box.filesHolding("Falconridge")).toEqual([]);
  expect(box.json(["list", "--global"])).toMatchObject([{ text: "Always use tabs." }]);
});

test("editing a superseded rule does not bring it back unannounced", () => {
  const box = sandbox();
  const old = learn(box, "Always use tabs.");
  learn(box, "Never use tabs.");
  expect(box.attempt(["edit", old, "Always use wide tabs."]).stderr).toContain("is superseded");
  expect(texts(box)).toEqual(["Never use tabs."]);
});

test("forgetting a global copy says that the project's own still holds", () => {
  const box = sandbox();
  const id = learn(box, "Always use tabs.");
  const [lifted] = box.json(["lift", id]);
  expect(box.attempt(["forget", lifted.id]).stderr).toContain(`lcm forget ${id.slice(0, 8)}`);
});

test("a note that is edited into a rule is checked", () => {
  const box = sandbox();
  const { id, kind } = box.json(["store", "Use pnpm"]);
  expect(kind).toBe("note");
  expect(box.run(["edit", id, "Use pnpm here, never npm"])).toMatch(/into rule.*\(enforced\)/);
  expect(box.json(["list", "--kind", "rule"])).toMatchObject([{ id }]);
  expect(tries(box, "npm install")).toBe("deny");
});

test("undoing forget puts a memory back as it was, and vouches for nothing", () => {
  const box = sandbox();
  const memories = [
    { kind: "rule", text: "Never push to main." },
    { text: "Keep the logo blue", status: "candidate" },
  ];
  box.run(["import-knowledge", box.write(`${box.home}/rules.json`, { version: 2, memories })]);
  learn(box, "Always use tabs.");
  box.run(["pin", learn(box, "Never use tabs.")]);
  const before = box.memories("all");
  const ids = before.map(({ id }) => id);
  box.run(["forget", "--restore", ...ids]);
  expect(box.memories("all")).toEqual([]);
  box.run(["forget", "--undo", ...ids]);
  expect(box.memories("all")).toEqual(before);
});

test("confirm --all takes candidates and imported rules, and leaves what would end a rule or asks to forget one", () => {
  const box = sandbox();
  box.run(["store", "Always use pnpm, never npm."]);
  const memories = [
    { kind: "rule", text: "Never push to main." },
    { kind: "rule", text: "Keep functions short.", status: "candidate" },
    { kind: "rule", text: "Always use npm, never pnpm.", status: "candidate" },
  ];
  box.run(["import-knowledge", box.write(`${box.home}/rules.json`, { version: 2, memories })]);
  const asked = transcript(box.folder("past"), { cwd: box.project }).user("forget the rule about kittens");
  box.run(["import", asked.file]);
  expect(box.memories("candidate").map(({ text }) => text)).toContain("forget the rule about kittens");
  expect(box.attempt(["confirm"]).stderr).toContain("either ids or --all");
  expect(box.json(["confirm", "--all"]).map(({ text }) => text)).toEqual([memories[0].text, memories[1].text]);
  expect(box.memories().map(({ text }) => text)).toContain("Always use pnpm, never npm.");
  expect(box.json(["confirm", "--all"])).toEqual([]);
});

test("forgetting a rule that was lifted and then edited says that its earlier wording still holds", () => {
  const box = sandbox();
  const { id } = box.json(["store", "Always indent with 4 spaces."]);
  box.run(["lift", id]);
  box.run(["edit", id, "Always indent with 2 spaces."]);
  const { stdout, stderr } = box.attempt(["forget", id]);
  expect(stdout + stderr).toContain("The earlier wording still holds in every project");
});
