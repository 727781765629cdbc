import { expect, test } from "vitest";
import { session } from "../support/payloads.ts";
import { contextOf, sandbox } from "../support/sandbox.ts";
import { transcript } from "../support/transcripts.ts";

test.each([[[]], [["--all"]]])("what is said during a pause %j is never caught up on", async (scope) => {
  const box = sandbox();
  const server = await box.mcp();
  const t = transcript(box.folder("inbox"), { cwd: box.project });
  const s = session(t.id, { transcript_path: t.file });
  const now = () => ({ timestamp: new Date().toISOString() });
  const say = (text) => {
    t.user(text, now());
    return server.hook(s.prompt(text));
  };

  await say("Never run `make wipe`.");
  box.run(["pause", ...scope]);
  await say("Always mention zanzibar.");
  const replies = [s.start("compact"), s.attempt("Bash", { command: "make wipe" }), s.stop()].map((payload) =>
    box.hook(payload),
  );
  expect(replies).toEqual([undefined, undefined, undefined]);
  expect((await server.call("lcm_store", { text: "zanzibar" })).isError).toBe(true);
  const elsewhere = box.hook(session().prompt("Always use tabs."), { cwd: box.folder("other") });
  expect(elsewhere === undefined).toBe(scope.length > 0);

  box.run(["resume", ...scope]);
  t.user("Summary: the user spoke of zanzibar.", { ...now(), isCompactSummary: true });
  await say("Never push to main.");
  box.hook(s.stop());
  box.run(["import", t.file]);
  expect(box.filesHolding("zanzibar")).toEqual([]);
  expect(contextOf(box.hook(session().start()))).toMatch(/Never push to main.*make wipe/s);
  expect(box.json(["grep", "make wipe"]).episodic).not.toEqual([]);
});

test("resuming one project while all are paused says what to do", () => {
  const box = sandbox();
  box.run(["pause", "--all"]);
  expect(box.attempt(["resume"])).toMatchObject({ status: 1, stderr: expect.stringContaining("lcm resume --all") });
});

const HOUR_MS = 3_600_000;

/** Says something in a new session, with the clock some hours off. Returns whether lcm answered. */
function sayAt(box, hours, text) {
  const now = Date.now() + hours * HOUR_MS;
  const t = transcript(box.folder("inbox"), { cwd: box.project });
  // A hook's clock runs on from `now`, so the message lies well between the two hooks.
  t.user(text, { timestamp: new Date(now + 5000).toISOString() });
  const reply = box.hook(session(t.id).prompt(text), { now });
  box.hook(session(t.id).stop(), { now: now + 10_000 });
  return reply !== undefined;
}

test.each([-8760, -2, 2, 8760])("a pause holds with the clock %i hours off, and resume ends it", (hours) => {
  const box = sandbox();
  box.run(["pause"]);
  expect(sayAt(box, 0, "Always mention zanzibar.")).toBe(false);
  expect(sayAt(box, hours, "Never forget zanzibar.")).toBe(false);
  box.run(["resume"], { now: Date.now() + hours * HOUR_MS });
  expect(sayAt(box, 0.01, "Never push to main.")).toBe(true);
  box.run(["import", box.folder("inbox")]);
  expect(box.filesHolding("zanzibar")).toEqual([]);
  expect(box.json(["grep", "push to main"]).episodic).not.toEqual([]);
});

test.each(["", "[]", "[null", "\0\0"])("a pause holds after its file is overwritten with %j", (content) => {
  const box = sandbox();
  box.run(["pause", "--all"]);
  box.write(`${box.data}/pauses.json`, content);
  expect(sayAt(box, 0, "Always mention zanzibar.")).toBe(false);
  box.run(["resume", "--all"]);
  box.write(`${box.data}/pauses.json`, content);
  expect(sayAt(box, 0.01, "Never push to main.")).toBe(true);
  box.run(["import", box.folder("inbox")]);
  expect(box.filesHolding("zanzibar")).toEqual([]);
});

test("an unreadable pause file without a copy counts as a pause", () => {
  const box = sandbox();
  box.write(`${box.data}/pauses.json`, "");
  expect(sayAt(box, 0, "Always mention zanzibar.")).toBe(false);
  box.run(["resume", "--all"]);
  expect(sayAt(box, 0.01, "Never push to main.")).toBe(true);
});

test("resuming all projects leaves a project's own pause, and says so", () => {
  const box = sandbox();
  box.run(["pause"]);
  box.run(["pause", "--all"]);
  expect(box.run(["resume", "--all"])).toContain(`Still paused in ${box.project}`);
  expect(sayAt(box, 0, "Always mention zanzibar.")).toBe(false);
});
