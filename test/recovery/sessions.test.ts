import { once } from "node:events";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { session } from "../support/payloads.ts";
import { contextOf, query, sandbox } from "../support/sandbox.ts";
import { eventually, finished, holdLock, isRunning, onFullDisk, recordedSession, texts } from "./support.ts";

const TABS = "Always use tabs.";
const sourceCounts = (box) => box.memories().map(({ sources }) => sources.length);
const errorsIn = (box) => query(box.sidecarFile(), "SELECT error FROM error_log").map(({ error }) => error);

test.each([
  ["SIGINT", "interrupt"],
  ["SIGINT", "end"],
  ["SIGTERM", "preCompact"],
  ["SIGKILL", "start"],
])("after a %s to the server, the %s boundary promotes what it had captured", async (signal, boundary) => {
  const box = sandbox();
  const server = await box.mcp();
  const one = session();
  await server.hook(one.ran("npm install left-pad"));
  process.kill(server.pid, signal);
  await eventually(() => expect(isRunning(server.pid)).toBe(false));
  const reply = box.hook((boundary === "start" ? session() : one)[boundary]());
  if (boundary !== "start") expect(reply).toBeUndefined();
  expect(texts(box)).toEqual([expect.stringContaining("left-pad")]);
});

test("when the server has died, the next boundary recovers the rest from the transcript, and nothing twice", async () => {
  const box = sandbox();
  const { written, live } = recordedSession(box);
  const server = await box.mcp();
  await server.hook(live.prompt(TABS));
  process.kill(server.pid, "SIGKILL");
  written.user(TABS).user("Never commit to main.").bash("npm install left-pad");
  box.hook(live.stop());
  expect(sourceCounts(box)).toEqual([1, 1, 1]);
});

test.each([0, 50, 100, 200])(
  "when SessionEnd is killed after %i ms, the rule appears once at the next start",
  async (ms) => {
    const box = sandbox();
    const { written, live } = recordedSession(box);
    box.hook(live.start());
    written.user(TABS);
    const ending = box.spawn(["hook"]);
    const ended = finished(ending, { cwd: box.project, ...live.end() });
    await sleep(ms);
    ending.kill("SIGKILL");
    await ended;
    expect(contextOf(box.hook(session().start())).split(TABS)).toHaveLength(2);
    expect(sourceCounts(box)).toEqual([1]);
  },
);

test("a transcript that cannot be read is logged, and holds up no other session's", () => {
  const box = sandbox();
  const { written, live } = recordedSession(box);
  box.hook(live.start());
  box.hook(session("astray", { transcript_path: "x".repeat(5000) }).prompt("hello"));
  written.user(TABS);
  box.run(["promote"]);
  expect(texts(box)).toEqual([TABS]);
  expect(errorsIn(box)).toEqual([expect.stringContaining("A transcript cannot be read (ENAMETOOLONG)")]);
});

test("a promotion killed between its two commits counts nothing twice", () => {
  const box = sandbox();
  const one = session();
  for (const payload of [one.prompt(TABS), one.ran("npm install left-pad"), one.stop()]) box.hook(payload);
  const before = box.memories();
  const { length } = query(box.sidecarFile(), "UPDATE events SET processed_at = NULL RETURNING key");
  expect(length).toBeGreaterThan(1);
  expect(box.json(["promote"])).toMatchObject({ promoted: 0, skipped: length });
  expect(box.memories()).toEqual(before);
});

test("32 hooks at once on a new store: every event, no errors", async () => {
  const box = sandbox();
  const send = (index) =>
    finished(box.spawn(["hook"]), { cwd: box.project, ...session().ran(`npm install p${index}`) });
  const results = await Promise.all(Array.from({ length: 32 }, (_, index) => send(index)));
  for (const result of results) expect(result).toMatchObject({ status: 0, stdout: "", stderr: "" });
  expect(box.json(["stats"]).events).toEqual({ captured: 32, unprocessed: 32, errors: 0 });
  expect(box.json(["promote"]).promoted).toBe(32);
});

test.each(["sidecarFile", "databaseFile"])("a rule stated while the %s is locked is there afterwards", (which) => {
  const box = sandbox();
  box.hook(session().start());
  const release = holdLock(box[which]());
  const one = session();
  for (const payload of [one.prompt(TABS), one.stop(), one.end()]) box.hook(payload);
  release();
  expect(contextOf(box.hook(session().start()))).toContain(TABS);
  expect(errorsIn(box)).toEqual([]);
});

test("on a full disk hooks say only that capture waits, and the transcript fills the gap", () => {
  const box = sandbox();
  const { written, live } = recordedSession(box);
  box.hook(live.start());
  written.user(TABS);
  for (const payload of [live.prompt(TABS), live.stop()]) {
    const stdout = expect.stringMatching(/^$|^\{"systemMessage":"lcm: [^"]*capture/i);
    expect(onFullDisk(box, ["hook"], payload)).toMatchObject({ status: 0, stdout, stderr: "" });
  }
  box.hook(live.stop());
  expect(sourceCounts(box)).toEqual([1]);
});

