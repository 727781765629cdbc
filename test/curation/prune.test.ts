import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { query, sandbox } from "../support/sandbox.ts";
import { transcript } from "../support/transcripts.ts";

test("a prune erases old messages from every byte and for good, and keeps what was learned", () => {
  const box = sandbox();
  const inbox = box.folder("inbox");
  const [old, recent] = [300, 1].map((daysAgo) => ({ cwd: box.project, daysAgo }));
  transcript(inbox, old).user("Always use tabs.").user("Fix the walrus report").bash("./walrus --check");
  // One session that was resumed much later.
  transcript(inbox, { ...old, id: "resumed" }).user("The walrus is slow");
  const opening = readFileSync(`${inbox}/resumed.jsonl`, "utf8");
  rmSync(`${inbox}/resumed.jsonl`);
  transcript(inbox, { ...recent, id: "resumed" }).user("The otter is slow");
  writeFileSync(`${inbox}/resumed.jsonl`, opening + readFileSync(`${inbox}/resumed.jsonl`, "utf8"));
  box.run(["import", inbox]);

  expect(box.attempt(["prune", "--before", "180d"]).stderr).toMatch(/erases 4 messages .* Pass --yes/);
  expect(box.attempt(["prune", "--before", "2999-01-01", "--yes"]).stderr).toContain("in the future");
  expect(box.filesHolding("walrus")).not.toEqual([]);
  expect(box.json(["prune", "--before", "180d", "--yes"]).messages).toBe(4);
  expect(box.filesHolding("walrus")).toEqual([]);

  transcript(inbox, old).user("A walrus that lcm never read");
  rmSync(box.databaseFile());
  box.run(["import", inbox]);
  expect(box.filesHolding("walrus")).toEqual([]);
  expect(box.memories().map(({ text }) => text)).toEqual(["Always use tabs."]);
  expect(box.json(["grep", "otter", "--scope", "messages"]).episodic).toHaveLength(1);
});

test("a prune that was stopped is finished by the next, and one with nothing to erase rewrites nothing", () => {
  const box = sandbox();
  const past = transcript(box.folder("inbox"), { cwd: box.project, daysAgo: 300 }).user("The walrus is slow");
  box.run(["import", past.file]);
  const prune = () => box.attempt(["prune", "--before", "180d", "--yes"]).status;
  // The messages are deleted, and then this stops it before the database is rewritten.
  query(box.sidecarFile(), "ALTER TABLE prompts RENAME COLUMN at TO hidden");
  expect(prune()).toBe(1);
  expect(box.json(["sessions"])).toEqual(sandbox().json(["sessions"]));
  query(box.sidecarFile(), "ALTER TABLE prompts RENAME COLUMN hidden TO at");
  // Each rewrite raises this count.
  const countRewrites = () => query(box.databaseFile(), "PRAGMA schema_version")[0].schema_version;
  const before = countRewrites();
  expect([prune(), prune(), countRewrites()]).toEqual([0, 0, before + 1]);
  expect(box.filesHolding("walrus")).toEqual([]);
});
