import { expect, test } from "vitest";
import { hooksInProcess } from "../support/in-process.ts";
import { session } from "../support/payloads.ts";
import { contextOf, query, sandbox } from "../support/sandbox.ts";
import { transcript } from "../support/transcripts.ts";

const NOT_FOUND = "Exit code 127\nbash: pytest: command not found";

function setUp(thresholds = undefined) {
  const box = sandbox();
  if (thresholds) box.configure({ compaction: { promotionThresholds: thresholds } });
  return { box, send: hooksInProcess(box), s: session() };
}

const byKind = (box, status = "active") =>
  Object.fromEntries(box.memories(status).map((memory) => [memory.kind, memory]));

const oneOfEach = (s) => [
  s.prompt("Always use tabs."),
  s.prompt("I'm a data scientist."),
  s.answered("Which database?", "SQLite"),
  s.approved("# Add tax\nUse cents."),
  s.failed("pytest", NOT_FOUND),
  s.ran("python -m pytest"),
  s.ran('git commit -m "Add tax"'),
  s.ran("pnpm add zod"),
];

test("tier 1 is promoted at once and tier 2 at a boundary, each with its confidence and tags", () => {
  const { box, send, s } = setUp();
  send(...oneOfEach(s));
  expect(Object.keys(byKind(box)).sort()).toEqual(["decision", "fix", "plan", "rule"]);
  send(s.stop());
  const row = (confidence, category, hook) => ({
    confidence,
    tags: [`category:${category}`, `hook:${hook}`, "source:passive-capture"],
  });
  expect(byKind(box)).toMatchObject({
    rule: row(0.5, "preference", "UserPromptSubmit"),
    decision: row(0.5, "decision", "PostToolUse"),
    plan: row(0.7, "decision", "PostToolUse"),
    fix: row(0.4, "solution", "PostToolUse"),
    role: row(0.3, "user-context", "UserPromptSubmit"),
    git: row(0.3, "workflow", "PostToolUse"),
    env: row(0.3, "environment", "PostToolUse"),
  });
  expect(byKind(box).fix.sources.map(({ step }) => step)).toEqual(["failed", "fixed"]);
});

test.each(["stop", "interrupt", "preCompact", "end", "start"])("%s is a boundary", (boundary) => {
  const { box, s } = setUp();
  box.hook(s.ran("pnpm add zod"));
  const reply = box.hook((boundary === "start" ? session() : s)[boundary]());
  expect(byKind(box).env.text).toBe("Installed zod with pnpm");
  if (boundary !== "start") expect(reply).toBeUndefined();
});

test("each confidence can be configured", () => {
  const { box, send, s } = setUp({ eventConfidence: { decision: 0.11, plan: 0.22, errorFix: 0.33, batch: 0.44 } });
  send(...oneOfEach(s), s.stop());
  const confidences = Object.fromEntries(box.memories().map(({ kind, confidence }) => [kind, confidence]));
  expect(confidences).toEqual({ rule: 0.11, decision: 0.11, plan: 0.22, fix: 0.33, role: 0.44, git: 0.44, env: 0.44 });
});

test.each([
  [undefined, [0.5, 0.8, 1, 1]],
  [{ reinforcementBoost: 0.1 }, [0.5, 0.6, 0.7, 0.8]],
  [{ maxConfidence: 0.6 }, [0.5, 0.6, 0.6, 0.6]],
])("a rule gains confidence once a session (%j)", (thresholds, expected) => {
  const { box, send } = setUp(thresholds);
  const confidences = expected.map(() => {
    const s = session();
    send(s.prompt("Always use tabs."), s.prompt("Fix the cart. always use tabs"));
    return box.memories().map(({ confidence }) => confidence);
  });
  expect(confidences.flat()).toEqual(expected);
  expect(contextOf(send(session().start())).match(/use tabs/gi)).toHaveLength(1);
});