test("a fault goes to the sidecar; failing that to the log; failing that nowhere", () => {
  const box = sandbox();
  const log = join(box.data, "logs", "events.log");
  const faulty = { session_id: "s1" };
  box.hook(faulty);
  expect(query(box.sidecarFile(), "SELECT session_id, error FROM error_log")).toEqual([
    { session_id: "s1", error: expect.stringContaining("lacks hook_event_name") },
  ]);
  expect(readdirSync(box.data)).not.toContain("logs");

  rmSync(box.sidecarFile());
  mkdirSync(box.sidecarFile());
  box.hook(faulty);
  expect(JSON.parse(readFileSync(log, "utf8"))).toMatchObject({ session_id: "s1", cwd: box.project });
  appendFileSync(log, "x".repeat(2 ** 20));
  box.hook(faulty);
  expect(statSync(log).size).toBeLessThan(1000);

  rmSync(dirname(log), { recursive: true });
  box.write(dirname(log), "in the way");
  expect(box.hook(faulty)).toBeUndefined();
  expect(readFileSync(dirname(log), "utf8")).toBe("in the way");
});

test("a payload over the limit is refused by name, and a 1 MB prompt is learned from", () => {
  const box = sandbox();
  box.hook(session().prompt("x".repeat(64 * 2 ** 20)));
  expect(errorsIn(box)).toEqual([expect.stringContaining("64 MiB")]);
  box.hook(session().prompt(`${TABS}\n\n${"the quick brown fox ".repeat(50_000)}`));
  expect(texts(box, "all")).toEqual([TABS]);
});

test("a NUL, a lone surrogate or an emoji at a length cap gives well-formed output, with nothing cut silently", () => {
  const box = sandbox();
  const one = session();
  box.hook(one.prompt("Always put \0 and \ud83d before the marker."));
  for (const lead of ["", "x"]) box.hook(one.approved(`# Party ${lead}${"🎉".repeat(400)}\n\nWe will bring a cake.`));
  const context = contextOf(box.hook(session().start()));
  expect(context).toContain("before the marker.");
  expect(context).toContain("🎉…");
  expect(context.isWellFormed() && !context.includes("\0")).toBe(true);
});

test("the server answers after malformed messages and a line over the limit", async () => {
  const box = sandbox();
  const call = (id, name, input) =>
    JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params: { name, arguments: input } });
  const huge = "x".repeat(64 * 2 ** 20);
  const lines = [
    ...["", "{", "null", "[]", "7", "\0\ufffd", '{"jsonrpc":"2.0"}', '{"jsonrpc":"2.0","id":{},"method":7}'],
    '{"jsonrpc":"2.0","id":"reply","result":{}}',
    "[".repeat(100_000) + "]".repeat(100_000),
    call("shape", "lcm_hook", "text"),
    call("tool", "lcm_nothing", {}),
    call("note", "lcm_store", { text: huge }),
    call("hook", "lcm_hook", session().prompt(huge)),
    call("last", "lcm_hook", session().prompt(TABS)),
  ];
  const { status, stdout } = await finished(box.spawn(["mcp"]), `${lines.join("\n")}\n`);
  const replies = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const replyTo = (id) => replies.find((reply) => reply.id === id);
  expect(status).toBe(0);
  expect(replyTo("shape").error).toBeDefined();
  expect(replyTo("tool").result.isError).toBe(true);
  expect(replyTo("note").result).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("64 MiB") }],
  });
  expect(replyTo("hook").result).toEqual({ content: [{ type: "text", text: "" }] });
  expect(errorsIn(box)).toContainEqual(expect.stringContaining("64 MiB"));
  expect(texts(box)).toEqual([TABS]);
});

test("the server carries on when the whole data folder is removed", async () => {
  const box = sandbox();
  const server = await box.mcp();
  await server.hook(session().prompt("Never commit to main."));
  rmSync(box.data, { recursive: true });
  await server.hook(session().prompt(TABS));
  expect(texts(box)).toEqual([TABS]);
});

test("however its client leaves, no server remains", async () => {
  const box = sandbox();
  const leavings = [
    (server) => server.stdin.end(),
    (server) => server.stdin.end('{"jsonrpc":"2.0","id":2,"meth'),
    (server) => [server.stdout.destroy(), server.stdin.end('{"jsonrpc":"2.0","id":2,"method":"ping"}\n')],
    (server) => server.kill("SIGHUP"),
    (server) => server.kill("SIGTERM"),
  ];
  const search = {
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: "lcm_search", arguments: { query: "a" } },
  };
  for (const leave of leavings) {
    const server = box.spawn(["mcp"]);
    server.stdin.write(`${JSON.stringify(search)}\n`);
    await once(server.stdout, "data");
    leave(server);
    expect(await once(server, "exit")).toEqual([0, null]);
  }
});
