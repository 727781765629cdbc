import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { session } from "../../support/payloads.ts";
import { contextOf, sandbox } from "../../support/sandbox.ts";
import { transcript } from "../../support/transcripts.ts";

const FAILURE = ["pytest", "Exit code 127\npytest: command not found"];
const gist = (box, status) =>
  box
    .memories(status)
    .map(({ kind, text, confidence }) => [kind, text, confidence])
    .sort();
const tries = (box, command) => box.hook(session().attempt("Bash", { command }))?.hookSpecificOutput.permissionDecision;

test("an export, imported twice in another home, gives the same memories once each, with no check until confirmed", () => {
  const [from, to] = [sandbox(), sandbox()];
  const s = session();
  const said = ["Always use tabs.", "Never use tabs.", "Never run `make wipe`.", "Never run `make wipe`."];
  for (const text of said) from.hook(session().prompt(text));
  for (const payload of [s.answered("Delete these files?", "Yes"), s.failed(...FAILURE), s.ran("uv run pytest")])
    from.hook(payload);
  const file = to.write(join(to.home, "shop.json"), `\ufeff${from.run(["export"]).replaceAll("\n", "\r\n")}`);

  expect(to.json(["import-knowledge", file])).toEqual({ added: 4, known: 0, skipped: 1 });
  const once = to.memories("all");
  expect(to.json(["import-knowledge", file])).toEqual({ added: 0, known: 4, skipped: 1 });
  expect(to.memories("all")).toEqual(once);
  for (const status of ["active", "candidate"]) expect(gist(to, status)).toEqual(gist(from, status));
  expect(contextOf(to.hook(session().failed(...FAILURE)))).toContain("uv run pytest");

  expect(tries(to, "make wipe")).toBeUndefined();
  to.run(["confirm", to.json(["review"]).find(({ text }) => text.includes("make wipe")).id]);
  expect(tries(to, "make wipe")).toBe("deny");
});

const runTests = (box) => {
  for (const s of [session(), session()]) for (const payload of [s.ran("npm test"), s.stop()]) box.hook(payload);
};

test("a project's own export changes nothing there, whatever has been edited or hidden since", () => {
  const box = sandbox();
  box.hook(session().prompt("Always use tabs. Never deploy to acme-42."));
  runTests(box);
  box.run(["sensitive", "add", "acme-\\d+"]);
  const file = box.write(join(box.home, "shop.json"), box.run(["export"]));
  box.run(["edit", box.json(["search", "tabs"]).promoted[0].id, "Always sign commits."]);
  const before = box.memories("all");
  expect(box.json(["import-knowledge", file])).toEqual({ added: 0, known: 3, skipped: 0 });
  expect(box.memories("all")).toEqual(before);
});

test("what is changed by hand in a project's own export is imported", () => {
  const box = sandbox();
  for (const payload of [session().prompt("Always use tabs."), session().answered("Delete these files?", "Yes")])
    box.hook(payload);
  const memories = box
    .json(["export"])
    .memories.map((memory) => ({ ...memory, status: "active", text: memory.text.replace("use tabs", "sign commits") }));
  box.run(["import-knowledge", box.write(join(box.home, "shop.json"), { version: 2, memories })]);
  expect(gist(box).map(([, text]) => text)).toEqual([
    "Delete these files? → Yes",
    "Always sign commits.",
    "Always use tabs.",
  ]);
});

test.each(["before", "after"])("an imported command is one with the same command, learned here %s", (when) => {
  const [from, to] = [sandbox(), sandbox()];
  runTests(from);
  if (when === "before") runTests(to);
  to.run(["import-knowledge", to.write(join(to.home, "shop.json"), from.run(["export"]))]);
  if (when === "after") runTests(to);
  expect(to.memories().map(({ text }) => text)).toEqual(["Test: `npm test`"]);
});

const importing = (box, ...memories) =>
  box.json(["import-knowledge", box.write(join(box.home, "theirs.json"), { version: 2, memories })]);
const startContext = (box) => contextOf(box.hook(session().start()));

