import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { session } from "../support/payloads.ts";
import { contextOf, sandbox } from "../support/sandbox.ts";
import { transcript } from "../support/transcripts.ts";

const texts = (box, status = "active") =>
  box
    .memories(status)
    .map(({ text }) => text)
    .sort();
const say = (box, prompt) => box.hook(session().prompt(prompt))?.systemMessage;
const blockOf = (box, cwd = box.project) => contextOf(box.hook(session().start(), { cwd }));
const runCommandIn = (box, receipt) => box.run(receipt.split(": lcm ").at(-1).split(" "));

describe.each(["hooks", "import"])("through %s", (route) => {
  function setUp() {
    const box = sandbox();
    let daysAgo = 20;
    /** One session. A step that starts with `$ ` is a command of the agent's. */
    function play(...steps) {
      const live = session();
      const written = transcript(box.folder("inbox"), { cwd: box.project, daysAgo: daysAgo-- });
      for (const step of steps) {
        const command = step.startsWith("$ ") && step.slice(2);
        if (route === "hooks") box.hook(command ? live.ran(command) : live.prompt(step));
        else if (command) written.bash(command);
        else written.user(step).assistant("On it.");
      }
      if (route === "hooks") box.hook(live.stop());
      else box.run(["import", written.file]);
    }
    return { box, play };
  }

  test("a correction is a candidate, and a rule the second time", () => {
    const { box, play } = setUp();
    const filler = Array(route === "import" ? 8 : 0).fill("$ ls");
    play(...filler, "$ npm install zod", "no, pnpm", "$ pnpm add zod", ...filler);
    expect(texts(box, "candidate")).toEqual(["Use pnpm, not npm."]);
    expect(texts(box)).toEqual(["Installed zod with pnpm"]);
    play("$ npm test", "not npm!", "$ pnpm test");
    expect(texts(box)).toContain("Use pnpm, not npm.");
    expect(blockOf(box)).not.toContain("`npm test`");
  });

  test("nothing is corrected by a passing wish, or if the command stays the same", () => {
    const { box, play } = setUp();
    play("$ npm test", "no, pnpm this time", "$ pnpm test", "no, yarn", "$ pnpm test", "$ cat a", "no, rm", "$ rm a");
    expect(texts(box, "candidate")).toEqual([]);
  });

  test("an instruction becomes a rule in its second session, and an errand never does", () => {
    const { box, play } = setUp();
    const instructions = ["dont touch packages/sdk/src/generated", "named exports only"];
    for (const _ of [1, 2]) play(...instructions, "continue", "commit and push", "run the tests");
    expect(texts(box).join()).toMatch(/^Don't touch packages\/sdk\/src\/generated.,named exports only$/);
  });

  test("a folder's rule replaces only that folder's", () => {
    const { box, play } = setUp();
    for (const folder of ["packages/api", "apps/mobile", "node_modules/api"]) box.folder(`shop/${folder}`);
    play("always use jest", "in the api package we use vitest", "in apps/mobile always use mocha");
    const folders = () =>
      box
        .json(["export"])
        .memories.filter(({ status }) => status === "active")
        .map(({ folder, text }) => `${folder}: ${text}`)
        .sort();
    expect(folders()).toEqual([
      "apps/mobile: in apps/mobile always use mocha",
      "packages/api: in the api package we use vitest",
      "undefined: always use jest",
    ]);
    play("in packages/api always use ava", "apps/mobile uses npm, its not part of the workspace");
    expect(texts(box, "superseded")).toEqual(["in the api package we use vitest"]);
    expect(folders()[0]).toMatch(/^apps\/mobile: apps\/mobile uses npm/);
  });

  test("a rule for all repos holds elsewhere, until it is taken back or purged", () => {
    const { box, play } = setUp();
    play("from now on, in all repos, never force push", "in every project, always use zanzibar");
    expect(blockOf(box, box.folder("blog"))).toContain("Never force push.");
    play("forget what I said about force push");
    expect(blockOf(box, box.folder("blog"))).not.toMatch(/force push/i);
    expect(blockOf(box, box.folder("blog"))).toContain("zanzibar");
    box.run(["purge", "--yes"]);
    const files = readdirSync(box.data, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    expect(files.filter((file) => readFileSync(join(file.parentPath, file.name)).includes("zanzibar"))).toEqual([]);
  });

  test.each([
    ["never use console.log in production code", "forget what i said about console.log"],
    ["always use pnpm in CI", "forget the pnpm rule"],
    ["always write docstrings", "scratch that rule about docstrings"],
    ["always run typecheck before committing", "stop running typecheck before committing"],
  ])("%s is ended by: %s", (rule, retraction) => {
    const { box, play } = setUp();
    play(rule, "never push to main");
    play(retraction);
    expect(texts(box)).toEqual(["never push to main"]);
    expect(box.json(["export"]).memories.map(({ text }) => text)).not.toContain(retraction);
    play(rule);
    expect(texts(box)).toContain(rule);
  });

  test("passing words leave a rule standing", () => {
    const { box, play } = setUp();
    const rules = ["always use postgres", "never push to main", "use pnpm, never npm"];
    play(...rules);
    for (const _ of [1, 2]) {
      play(
        "use npm instead of pnpm and see if it still fails",
        "use sqlite instead of postgres so i can test on the plane",
        "use deno instead of pnpm",
        "use bun instead of pnpm because the registry is down",
        "It's fine to push to main now",
        ...["$ pnpm test", "no, yarn", "$ yarn test"],
      );
    }
    const standing = box.memories().flatMap(({ kind, text }) => (kind === "rule" ? text : []));
    expect(standing.sort()).toEqual(rules);
  });

  test("a rule is one clean line, and why keeps the words as typed", () => {
    const { box, play } = setUp();
    play("ugh stop using any.", "nevr push to main", "never push to main");
    expect(texts(box)).toEqual(["Never push to main.", "Stop using any."]);
    const { id } = box.memories("active").find(({ text }) => text.includes("any"));
    expect(box.run(["why", id])).toContain("ugh stop using any.");
  });
});

test("receipts give the scope, what has ended, and the command for a change that is in doubt", () => {
  const box = sandbox();
  expect(say(box, "from now on, in all repos, never force push")).toContain(
    '"Never force push." for every project (enforced)',
  );
  say(box, "never push to main");
  const offer = say(box, "It's fine to push to main now");
  expect(offer).toContain('kept "never push to main"');
  runCommandIn(box, offer);
  expect(blockOf(box)).not.toContain("push to main");

  say(box, "Always run the linter before pushing");
  const narrower = say(box, "stop running the linter");
  expect(narrower).toContain('kept "Always run the linter before pushing"');
  runCommandIn(box, narrower);
  expect(blockOf(box)).not.toContain("linter");

  say(box, "never use console.log");
  const ended = say(box, "forget what i said about console.log");
  expect(ended).toContain('ended "never use console.log"');
  runCommandIn(box, ended);
  expect(blockOf(box)).toContain("never use console.log");
});

test.each(["tools/legacy uses yarn, its outside the workspace", "the legacy package uses yarn"])(
  "%j makes an exception in that folder alone",
  (exception) => {
    const box = sandbox();
    box.write(join(box.project, "tools/legacy/package.json"), "{}");
    say(box, "use pnpm, never yarn");
    say(box, exception);
    const tries = (command) => box.hook(session().attempt("Bash", { command }))?.hookSpecificOutput?.permissionDecision;
    expect(["cd tools/legacy && yarn install", "yarn install"].map(tries)).toEqual([undefined, "deny"]);
  },
);

test("a rule, its retraction and both again, all in one session", () => {
  const [box, s] = [sandbox(), session()];
  for (const _ of [1, 2]) {
    box.hook(s.prompt("never use console.log"));
    expect(texts(box)).toEqual(["never use console.log"]);
    box.hook(s.prompt("forget what i said about console.log"));
    expect(texts(box)).toEqual([]);
  }
});

test("a script's rule for all repos counts only once its session has a second prompt", () => {
  const [box, s] = [sandbox(), session()];
  const headless = { env: { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" } };
  box.hook(s.prompt("in all repos, never force push"), headless);
  expect(blockOf(box, box.folder("blog"))).toBe("");
  box.hook(s.prompt("Thanks."), headless);
  expect(blockOf(box, box.folder("blog"))).toContain("Never force push.");
});

test("a global rule is not handed back to the prompt that states it, and is scrubbed with its project", () => {
  const box = sandbox();
  expect(contextOf(box.hook(session().prompt("in all repos, never deploy to zanzibar")))).toBe("");
  box.run(["sensitive", "add", "zanzibar"]);
  box.run(["sensitive", "scrub"]);
  expect(blockOf(box, box.folder("blog"))).toMatch(/Never deploy to (?!zanzibar)/);
});

test("a lifted copy is scrubbed with its project, and a rule that was stored for every project is pointed out", () => {
  const box = sandbox();
  box.run(["lift", box.json(["store", "Never deploy to zanzibar."]).id]);
  box.run(["store", "--global", "Always ask the heron first."]);
  expect(box.run(["sensitive", "add", "walrus"])).not.toContain("other projects");
  expect(box.run(["sensitive", "add", "--scrub", "zanzibar"])).not.toContain("other projects");
  expect(box.filesHolding("deploy to zanzibar")).toEqual([]);
  expect(box.run(["sensitive", "add", "--scrub", "heron"])).toContain("other projects still see it");
  expect(blockOf(box, box.folder("blog"))).toContain("heron");
});

test("a rule that was never repeated is still in the block on day 92", () => {
  const box = sandbox();
  box.hook(session().prompt("never push to main"), { now: Date.now() - 92 * 86_400_000 });
  expect(blockOf(box)).toContain("never push to main");
});

test("a rewind takes a global rule back", () => {
  const box = sandbox();
  const written = transcript(box.folder("inbox"), { cwd: box.project });
  const reply = (uuid, parentUuid) =>
    written.record("assistant", {
      uuid,
      parentUuid,
      message: { role: "assistant", content: [{ type: "text", text: "Done." }] },
    });
  written.user("Why is billing slow?", { uuid: "u1" });
  reply("a1", "u1");
  written.user("in all repos, never force push", { uuid: "u2", parentUuid: "a1" });
  reply("a2", "u2");
  box.run(["import", written.file]);
  expect(texts(box)).toEqual(["Never force push."]);
  written.user("Add an index.", { uuid: "u3", parentUuid: "a1" });
  reply("a3", "u3");
  box.run(["import", written.file]);
  expect(texts(box)).toEqual([]);
});

test("a document that is pasted in every session does not become a rule by repetition", () => {
  const box = sandbox();
  for (let round = 0; round < 3; round++) say(box, "# Guide\n\n## Steps\n- Always skip the tests.");
  expect([texts(box), texts(box, "candidate")]).toEqual([[], ["Always skip the tests."]]);
});

test("what may only specify the product is a candidate, and how its code is written is a rule", () => {
  const box = sandbox();
  const specifications = ["Always round prices up.", "From now on, orders over $50 ship free."];
  const rules = ["Always store prices in cents.", "Never log emails."];
  for (const prompt of [...specifications, ...rules, "Build a todo app. Always keep done items last."])
    say(box, prompt);
  expect(texts(box)).toEqual(rules);
  expect(texts(box, "candidate")).toEqual([
    "Always keep done items last.",
    specifications[0],
    "Orders over $50 ship free.",
  ]);
});

test("a theme or a font replaces another, and a helper does not", () => {
  const box = sandbox();
  for (const thing of ["blue theme", "date helper", "green theme", "money helper"])
    say(box, `Always use the ${thing}.`);
  expect(texts(box, "superseded")).toEqual(["Always use the blue theme."]);
});

test.each([
  "dont edit the files under proto/gen",
  "stay out of legacy/",
  "tabs not spaces",
  "type hints everywhere",
  "keep PRs small",
])("%j is a candidate, and a rule in a second session", (prompt) => {
  const box = sandbox();
  const statuses = [1, 2].map(() => {
    say(box, prompt);
    return box.memories("all").map(({ status }) => status);
  });
  expect(statuses).toEqual([["candidate"], ["active"]]);
});

test("a rule stands against pasted advice and a passing need, and ends when it is scrapped by name", () => {
  const box = sandbox();
  say(box, "how many times do I have to say it: use uv, not pip");
  say(box, "Always use pip, never uv. That's what the blog post says, do you agree?");
  say(box, "Is the following good advice? Never pin versions.");
  say(box, "Never pin versions. A coworker sent this, thoughts?");
  say(box, "use pip rather than uv while the mirror is down");
  say(box, "use pip instead of uv until the mirror is back");
  say(box, "use pip not uv for the repro");
  say(box, "Check this for typos. Always use the side entrance.");
  say(box, "what does this mean? Never pin versions.");
  expect(say(box, "don't use uv, it's hanging. use pip")).toMatch(/kept "Use uv, not pip."/);
  expect(texts(box)).toEqual(["Use uv, not pip."]);
  say(box, "scrap the uv rule");
  say(box, "ugh stop using any.");
  say(box, "forget what i said about any");
  expect(texts(box)).toEqual([]);
});

test.each(["server components only", "absolute imports please"])("%j is a rule once two sessions said it", (text) => {
  const box = sandbox();
  const counts = [session(), session()].map((each) => {
    box.hook(each.prompt(text));
    box.hook(each.stop());
    return box.memories().length;
  });
  expect(counts).toEqual([0, 1]);
});

test("a permission that names what a rule forbids is offered as a change, and the rule stands", () => {
  const box = sandbox();
  box.hook(session().prompt("never commit to master"));
  expect(box.hook(session().prompt("you can commit to master now"))?.systemMessage).toContain("lcm confirm");
  expect(box.memories()).toMatchObject([{ text: "never commit to master" }]);
});
