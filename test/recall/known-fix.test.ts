import { expect, test } from "vitest";
import { session } from "../support/payloads.ts";
import { contextOf, query, sandbox } from "../support/sandbox.ts";

const missing = (program) => `Exit code 127\nbash: line 1: ${program}: command not found`;
const LESSON = "`pytest` failed (command not found); `uv run pytest` worked.";

function taught() {
  const lcm = sandbox();
  const first = session();
  lcm.hook(first.failed("pytest", missing("pytest")));
  lcm.hook(first.ran("uv run pytest"));
  return lcm;
}

const statuses = (lcm) => lcm.memories("all").flatMap(({ kind, status }) => (kind === "fix" ? status : []));
const outcomes = (lcm) =>
  query(lcm.databaseFile(), "SELECT outcome FROM facts WHERE outcome != 'shown' ORDER BY at").map((row) => row.outcome);

test("a known failure brings its fix once a context, even after the opening block listed it", () => {
  const lcm = taught();
  const next = session();
  const fail = (fields = {}) =>
    contextOf(lcm.hook({ ...next.failed("pytest -x tests", missing("pytest")), ...fields }));
  expect(contextOf(lcm.hook(next.start()))).toContain(LESSON);
  const reminder = fail();
  expect(reminder).toContain(LESSON);
  expect(reminder.length).toBeLessThanOrEqual(400);
  expect(fail()).toBe("");
  expect(fail({ agent_id: "a1" })).toContain(LESSON);
  lcm.hook(next.start("compact"));
  expect(fail()).toContain(LESSON);
});

test("other failures, and a fix that was only an edit, bring nothing", () => {
  const lcm = taught();
  const next = session();
  const tests = "Exit code 1\n2 failed";
  lcm.hook(next.failed("pytest", tests));
  lcm.hook(next.used("Edit", { file_path: `${lcm.project}/cart.py` }));
  lcm.hook(next.ran("pytest"));
  expect(statuses(lcm).sort()).toEqual(["active", "candidate"]);
  expect(lcm.hook(session().failed("pytest", tests))).toBeUndefined();
  expect(lcm.hook(session().failed("ruff check", missing("ruff")))).toBeUndefined();
});

test("a fix that works again is counted once, however often the call arrives", () => {
  const lcm = taught();
  const next = session();
  const calls = [next.failed("pytest", missing("pytest")), next.ran("uv run pytest"), next.stop()];
  for (const payload of [...calls, ...calls]) lcm.hook(payload);
  expect(outcomes(lcm)).toEqual(["worked"]);
});

test.each([
  ["is no longer there", missing("uv")],
  ["meets the same error", missing("pytest")],
])("a fix that %s twice is retired, until it works again", (_, error) => {
  const lcm = taught();
  for (const status of ["active", "superseded"]) {
    const next = session();
    expect(contextOf(lcm.hook(next.failed("pytest", missing("pytest"))))).toContain(LESSON);
    lcm.hook(next.failed("uv run pytest", error));
    lcm.hook(next.stop());
    expect(statuses(lcm)).toEqual([status]);
  }
  expect(outcomes(lcm)).toEqual(["failed", "failed"]);
  const last = session();
  expect(lcm.hook(last.failed("pytest", missing("pytest")))).toBeUndefined();
  lcm.hook(last.ran("uv run pytest"));
  expect(statuses(lcm)).toEqual(["active"]);
});

test("a set-up step that no longer helps is retired", () => {
  const lcm = sandbox();
  const refused = "Exit code 1\nError: connect ECONNREFUSED 127.0.0.1:5432";
  for (const helps of [true, false, false]) {
    const next = session();
    lcm.hook(next.failed("npm test", refused));
    lcm.hook(next.ran("docker compose up -d"));
    lcm.hook(helps ? next.ran("npm test") : next.failed("npm test", refused));
  }
  expect(statuses(lcm)).toEqual(["superseded"]);
});

test("failing tests do not count against the fix that got them to run", () => {
  const lcm = taught();
  const next = session();
  lcm.hook(next.failed("pytest", missing("pytest")));
  for (let round = 0; round < 3; round++) lcm.hook(next.failed("uv run pytest", "Exit code 1\n2 failed"));
  expect(outcomes(lcm)).toEqual([]);
});

test.each([
  ["an interrupted command", "pytest", { error: missing("pytest"), is_interrupt: true }, "python -m pytest"],
  ["a hook's denial", "rm old.txt", { error: "PreToolUse:Bash hook error: rm is not allowed" }, "git rm old.txt"],
  ["an unrelated success", "git push", { error: "Exit code 1\n ! [rejected] main" }, "git stash"],
])("%s makes no fix", (_, command, failure, then) => {
  const lcm = sandbox();
  const only = session();
  for (const payload of [{ ...only.failed(command, ""), ...failure }, only.ran(then), only.stop()]) lcm.hook(payload);
  expect(statuses(lcm)).toEqual([]);
});

test("the fix also arrives through the warm hook", async () => {
  const server = await taught().mcp();
  expect(contextOf(await server.hook(session().failed("pytest", missing("pytest"))))).toContain(LESSON);
});