test.each(["Always use pnpm, never npm.", "Always use npm."])(
  "the user's rule for every project holds, alone, beside the imported %j",
  (text) => {
    const box = sandbox();
    box.run(["store", "--global", "Always use pnpm, never npm."]);
    importing(box, { kind: "rule", text });
    expect(tries(box, "npm install")).toBe("deny");
    expect(startContext(box).match(/^- .*/gm)).toEqual(["- Always use pnpm, never npm."]);
  },
);

test("words that were edited away come back when the user says them, but not from an export or an old transcript", () => {
  const box = sandbox();
  const texts = () => gist(box).map(([, text]) => text);
  box.run(["store", "Never push to main."]);
  for (const text of ["Never push to staging.", "Never push to release."])
    box.run(["edit", box.memories()[0].id, text]);
  const old = ["never push to main", "Never push to staging."].map((text) => ({ kind: "rule", text }));
  expect(importing(box, ...old)).toEqual({ added: 0, known: 2, skipped: 0 });
  transcript(box.folder("inbox"), { cwd: box.project, daysAgo: 9 }).user("Never push to main.");
  box.run(["import", box.folder("inbox")]);
  expect(texts()).toEqual(["Never push to release."]);
  box.hook(session().prompt("Never push to main."));
  expect(texts()).toEqual(["Never push to main.", "Never push to release."]);
});

test("an imported answer gives way to the user's own, and is marked where it stands", () => {
  const box = sandbox();
  box.hook(session().answered("Which database should we use?", "SQLite"));
  const texts = ["Which database should we use? → MySQL", "Which queue should we use? → NATS"];
  importing(box, ...texts.map((text) => ({ kind: "decision", text })));
  const context = startContext(box);
  expect(context).toMatch(/→ SQLite$/m);
  expect(context).toContain("→ NATS (imported)");
  expect(context).not.toContain("MySQL");
});

test("the same words for two folders are two rules", () => {
  const rules = ["api", "web"].map((folder) => ({ kind: "rule", text: "Always use vitest", folder }));
  expect(importing(sandbox(), ...rules).added).toBe(2);
});

test("imported text is redacted, and overrules neither the user nor what they forgot", () => {
  const box = sandbox();
  box.hook(session().prompt("Always use tabs. Never push to main."));
  box.run(["forget", box.json(["search", "push"]).promoted[0].id]);
  const rule = (text) => ({ kind: "rule", text, confirmedAt: "2999-01-01T00:00:00Z" });
  const memories = [
    rule("Never push to main."),
    rule("Never use tabs."),
    { text: "API_KEY=hunter2hunter2", tags: ["TOKEN=hunter2hunter2"] },
  ];
  box.run(["import-knowledge", box.write(join(box.home, "theirs.json"), { version: 2, memories })]);
  expect(box.memories().map(({ text }) => text)).toEqual(["Always use tabs.", "API_KEY=[REDACTED]"]);
  expect(box.filesHolding("hunter2")).toEqual([]);
});

test.each([
  [{ version: 2, memories: [{ text: "Fine" }, { text: 7 }] }, "entry 2 (memories[1].text)"],
  [{ version: 2, memories: [{ text: "Fine" }, { text: "x".repeat(8001) }] }, "8,000"],
  [{ version: 9, memories: [] }, "not an export"],
  ['{\n"version": 2,\n"memories": [{', "line 3"],
])("a malformed import names its fault and changes nothing (%#)", (content, named) => {
  const box = sandbox();
  const { status, stderr } = box.attempt(["import-knowledge", box.write(join(box.home, "bad.json"), content)]);
  expect([status, stderr]).toEqual([1, expect.stringContaining(named)]);
  expect(box.memories("all")).toEqual([]);
});

test("an export that was saved in Windows-1252 is refused by name, and not misread", () => {
  const box = sandbox();
  const file = join(box.home, "shop.json");
  writeFileSync(file, JSON.stringify({ version: 2, memories: [{ text: "We deploy to Zürich" }] }), "latin1");
  expect(box.attempt(["import-knowledge", file])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("UTF-8"),
  });
  expect(box.memories()).toEqual([]);
});
