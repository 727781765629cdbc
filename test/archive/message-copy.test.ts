import { appendFileSync, copyFileSync, readdirSync, readFileSync, rmSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DAMAGE, recordedSession } from "../recovery/support.ts";
import { session } from "../support/payloads.ts";
import { sandbox } from "../support/sandbox.ts";

function setUp() {
  const box = sandbox();
  const [walnut, quince] = ["walnut", "quince"].map((word) =>
    recordedSession(box)
      .written.user(`Where is the ${word} report?`)
      .bash(`grep -r ${word} src`)
      .assistant(`The ${word} report 🦀 is in the ledger. `.repeat(200)),
  );
  box.run(["import"]);
  const folder = join(box.databaseFile(), "..", "archive");
  return {
    box,
    walnut,
    quince,
    folder,
    files: () => readdirSync(folder).map((name) => join(folder, name)),
    tree: ({ id }) => box.json(["expand", id, "--depth", "9"]),
    /** The transcripts are gone, the database is ruined, and a session starts. */
    loseAll(damage = DAMAGE.deleted) {
      for (const { file } of [walnut, quince]) rmSync(file, { force: true });
      damage(box.databaseFile());
      box.hook(session().start());
    },
  };
}

test.each(Object.entries(DAMAGE))("with the database %s, messages and summaries return with their ids", (_, damage) => {
  const { box, walnut, quince, tree, loseAll } = setUp();
  const held = () => [tree(walnut), tree(quince), box.json(["search", "walnut report"]).episodic.map(({ id }) => id)];
  const before = held();
  loseAll(damage);
  expect(held()).toEqual(before);
});

test.each(["before", "after"])("what is purged or scrubbed %s the loss does not return", (when) => {
  const { box, walnut, quince, tree, loseAll } = setUp();
  if (when === "after") DAMAGE.deleted(box.databaseFile());
  box.run(["purge", "--session", walnut.id, "--yes"]);
  if (when === "after") DAMAGE.deleted(box.databaseFile());
  box.run(["sensitive", "add", "q[u]ince"]);
  box.run(["sensitive", "scrub"]);
  loseAll();
  expect([box.filesHolding("walnut"), box.filesHolding("quince")]).toEqual([[], []]);
  expect(tree(quince).messages).toBe(3);
});

test("a purged session's file, put back from elsewhere, is not restored", () => {
  const { box, files, loseAll } = setUp();
  const saved = files().map((file) => ({ file, data: readFileSync(file) }));
  box.run(["purge", "--yes"]);
  for (const { file, data } of saved) appendFileSync(file, data);
  loseAll();
  expect([box.json(["stats"]).archive.messages, files()]).toEqual([0, []]);
});

test("a torn write costs nothing that was written before or after it", () => {
  const { box, walnut, files, tree, loseAll } = setUp();
  for (const file of files()) appendFileSync(file, readFileSync(file).subarray(0, 60));
  walnut.user("And the totals?");
  box.run(["import"]);
  const before = tree(walnut);
  loseAll();
  expect([tree(walnut), before.messages]).toEqual([before, 4]);
});

test.each([
  ["missing", ({ folder }) => rmSync(folder, { recursive: true })],
  ["cut short", ({ files }) => files().map((file) => truncateSync(file, statSync(file).size - 9))],
])("a message copy that is %s is made again at the next session start", (_, harm) => {
  const setting = setUp();
  const { box, walnut, tree, loseAll } = setting;
  const before = tree(walnut);
  harm(setting);
  box.hook(session().start());
  loseAll();
  expect(tree(walnut)).toEqual(before);
});

test("a database that has fallen behind regains its newer messages", () => {
  const { box, walnut, tree, loseAll } = setUp();
  const older = join(box.home, "older.db");
  copyFileSync(box.databaseFile(), older);
  walnut.user("And the totals?");
  box.run(["import"]);
  loseAll((file) => copyFileSync(older, file));
  expect(tree(walnut).messages).toBe(4);
});
