import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { session } from "../../support/payloads.ts";
import { query, sandbox } from "../../support/sandbox.ts";
import { transcript } from "../../support/transcripts.ts";

function setUp() {
  const box = sandbox();
  const inbox = box.folder(".claude/projects/shop");
  const said = () =>
    box.json(["grep", "--regex", ".", "--limit", "50"]).episodic.filter(({ role }) => role !== "summary");
  return {
    box,
    inbox,
    t: transcript(inbox, { cwd: box.project }),
    said: () =>
      said()
        .map(({ snippet }) => snippet)
        .sort(),
  };
}

test("by default only this project's transcripts are read, and a second run adds nothing", () => {
  const { box, inbox, t } = setUp();
  t.user("Always use tabs.").assistant("Noted.");
  transcript(inbox, { cwd: box.folder("other") }).user("Never push to main.");
  expect(box.json(["import"])).toMatchObject({ files: 1, sessions: 1, messages: 2, learned: 1 });
  expect(box.json(["import"])).toMatchObject({ messages: 0, events: 0, learned: 0 });
  expect(box.json(["import", "--all"])).toMatchObject({ files: 2, messages: 1, learned: 1 });
});

/** Enough bytes, of records that hold no message, for an import to read on a second thread. */
function pad({ file }) {
  appendFileSync(file, `${JSON.stringify({ type: "progress", data: "x".repeat(500_000) })}\n`.repeat(40));
}

test("a large import reads on a second thread, with each project's own patterns", () => {
  const { box, inbox, t, said } = setUp();
  box.run(["sensitive", "add", "walrus-[0-9]+"]);
  pad(t.user("Always use tabs.").assistant("The label is walrus-42."));
  t.assistant("Done.");
  pad(transcript(inbox, { cwd: box.folder("other") }).user("Never push to main."));
  expect(box.json(["import", "--all"])).toMatchObject({ files: 2, sessions: 2, messages: 4, learned: 2 });
  expect(said()).toEqual(["Always use tabs.", "Done.", "The label is [REDACTED]."]);
  expect(query(box.sidecarFile(), "SELECT error FROM error_log")).toEqual([]);
  expect(box.json(["import", "--all"])).toMatchObject({ messages: 0, events: 0 });
});

test("a fault on the second thread is reported as it would be on the first", () => {
  const { box, t } = setUp();
  box.configure("{ broken");
  t.user("Always use tabs.");
  const small = box.attempt(["import"]);
  pad(t);
  expect(box.attempt(["import"])).toMatchObject({ status: 1, stderr: small.stderr });
});

test("a missing path is named", () => {
  const { status, stderr } = sandbox().attempt(["import", "nowhere"]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("nowhere does not exist")]);
});

test("a damaged line is reported and costs only itself; a torn last one is read once it is whole", () => {
  const { box, t, said } = setUp();
  for (const word of ["one", "two", "three", "four", "five"]) t.user(word);
  const [one, two, three, four, five] = readFileSync(t.file, "utf8").split("\n");
  writeFileSync(t.file, `\ufeff${one}\r\n\r\n${two}${three}\nnull\n${four.slice(0, 40)}${four}\n${five.slice(0, 50)}`);
  const faults = box.json(["import"]).badLines.map(({ fault }) => fault);
  expect(faults).toEqual(["not JSON", "not JSON", "unfinished"]);
  appendFileSync(t.file, five.slice(50));
  expect(box.json(["import"])).toMatchObject({ messages: 1, badLines: [] });
  expect(said()).toEqual(["five", "four", "one", "three", "two"]);
});

test("a call and its result are paired across two readings", () => {
  const { box, t } = setUp();
  const s = session(t.id, { transcript_path: t.file });
  t.bash("pytest", { error: "Exit code 127\npytest: command not found" }).bash("uv run pytest");
  const lines = readFileSync(t.file, "utf8").split(/(?<=\n)/);
  writeFileSync(t.file, "");
  for (const line of lines) {
    appendFileSync(t.file, line);
    box.hook(s.stop());
  }
  expect(box.memories()).toMatchObject([{ kind: "fix" }]);
});

test("a fork's copies of records count once", async () => {
  const { box, inbox, t, said } = setUp();
  t.user("Always use tabs.");
  // Files that are made within one tick of the kernel's clock have the same age.
  await sleep(20);
  const fork = transcript(inbox, { cwd: box.project });
  writeFileSync(fork.file, readFileSync(t.file, "utf8").replaceAll(t.id, fork.id));
  fork.user("Carry on.");
  box.run(["import"]);
  expect(box.memories()).toMatchObject([{ confidence: 0.5, sources: [{ sessionId: t.id }] }]);
  expect(said()).toEqual(["Always use tabs.", "Carry on."]);
});