test.each([
  [undefined, 0.56],
  [{ eventConfidence: { pattern: 0.5 } }, 0.65],
])("tier 3 reinforces only what names it, once a session, and creates nothing (%j)", (thresholds, reinforced) => {
  const { box, send, s } = setUp(thresholds);
  const rules = [
    "Always keep src/cart.ts free of globals.",
    "Always use the pdf skill for invoices.",
    "Always file bugs with mcp__tracker__create_issue.",
    "Always keep lib/cart.ts small.",
  ];
  send(...rules.map(s.prompt), s.stop());
  const later = session();
  const read = (file) => later.used("Read", { file_path: `${box.project}/${file}` });
  send(
    read("src/cart.ts"),
    later.stop(),
    read("src/cart.ts"),
    read("src/other.ts"),
    later.prompt("Investigate the crash"),
  );
  send(later.used("Skill", { skill: "pdf" }), later.used("mcp__tracker__create_issue", {}), later.stop());
  const confidences = Object.fromEntries(box.memories("all").map(({ text, confidence }) => [text, confidence]));
  expect(confidences).toEqual(Object.fromEntries(rules.map((rule, index) => [rule, index < 3 ? reinforced : 0.5])));
});

test.each([
  [19, 1],
  [20, 0],
])("with %i calls between a failure and its fix there are %i pairs", (between, pairs) => {
  const { box, send, s } = setUp();
  const reads = Array.from({ length: between }, (_, index) => s.used("Read", { file_path: `f${index}.py` }));
  send(s.failed("pytest", NOT_FOUND), ...reads, s.ran("python -m pytest"), s.stop());
  expect(box.memories("all")).toHaveLength(pairs);
});

test("a fix must come from the same session and agent, and may come after a boundary", () => {
  const { box, send, s } = setUp();
  send(
    s.failed("pytest", NOT_FOUND),
    session().ran("python -m pytest"),
    { ...s.ran("python -m pytest"), agent_id: "a1" },
    s.stop(),
  );
  expect(box.memories("all").map(({ kind }) => kind)).toEqual(["command"]);
  send(s.ran("python -m pytest"));
  expect(box.memories().filter(({ kind }) => kind === "fix")).toHaveLength(1);
});

test("a pass after edits, and an approval of the task in hand, stay candidates however often they recur", () => {
  const { box, send } = setUp();
  for (const s of [session(), session(), session()]) {
    send(
      s.failed("npm test", "Exit code 1\nAssertionError: no"),
      s.used("Edit", { file_path: "a.js" }),
      s.ran("npm test"),
    );
    send(s.answered("Delete these files?", "Yes"), s.stop());
  }
  expect(box.memories().map(({ text }) => text)).toEqual(["Test: `npm test`"]);
  expect(byKind(box, "candidate").fix.tags).toContain("category:solution");
  expect(box.run(["list"])).toContain("2 candidates waiting");
});

