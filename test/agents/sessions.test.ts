import { appendFileSync, mkdirSync, readdirSync, renameSync, truncateSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { DEFAULT_AGENT } from "../../src/agents/index.ts";
import { HookRunner } from "../../src/app/hooks/hook-runner.ts";
import { Home } from "../../src/lib/home.ts";
import { projectOf } from "../predecessor/support.ts";
import { onFullDisk, texts } from "../recovery/support.ts";
import { session } from "../support/payloads.ts";
import { contextOf, query, sandbox } from "../support/sandbox.ts";
import { transcript } from "../support/transcripts.ts";

const TABS = "Always use tabs.";
const PNPM = "Always use pnpm, never npm.";
const INSTALL = { command: "npm install zod" };

/** Where the client keeps the transcripts of a folder. */
const filedUnder = (box, folder) => join(box.env.CLAUDE_CONFIG_DIR, "projects", folder.replace(/[^a-z\d]/gi, "-"));
const verdictOf = (reply) => reply?.hookSpecificOutput?.permissionDecision;

/** Sends payloads as a process each would get them, or through one server. */
async function connect(box, transport, env) {
  if (transport === "command") return { send: (payload) => box.hook(payload, { env }) };
  const { hook, call } = await box.mcp({ env });
  return { send: hook, call };
}

test.each([
  { hook_event_name: "beforeSubmitPrompt", conversation_id: "c1", prompt: TABS },
  { hook_event_name: "sessionStart", session_id: "s1" },
  { hookEventName: "UserPromptSubmit", sessionId: "s1", prompt: TABS },
  { timestamp: 1704614400000, toolName: "bash", toolArgs: "{}" },
])("another client's payload is passed over, and leaves nothing: %j", (payload) => {
  const box = sandbox();
  expect(box.hook(payload)).toBeUndefined();
  expect(readdirSync(box.home)).not.toContain(basename(box.data));
});

test.each(["command", "mcp"])("a session without history stores nothing, and is still guided (%s)", async (how) => {
  const box = sandbox();
  box.hook(session().prompt(PNPM));
  const before = box.memories();
  const env = { CLAUDE_CODE_SKIP_PROMPT_HISTORY: "1" };
  const written = transcript(box.folder("transcripts"), { cwd: box.project }).user("Never ship on Fridays.");
  const live = session(written.id, { transcript_path: written.file });
  const { send, call } = await connect(box, how, env);

  expect(contextOf(box.hook(live.start(), { env }))).toContain(PNPM);
  expect(await send(live.prompt("Never ship on Fridays."))).toBeUndefined();
  expect(verdictOf(await send(live.attempt("Bash", INSTALL)))).toBe("deny");
  expect(verdictOf(await send(live.attempt("Bash", INSTALL)))).toBe("ask");
  await send(live.ran("git commit -m Fridays"));
  if (call) expect((await call("lcm_store", { text: "Fridays are quiet." })).isError).toBe(true);
  for (const payload of [live.stop(), live.end()]) box.hook(payload, { env });
  expect(box.memories()).toEqual(before);
  expect(query(box.sidecarFile(), "SELECT id FROM sessions")).toHaveLength(1);
  box.hook(session().start());

  expect([box.filesHolding("Fridays"), box.filesHolding(live.id)]).toEqual([[], []]);
  expect(texts(box)).toEqual([PNPM]);
});

/** As client 2.1.358 does it: no hook fires, CLAUDE_PROJECT_DIR stays, and the transcript moves. */
function moveSession(box, written, folder) {
  const file = join(filedUnder(box, folder), basename(written.file));
  mkdirSync(filedUnder(box, folder), { recursive: true });
  renameSync(written.file, file);
  appendFileSync(file, `${JSON.stringify({ type: "relocated", sessionId: written.id, relocatedCwd: folder })}\n`);
  return transcript(filedUnder(box, folder), { cwd: folder, id: written.id, daysAgo: 0.5 });
}

function saidIn(box, folder) {
  const { archive } = projectOf(box, folder);
  return archive
    .sessions()
    .flatMap(({ id }) => Array.from(archive.messages(id), ({ text }) => text))
    .sort();
}

test.each(["command", "mcp"])("after /cd, the other project's rules, patterns and archive apply (%s)", async (how) => {
  const box = sandbox();
  const blog = box.folder("blog");
  box.hook({ ...session().prompt(PNPM), cwd: blog }, { env: { CLAUDE_PROJECT_DIR: blog } });
  box.run(["sensitive", "add", "falcon-\\d+", "--project", blog]);
  const env = { CLAUDE_PROJECT_DIR: box.project };
  const { send, call } = await connect(box, how, env);
  const before = transcript(filedUnder(box, box.project), { cwd: box.project }).user("first turn");
  box.hook(session(before.id, { transcript_path: before.file }).stop(), { env });

  const after = moveSession(box, before, blog).user("second turn, on falcon-77");
  const live = session(after.id, { transcript_path: after.file, cwd: box.folder("blog/posts") });
  expect(contextOf(await send(live.prompt(TABS)))).toContain(PNPM);
  expect(await send(live.prompt("Go on"))).toBeUndefined();
  // The server's tool hooks are not told where the transcript is.
  const attempt = { ...live.attempt("Bash", INSTALL), ...(call && { transcript_path: undefined }) };
  expect(verdictOf(await send(attempt))).toBe("deny");
  if (call) expect((await call("lcm_search", { query: "pnpm" })).structuredContent.promoted).toHaveLength(1);
  box.hook(live.stop(), { env });

  expect(texts(box)).toEqual([]);
  expect([saidIn(box, box.project), saidIn(box, blog)]).toEqual([["first turn"], ["second turn, on [REDACTED]"]]);
});

test.each(["hooks", "import"])("after /cd, no summary or title retells the first project (%s)", (how) => {
  const box = sandbox();
  const blog = box.folder("blog");
  const stop = ({ id, file }, cwd) =>
    how === "hooks" && box.hook(session(id, { transcript_path: file, cwd }).stop(), { cwd });
  const before = transcript(filedUnder(box, box.project), { cwd: box.project }).user("first turn");
  stop(before, box.project);
  const after = moveSession(box, before, blog).user("second turn");
  stop(after, blog);
  after.user("We priced Falconridge.", { isCompactSummary: true }).record("ai-title", { aiTitle: "Falconridge" });
  stop(after.user("third turn"), blog);
  if (how === "import") box.run(["import", "--all"]);
  expect(saidIn(box, blog)).toEqual(["second turn", "third turn"]);
  expect(box.filesHolding("Falconridge")).toEqual([]);
});

test("an import gives each stretch of a session that moved to its own project", () => {
  const box = sandbox();
  const blog = box.folder("blog");
  const first = transcript(filedUnder(box, box.project), { cwd: box.project }).user("first turn");
  const subagents = (written) => join(written.file.replace(".jsonl", ""), "subagents");
  const second = moveSession(box, first, blog).user("second turn");
  for (const [cwd, id] of [
    [box.project, "agent-shop"],
    [blog, "agent-blog"],
  ]) {
    transcript(subagents(second), { cwd, id, sessionId: first.id, isSidechain: true }).assistant(`${id} turn`);
  }
  box.run(["import", "--all"]);
  expect([saidIn(box, box.project), saidIn(box, blog)]).toEqual([
    ["agent-shop turn", "first turn"],
    ["agent-blog turn", "second turn"],
  ]);
});

test.each([
  ["a few bytes", () => {}],
  ["an empty file", truncateSync],
])("a session held on a disk with room for %s is caught up on unasked", (_room, shorten) => {
  const box = sandbox();
  box.hook(session().start());
  const folder = filedUnder(box, box.project);
  transcript(folder, { cwd: box.project }).user("Never force-push, in a session that lcm had no part in.");
  const written = transcript(folder, { cwd: box.project }).user(TABS);
  const live = session(written.id, { transcript_path: written.file });
  for (const payload of [live.start(), live.end()]) expect(onFullDisk(box, ["hook"], payload).status).toBe(0);
  const markers = () => readdirSync(box.data).filter((name) => name.startsWith("missed."));
  for (const name of markers()) shorten(join(box.data, name));
  expect(query(box.sidecarFile(), "SELECT id FROM sessions WHERE id = ?", live.id)).toEqual([]);

  expect(contextOf(box.hook(session().start()))).toContain(TABS);
  expect([texts(box), markers()]).toEqual([[TABS], []]);
});

test("what version 4 of the sidecar holds is Claude Code's, and keeps its subagent", () => {
  const box = sandbox();
  box.hook(session("s1", { agent_id: "a1" }).ran("git commit -m Tax"));
  box.hook(session("s1").prompt("Go on"));
  for (const sql of [
    "UPDATE events SET data = json_set(json_remove(data, '$.agent', '$.subagentId'), '$.agentId', 'a1')",
    "ALTER TABLE events DROP COLUMN agent",
    "ALTER TABLE sessions DROP COLUMN agent",
    "UPDATE schema_version SET version = 4",
  ]) {
    query(box.sidecarFile(), sql);
  }
  const project = projectOf(box);
  expect(project.sidecar.events.waiting(3, 9)).toMatchObject([{ agent: "claude-code", subagentId: "a1" }]);
  expect(project.sidecar.sessions.get("s1").agent).toBe("claude-code");
});

test("each file of a call that touches several is captured and checked, and an agent that cannot ask keeps denying", () => {
  const box = sandbox();
  box.hook(session().prompt("Never edit files in vendor/."));
  const agent = { ...DEFAULT_AGENT, id: "other", hooks: { ...DEFAULT_AGENT.hooks, can: { ask: false } } };
  const runner = new HookRunner(new Home(box.data), agent, {});
  onTestFinished(() => runner.close());
  const context = { agent: "other", sessionId: "s1", hook: "PostToolUse", at: Date.now(), cwd: box.project };
  const actions = ["src/cart.ts", "vendor/tax.ts"].map((path) => ({ type: "file", operation: "edit", path }));

  const objections = ["1", "2"].map(
    (callId) => runner.handle({ ...context, type: "attempt", callId, actions }).objection,
  );
  expect(objections).toMatchObject([{ verdict: "deny" }, { verdict: "deny" }]);
  const call = { ...context, kind: "tool", id: "3", actions, outcome: { status: "succeeded" } };
  runner.handle({ ...context, type: "tool", call });
  const sql = "SELECT agent, data ->> '$.observation.path' AS path FROM events WHERE type = 'file'";
  expect(query(box.sidecarFile(), sql)).toEqual(actions.map(({ path }) => ({ agent: "other", path })));
});

test("an import finds the project that a session visited and came back from", () => {
  const box = sandbox();
  const blog = box.folder("blog");
  const first = transcript(filedUnder(box, box.project), { cwd: box.project }).user("first turn");
  const second = moveSession(box, first, blog).user("second turn");
  moveSession(box, second, box.project).user("third turn");
  box.run(["import", "--all"]);
  expect([saidIn(box, box.project), saidIn(box, blog)]).toEqual([["first turn", "third turn"], ["second turn"]]);
});