test.each([
  ["its first record", () => `${JSON.stringify({ type: "queue-operation", timestamp: new Date() })}\n`],
  ["the age of its file", () => ""],
])("a fork is told by %s from a parent that went on afterwards", async (_, opening) => {
  const { box, inbox, t } = setUp();
  t.user("Always use tabs.");
  await sleep(20);
  const fork = transcript(inbox, { cwd: box.project });
  writeFileSync(fork.file, opening() + readFileSync(t.file, "utf8").replaceAll(t.id, fork.id));
  await sleep(20);
  t.user("Carry on.");
  box.run(["import"]);
  expect(box.memories()).toMatchObject([{ sources: [{ sessionId: t.id }] }]);
});

test("a file that a fork only inherited the reading of reinforces nothing again", () => {
  const { box, inbox, t } = setUp();
  t.user("Never edit src/cart.ts.").tool("Read", { file_path: join(box.project, "src/cart.ts") });
  box.run(["import"]);
  const fork = transcript(inbox, { cwd: box.project });
  writeFileSync(fork.file, readFileSync(t.file, "utf8").replaceAll(t.id, fork.id));
  box.run(["import"]);
  expect(box.memories()).toMatchObject([{ confidence: 0.56 }]);
});

test("a transcript that was replaced is read from its start", () => {
  const { box, t, said } = setUp();
  t.user("first");
  box.run(["import"]);
  writeFileSync(t.file, "");
  t.user("second, and longer").user("third");
  box.run(["import"]);
  expect(said()).toEqual(["first", "second, and longer", "third"]);
});

test.each([false, true])(
  "tool output is kept only with archive.toolOutput (%s), and never from a sensitive path",
  (toolOutput) => {
    const { box, t } = setUp();
    box.configure({ archive: { toolOutput } });
    t.bash("ls", { output: "from-a-tool" })
      .user("<bash-input>ls</bash-input>")
      .user("<bash-stdout>from-a-bang</bash-stdout>");
    t.user("<local-command-stdout>from-a-local-command</local-command-stdout>");
    t.bash("cat .env", { output: "from-a-secret-file" }).tool(
      "Read",
      { file_path: join(box.project, ".env") },
      { output: "from-a-secret-file" },
    );
    t.user("<bash-input>cat .env</bash-input>").user("<bash-stdout>from-a-secret-file</bash-stdout>");
    t.user("<ide_selection>from-a-secret-file</ide_selection>\nWhat is this?");
    box.run(["import"]);
    for (const output of ["from-a-tool", "from-a-bang", "from-a-local-command"]) {
      expect(box.filesHolding(output).length > 0, output).toBe(toolOutput);
    }
    expect([...box.filesHolding("from-a-secret-file"), ...box.filesHolding(".env")]).toEqual([]);
  },
);

test("a hook's denial is not the user's feedback", () => {
  const { box, t } = setUp();
  const denial = { toolDenialKind: "permission-rule", permissionDecision: { decision: "reject", source: "hook" } };
  t.bash("npm install", { error: "Always use pnpm, never npm.", ...denial });
  box.run(["import"]);
  expect(box.memories("all")).toEqual([]);
});

test("a tag that the user typed within a sentence stays in their message", () => {
  const { box, t, said } = setUp();
  const typed = "Why does my page show <system-reminder>hello</system-reminder> as text?";
  t.user(`<system-reminder>added</system-reminder><ide_opened_file>a.ts</ide_opened_file>\n${typed}`);
  box.run(["import"]);
  expect(said()).toEqual([typed]);
});

test("a bare reply to the agent's request for a password is redacted, also in a later reading", () => {
  const { box, t, said } = setUp();
  t.assistant("Which ticket?").user("OPS-2041").assistant("What is the database password?");
  box.run(["import"]);
  t.user("plum7tree42").assistant("And the API key, please.").user("Zq2xV9mTk4wPp");
  box.run(["import"]);
  expect(said().filter((text) => !text.includes(" "))).toEqual(["OPS-2041", "[REDACTED]", "[REDACTED]"]);
});

test("a transcript whose folder is not absolute is no part of the project that it is imported from", () => {
  const { box, inbox } = setUp();
  box.git(box.project, "init");
  transcript(inbox, { cwd: "elsewhere/api" }).user("Always use tabs.");
  box.run(["import", "--all"]);
  expect(box.memories()).toEqual([]);
  expect(box.json(["list", "--project", "elsewhere/api"])).toMatchObject([{ project: "elsewhere/api" }]);
});
