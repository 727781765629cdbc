import { once } from "node:events";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { session } from "../support/payloads.ts";
import { contextOf, sandbox } from "../support/sandbox.ts";
import { transcript } from "../support/transcripts.ts";

const texts = (box, cwd = box.project) =>
  box
    .memories("active", { cwd })
    .map(({ text }) => text)
    .sort();

/** `old` and the sandbox's own project, each with a history. */
function twoProjects() {
  const box = sandbox();
  const [old, inbox] = [box.folder("old"), box.folder("inbox")];
  transcript(inbox, { cwd: old, daysAgo: 3 })
    .user("Always use npm.")
    .user("Never push to main.")
    .user("The walrus is slow");
  transcript(inbox, { cwd: old, daysAgo: 3 }).user("Always use tabs.");
  transcript(inbox, { cwd: box.project }).user("From now on use pnpm, never npm.").user("Never push to main.");
  box.run(["import", inbox]);
  return { box, old, inbox };
}

test("the list says which stores there are, and creates nothing", () => {
  const box = sandbox();
  expect([box.json(["projects"]), existsSync(box.data)]).toEqual([[], false]);
  const gone = box.folder("gone");
  box.git(box.project, "init");
  box.git(box.project, "remote", "add", "origin", "https://dev:hunter2@example.com/acme/shop.git");
  for (const cwd of [gone, box.project]) box.run(["store", "Always use tabs."], { cwd });
  rmSync(gone, { recursive: true });
  expect(box.json(["projects"])).toMatchObject([
    { path: gone, missing: true, current: false },
    { path: box.project, missing: false, current: true, remote: "example.com/acme/shop" },
  ]);
  expect(box.run(["projects"])).toMatch(/^[0-9a-f]{8} .*gone {2}no longer there\n/);
});

test("a merge joins memories and archives, and both folders then use one store", () => {
  const { box, old } = twoProjects();
  const before = box.memories("active", { cwd: old });
  const { id } = box.json(["projects"]).find(({ path }) => path === old);
  for (const from of [id.slice(0, 8), old]) box.run(["projects", "merge", from]);

  expect(texts(box)).toEqual(["Always use tabs.", "Never push to main.", "Use pnpm, never npm."]);
  for (const memory of before) expect(box.run(["why", memory.id])).toContain(memory.text);
  expect(box.run(["grep", "walrus"])).toContain("The walrus is slow");
  expect(box.json(["projects"]).map(({ path }) => path)).toEqual([box.project]);
  box.hook(session().prompt("Never use var."), { cwd: old });
  expect(contextOf(box.hook(session().start()))).toContain("Never use var.");
  box.run(["purge", "--yes"]);
  expect(box.filesHolding("walrus")).toEqual([]);
});

test("a merge names the rules that it ends", () => {
  const box = sandbox();
  const cwd = box.folder("old");
  const rules = ["Never push to main.", "Never force push.", "Always use tabs."];
  for (const text of rules) box.run(["store", text]);
  const [edited, forgotten] = rules.map((text) => box.json(["store", text], { cwd }).id);
  box.run(["edit", edited, "Never push to release."], { cwd });
  box.run(["forget", forgotten], { cwd });
  const { notes } = box.json(["projects", "merge", cwd]);
  expect(notes.map((note) => note.split(": ").at(-1)).sort()).toEqual(["Never force push.", "Never push to main."]);
});

test("a merge carries the pause, patterns, forgetting and purges", () => {
  const { box, old, inbox } = twoProjects();
  const secret = transcript(inbox, { cwd: old }).user("Always mention zanzibar.");
  const there = (...args) => box.run(args, { cwd: old });
  box.run(["import", inbox]);
  there("purge", "--session", secret.id, "--yes");
  there("forget", box.memories("active", { cwd: old }).find(({ text }) => text.includes("tabs")).id);
  there("sensitive", "add", "falcon");
  there("pause");
  expect(box.run(["projects", "merge", old])).toContain("paused");
  box.run(["resume"]);
  box.run(["import", inbox]);
  expect(box.filesHolding("zanzibar")).toEqual([]);
  expect(texts(box)).toEqual(["Never push to main.", "Use pnpm, never npm."]);
  expect(box.run(["sensitive", "test", "a falcon"])).not.toContain("falcon");
});

test.each([
  ["copying patterns", (box) => existsSync(join(dirname(box.databaseFile()), "sensitive-patterns.txt"))],
  [
    "the switch",
    (box, old) => readFileSync(join(dirname(box.databaseFile(old)), "project.json"), "utf8").includes("merged"),
  ],
])("a merge that is killed after %s is finished by the next", async (_, hasReached) => {
  const { box, old } = twoProjects();
  box.run(["sensitive", "add", "falcon"], { cwd: old });
  const child = box.spawn(["projects", "merge", old]);
  const exited = once(child, "exit");
  while (!hasReached(box, old) && child.exitCode === null) await setTimeout(1);
  child.kill("SIGKILL");
  await exited;
  box.run(["projects", "merge", old]);
  expect(texts(box, old)).toHaveLength(3);
  expect(box.json(["stats", "--all"]).archive).toMatchObject({ sessions: 3, messages: 6 });
});

test("a session that is running in the merged project goes on in the one store", async () => {
  const { box, old } = twoProjects();
  const server = await box.mcp({ cwd: old });
  await server.hook(session().start());
  box.run(["projects", "merge", old]);
  await server.hook(session().prompt("Never use var."));
  expect(texts(box)).toContain("Never use var.");
  expect(box.json(["projects"])).toHaveLength(1);
});

test.each([
  [".", "own store"],
  ["nowhere", "No store matches"],
  ["global", "every project"],
])("merging %s is refused", (from, cause) => {
  const box = sandbox();
  for (const scope of [[], ["--global"]]) box.run(["store", "Always use tabs.", ...scope]);
  expect(box.attempt(["projects", "merge", from])).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
});
