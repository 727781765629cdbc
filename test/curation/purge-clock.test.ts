import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { transcript } from "../support/transcripts.ts";

const DAY_MS = 24 * 60 * 60 * 1000;

test("a purge while the clock was ahead bars what was said before it, and nothing later", () => {
  const box = sandbox();
  const folder = join(box.home, ".claude", "projects", "shop");
  box.run(["store", "A note that gives the project a store."]);
  const unread = transcript(folder, { cwd: box.project, daysAgo: -29 }).user("the walnut plan");
  const writtenAt = new Date(Date.now() + 29 * DAY_MS);
  utimesSync(unread.file, writtenAt, writtenAt);
  box.run(["purge", "--yes"], { now: Date.now() + 30 * DAY_MS });

  box.run(["promote"]);
  transcript(folder, { cwd: box.project, daysAgo: -1 }).user("the pecan plan");
  box.run(["import"], { now: Date.now() + 31 * DAY_MS });
  expect(box.run(["grep", "plan"])).toContain("the pecan plan");
  expect(box.filesHolding("walnut")).toEqual([]);
});