test("a one-prompt headless run stays a candidate, overrules nothing, and a second prompt makes it the user's", () => {
  const { box } = setUp();
  const headless = { env: { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" } };
  box.hook(session().prompt("Always use tabs."));
  const runs = [session(), session(), session()];
  for (const run of runs) expect(box.hook(run.prompt("Never use tabs."), headless)?.systemMessage).toBeUndefined();
  expect(box.memories().map(({ text }) => text)).toEqual(["Always use tabs."]);
  expect(box.hook(runs[0].prompt("Carry on."), headless).systemMessage).toContain("Never use tabs.");
  expect(box.memories().map(({ text }) => text)).toEqual(["Never use tabs."]);
});

test("later means said later, not imported later", () => {
  const { box } = setUp();
  const inbox = box.folder("inbox");
  const said = (text, daysAgo) => transcript(inbox, { cwd: box.project, daysAgo }).user(text).file;
  box.run(["import", said("We moved to pnpm, stop using yarn.", 2)]);
  box.run(["import", said("Always use yarn.", 5)]);
  expect(box.memories("superseded").map(({ text }) => text)).toEqual(["Always use yarn."]);
});

test("a rule typed again in the session that reversed it holds again", () => {
  const { box, send, s } = setUp();
  send(s.prompt("Always use tabs."), s.prompt("Never use tabs."), s.prompt("Always use tabs."));
  expect(box.memories().map(({ text }) => text)).toEqual(["Always use tabs."]);
});

test("a retraction ends the rule that it contradicts, and is otherwise only a candidate", () => {
  const { box, send } = setUp();
  const active = () => box.memories().map(({ text }) => text);
  const allowed = "It's fine to push to main these days.";
  send(session().prompt(allowed), session().prompt(allowed));
  expect(active()).toEqual([]);
  send(session().prompt("Never push to main."), session().prompt("You can push to main this once."));
  expect(active()).toEqual(["Never push to main."]);
  const reply = send(session().prompt(allowed));
  expect(active()).toEqual([]);
  box.run(/Undo: lcm (.+)$/.exec(reply.systemMessage)[1].split(" "));
  expect(active()).toEqual(["Never push to main."]);
});

test("a newer answer replaces the older, and so does a rule against it", () => {
  const { box, send } = setUp();
  send(session().answered("Which package manager?", "npm"), session().answered("Which package manager?", "yarn"));
  expect(box.memories().map(({ text }) => text)).toEqual(["Which package manager? → yarn"]);
  send(session().prompt("Never use yarn."));
  expect(box.memories().map(({ text }) => text)).toEqual(["Never use yarn."]);
});

test("the receipt is for the user, and its command undoes a reversal", () => {
  const { box, send } = setUp();
  send(session().prompt("Always use yarn."));
  const reply = send(session().prompt("We moved to pnpm, stop using yarn."));
  expect(Object.keys(reply)).toEqual(["systemMessage"]);
  box.run(/Undo: lcm (.+)$/.exec(reply.systemMessage)[1].split(" "));
  expect(box.memories("all").map(({ text, status }) => [text, status])).toEqual([["Always use yarn.", "active"]]);
});

test("lcm's own block, receipts, tools and commands teach it nothing", () => {
  const { box, send, s } = setUp();
  const receipt = send(s.prompt("Always use tabs.")).systemMessage;
  const block = contextOf(send(session().start()));
  const state = () => [box.memories("all"), query(box.sidecarFile(), "SELECT key FROM events")];
  const before = state();
  for (let round = 0; round < 50; round++) {
    const echo = session();
    send(echo.prompt(block), echo.prompt(receipt), echo.used("mcp__lcm__lcm_store", { text: "Always use tabs." }));
    send(echo.ran('cd api && lcm store "Always use tabs."'), echo.stop());
  }
  expect(state()).toEqual(before);
});

test("a fix that has worked very often still counts each success, by the next boundary", () => {
  const { box, send, s } = setUp();
  for (let round = 0; round < 60; round++) send(s.failed("pytest", NOT_FOUND), s.ran("python -m pytest"));
  send(s.stop());
  expect(byKind(box).fix.sources).toHaveLength(120);
});

test("a package that was removed is no longer listed as installed, until it is installed again", () => {
  const { box, send, s } = setUp();
  const after = (...commands) => {
    for (const command of commands) send(s.ran(command));
    send(s.stop());
    return box
      .memories()
      .map(({ text }) => text)
      .sort();
  };
  expect(after("npm i zod dayjs", "brew install dayjs", "pnpm remove dayjs")).toEqual([
    "Installed dayjs with brew",
    "Installed zod with npm",
    "Removed dayjs with pnpm",
  ]);
  expect(box.run(["search", "dayjs"])).not.toContain("zod, dayjs");
  expect(after("npm i dayjs", "npm uninstall zod", "brew uninstall dayjs")).toEqual([
    "Installed dayjs with npm",
    "Removed dayjs with brew",
    "Removed zod with npm",
  ]);
  expect(after("go get x.io/a@none x.io/b@latest", "apt install jq-").filter((text) => /go$|apt$/.test(text))).toEqual([
    "Installed x.io/b with go",
    "Removed jq with apt",
    "Removed x.io/a with go",
  ]);
});