test.each([
  ["Use pnpm here, never npm.", "pnpm install", missing("pnpm"), ["npm install"]],
  ["Never use pip, always use uv.", "pytest", missing("pytest"), ["pip3 install pytest", "pytest"]],
])("a fix is withheld for as long as %s stands", (rule, command, error, cure) => {
  const lcm = sandbox();
  const first = session();
  lcm.hook(first.failed(command, error));
  for (const step of cure) lcm.hook(first.ran(step));
  const recommends = () =>
    [session().start(), session().prompt(`${command} not found, ${cure[0]}?`), session().failed(command, error)].map(
      (payload) => contextOf(lcm.hook(payload)).includes(`\`${cure[0]}\``),
    );
  lcm.run(["store", rule]);
  expect(recommends()).toEqual([false, false, false]);
  lcm.run(["forget", lcm.memories("all").find(({ text }) => text === rule).id]);
  expect(recommends()).toEqual([true, true, true]);
});

test("a fix that leads away from what a rule forbids is still recalled", () => {
  const lcm = taught();
  lcm.run(["store", "never run pytest directly"]);
  expect(contextOf(lcm.hook(session().start()))).toContain(LESSON);
});

test("a failure behind a pipe is learned from, and brings its fix, though no output is stored", () => {
  const lcm = sandbox();
  const [first, next] = [session(), session()];
  const stdout = "bash: line 1: pytest: command not found";
  lcm.hook(first.ran("pytest 2>&1 | tail", { stdout }));
  lcm.hook(first.ran("uv run pytest 2>&1 | tail", { stdout: "3 passed in wonderland" }));
  expect(contextOf(lcm.hook(next.ran("pytest -x | head", { stdout })))).toContain(LESSON);
  expect(JSON.stringify(query(lcm.sidecarFile(), "SELECT data FROM events"))).not.toMatch(/line 1|wonderland/);
});

test.each([
  ["You do not have the initial commit yet", "You do not have the initial commit yet", []],
  ["error: could not write index", "error: could not write index\na.ts: needs merge", []],
  ["fatal: not a git repository", "fatal: not a git repository", []],
  ["error: could not write index", "Saved working directory", ["active"]],
])("after %j, a piped retry that prints %j leaves the fixes %j", (error, stdout, expected) => {
  const lcm = sandbox();
  const work = session();
  lcm.hook(work.failed("git stash", `Exit code 1\n${error}`));
  lcm.hook(work.ran("git stash -u 2>&1 | head", { stdout }));
  lcm.hook(work.ran("ls"));
  lcm.hook(work.stop());
  expect(statuses(lcm)).toEqual(expected);
});

test.each([
  ["grep pytest ci.log | tail", "bash: line 1: pytest: command not found"],
  ["git log --oneline | head", "a1b2 Mend the unknown option error"],
  ["npm test | tail", `warn: no such file a.json\n${"ok\n".repeat(9)}`],
])("what `%s` merely prints is no failure", (command, stdout) => {
  const lcm = sandbox();
  lcm.hook(session().ran(command, { stdout }));
  expect(query(lcm.sidecarFile(), "SELECT type FROM events")).toEqual([{ type: "command" }]);
});

test.each([
  ["Resolving\nThe workspace could not be opened", []],
  [`${"collecting\n".repeat(900)}Killed`, []],
  ["Traceback (most recent call last):\nKeyError: 'HOME'", []],
  ["FAILED test_cart.py - AssertionError\n1 failed, 2 passed", ["active"]],
  ["test_unable_to_pay ... error path\n3 passed", ["active"]],
  ["0 failed, errors: 0", ["active"]],
])("a piped retry counts as a fix only if it does not end in a complaint of its own (%#)", (stdout, expected) => {
  const lcm = sandbox();
  const work = session();
  lcm.hook(work.failed("pytest", missing("pytest")));
  lcm.hook(work.ran("poetry run pytest 2>&1 | tail -999", { stdout }));
  expect(statuses(lcm)).toEqual(expected);
});

test("a piped retry that the agent abandons is no fix, in whatever language it failed", () => {
  const lcm = sandbox();
  const work = session();
  lcm.hook(work.failed("pytest", missing("pytest")));
  lcm.hook(work.ran("poetry run pytest 2>&1 | tail", { stdout: "Projektdatei nicht gefunden" }));
  lcm.hook(work.ran("uv run pytest 2>&1 | tail", { stdout: "3 bestanden" }));
  expect(lcm.memories("all").map(({ text }) => text)).toEqual([LESSON]);
});

test("a piped install or build that gives up is not remembered as having worked", () => {
  const lcm = sandbox();
  for (const work of [session(), session()]) {
    lcm.hook(work.ran("npm i zodd 2>&1 | tail", { stdout: "npm error 404 Not Found - GET /zodd" }));
    lcm.hook(work.ran("make build 2>&1 | tail", { stdout: "make: *** [build] Error 2" }));
    lcm.hook(work.stop());
  }
  expect(lcm.memories("all")).toEqual([]);
});

test("a set-up step is believed to cure failing tests only in a second session, since someone may have edited them", () => {
  const lcm = sandbox();
  const after = [session(), session()].map((work) => {
    lcm.hook(work.failed("npm test", "Exit code 1\nTests: 2 failed"));
    lcm.hook(work.ran("npm run codegen"));
    lcm.hook(work.ran("npm test"));
    return statuses(lcm);
  });
  expect(after).toEqual([["candidate"], ["active"]]);
});
