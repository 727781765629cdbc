import { existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { query, sandbox } from "../support/sandbox.ts";
import { transcript } from "../support/transcripts.ts";
import { connect, machine } from "../sync/support.ts";

const texts = (box) =>
  box
    .json(["list"])
    .map(({ text }) => text)
    .sort();
const finds = (box, word) => box.json(["grep", word, "--scope", "messages"]).episodic.length;
const idOf = (box, word) => box.json(["list"]).find(({ text }) => text.includes(word)).id;

/** Three sessions, a global rule and a backup of them. */
function backedUp(prepare = () => {}) {
  const box = sandbox();
  const [inbox, file] = [box.folder("inbox"), join(box.home, "lcm.backup")];
  transcript(inbox, { cwd: box.project, daysAgo: 300 }).user("Always use tabs.").user("The walrus is slow");
  transcript(inbox, { cwd: box.project, id: "purged" }).user("Never push to main.").user("The heron is slow");
  transcript(inbox, { cwd: box.project }).user("Always use pnpm.").user("The otter is slow");
  box.run(["import", inbox]);
  box.run(["store", "--global", "Always write tests first."]);
  prepare(box);
  box.run(["backup", file]);
  return { box, file, inbox };
}

const rewordSummaries = (box) => query(box.databaseFile(), "UPDATE summaries SET author = 'x/y', text = 'Reworded'");
const countReworded = (box) => query(box.databaseFile(), "SELECT 1 FROM summaries WHERE text = 'Reworded'").length;

test("on an empty machine everything comes back, and a second restore adds nothing", () => {
  const { box, file, inbox } = backedUp((box) => {
    box.configure({ checks: { enabled: false } });
    box.run(["sensitive", "add", "acme-\\d+"]);
    box.run(["purge", "--session", "purged", "--yes"]);
    box.run(["pause"], { cwd: box.folder("diary") });
    rewordSummaries(box);
  });
  const describe = () => [
    ...[["list", "--all-projects"], ["sensitive", "list"], ["sessions"]].map((args) => box.json(args)),
    box.json(["projects"]).map(({ bytes, ...project }) => project),
  ];
  const before = describe();
  expect(statSync(file).mode & 0o777).toBe(0o600);
  rmSync(box.data, { recursive: true });
  expect(box.run(["restore", file])).toMatch(/shop gained 2 memories and 4 messages.*paused in .*diary/s);
  expect(describe()).toEqual(before);
  expect(countReworded(box)).toBe(2);
  expect(readFileSync(join(box.data, "config.json"), "utf8")).toContain("checks");
  expect(box.run(["restore", file])).toContain("No memory or message was added");
  box.run(["import", inbox]);
  expect(box.filesHolding("heron")).toEqual([]);
  expect(readdirSync(join(box.data, "tmp"))).toEqual([]);
});

test("what was learned, forgotten, purged, pruned, resumed or set since the backup stays so", () => {
  const { box, file } = backedUp((box) => {
    box.configure({ security: { sensitivePatterns: ["acme-\\d+"] } });
    box.run(["pause"]);
  });
  box.run(["resume"]);
  box.configure({ checks: { enabled: false } });
  box.run(["store", "Always sign commits."]);
  box.run(["forget", idOf(box, "pnpm")]);
  box.run(["purge", "--session", "purged", "--yes"]);
  box.run(["prune", "--before", "180d", "--yes"]);
  const before = texts(box);
  const { notes } = box.json(["restore", file]);
  expect(notes).toEqual([expect.stringContaining("It was kept")]);
  expect(texts(box)).toEqual(before);
  expect(["heron", "push to main", "walrus"].flatMap(box.filesHolding)).toEqual([]);
  expect(JSON.parse(readFileSync(join(box.data, "config.json"), "utf8"))).toEqual({
    checks: { enabled: false },
    security: { sensitivePatterns: ["acme-\\d+"] },
  });

  box.run(["purge", "--yes"]);
  expect(box.run(["restore", file])).toContain("has been purged since");
  expect(["otter", "use tabs"].flatMap(box.filesHolding)).toEqual([]);
});

test.each([
  ["of other data", (box) => box.run(["purge", "--all", "--yes"])],
  [
    "of a project that was then merged in",
    (box) => {
      const cwd = box.folder("trial");
      for (const args of [
        ["store", "Junk."],
        ["purge", "--yes"],
      ])
        box.run(args, { cwd });
      box.run(["projects", "merge", cwd]);
    },
  ],
])("a purge %s does not keep a backup out", (_, purge) => {
  const { box, file } = backedUp();
  rmSync(box.data, { recursive: true });
  box.run(["store", "Just trying it out."]);
  purge(box);
  box.run(["restore", file]);
  expect(texts(box)).toContain("Never push to main.");
  expect(finds(box, "walrus")).toBe(1);
});

test("a restore says what it ends because the backup had forgotten or purged it", () => {
  const { box, file, inbox } = backedUp((box) => {
    box.run(["forget", idOf(box, "pnpm")]);
    box.run(["purge", "--session", "purged", "--yes"]);
  });
  rmSync(box.data, { recursive: true });
  box.run(["import", inbox]);
  expect(box.json(["restore", file]).notes).toEqual([
    expect.stringMatching(/^Erased 1 session that/),
    expect.stringMatching(/^No longer holds.*Always use pnpm/),
  ]);
  expect(box.json(["restore", file]).notes).toEqual([]);
});

test("a store that was begun anew gains the old one's data, under today's patterns", () => {
  const { box, file } = backedUp(rewordSummaries);
  rmSync(box.data, { recursive: true });
  box.run(["store", "From now on use npm, never pnpm."]);
  box.run(["sensitive", "add", "heron"]);
  box.run(["restore", file]);
  expect(texts(box)).toEqual([
    "Always use tabs.",
    "Always write tests first.",
    "From now on use npm, never pnpm.",
    "Never push to main.",
  ]);
  expect([finds(box, "walrus"), finds(box, "otter"), countReworded(box)]).toEqual([1, 1, 3]);
  expect(box.filesHolding("heron is")).toEqual([]);
});

test("a file that is foreign, cut short, damaged or newer is refused, and no name in it leads outside", () => {
  const { box, file } = backedUp();
  const whole = readFileSync(file);
  rmSync(box.data, { recursive: true });
  const refuses = (cause, change) => {
    writeFileSync(file, whole);
    change();
    expect(box.attempt(["restore", file])).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
    expect(existsSync(join(box.data, "projects"))).toBe(false);
  };
  const readPart = (id) => inflateSync(query(file, "SELECT data FROM parts WHERE id = ?", id)[0].data).toString();
  const editPart = (id, edit) =>
    query(file, "UPDATE parts SET data = ? WHERE id = ?", deflateSync(edit(readPart(id))), id);
  refuses("no such file", () => rmSync(file));
  refuses("not a file that `lcm backup` wrote", () => writeFileSync(file, "{}"));
  refuses("cut short", () => writeFileSync(file, whole.subarray(0, -4096)));
  refuses("cut short", () => query(file, "UPDATE parts SET data = substr(data, 1, 99) WHERE id = 1"));
  refuses("newer lcm", () => query(file, "PRAGMA user_version = 2"));
  refuses("damaged", () => editPart(0, (text) => text.replace('"projects/', '"../../../projects/')));
  refuses("record in it is damaged", () => {
    const { parts } = JSON.parse(readPart(0)).files.find(({ name }) => name.endsWith("project.json"));
    editPart(parts[0], (text) => text.replace('"sidecar":"', '"sidecar":"../../'));
  });
  expect(existsSync(join(box.home, "projects"))).toBe(false);
});

test("a backup replaces only an earlier backup", () => {
  const box = sandbox();
  const notes = box.write(join(box.home, "notes.txt"), "mine");
  expect(box.attempt(["backup", notes]).stderr).toContain("is not a backup");
  expect(readFileSync(notes, "utf8")).toBe("mine");
  expect(box.attempt(["backup", join(box.home, "no/such")]).stderr).toContain("Cannot write");
  for (const _ of [1, 2]) box.run(["backup", "b"]);
  expect(readdirSync(box.project)).toEqual(["b"]);
});

test("a backup goes through a link, and clears away what a killed one left", () => {
  const { box, file } = backedUp();
  const link = join(box.project, "link");
  symlinkSync(file, link);
  box.write(join(box.folder("lcm.backup.lcm-partial-99999999"), "snapshot"), "all of the data");
  box.run(["store", "Always sign commits."]);
  box.run(["backup", link]);
  expect(readdirSync(box.home).filter((name) => name.startsWith("lcm.backup"))).toEqual(["lcm.backup"]);
  rmSync(box.data, { recursive: true });
  box.run(["restore", file]);
  expect(texts(box)).toContain("Always sign commits.");
});

test("after the data was lost, a backup does not replace the only copy", () => {
  const { box, file } = backedUp();
  const whole = readFileSync(file);
  rmSync(box.data, { recursive: true });
  expect(box.attempt(["backup", file]).stderr).toContain("Run `lcm restore` on it first");
  box.run(["store", "Always use pnpm."]);
  box.run(["store", "--global", "Always write tests first."]);
  expect(box.attempt(["backup", file]).stderr).toContain("Run `lcm restore` on it first");
  expect(readFileSync(file).equals(whole)).toBe(true);
  box.run(["restore", file]);
  expect(box.json(["backup", file]).messages).toBe(6);
  // What the user erased is not lost.
  box.run(["purge", "--all", "--yes"]);
  expect(box.json(["backup", file])).toMatchObject({ memories: 0, messages: 0 });
});

test("a restore replaces a damaged database, and keeps what came after the backup", () => {
  const { box, file } = backedUp();
  box.run(["store", "Always sign commits."]);
  const before = texts(box);
  writeFileSync(box.databaseFile(), readFileSync(box.databaseFile()).fill(7, 8192));
  rmSync(join(box.databaseFile(), "../archive"), { recursive: true });
  expect(box.run(["restore", file])).toContain("set a damaged database aside");
  expect([texts(box), finds(box, "walrus")]).toEqual([before, 1]);
});

test("a restored machine syncs as a new device, and one that has left sync stays out", () => {
  const [old, fresh] = [machine(), sandbox()];
  const file = join(old.home, "b");
  const readDevice = (box) => JSON.parse(readFileSync(join(box.data, "sync/credentials.json"), "utf8")).device;
  connect(old.folder("remote"), old);
  old.run(["store", "Always use tabs."]);
  old.run(["sync"]);
  old.run(["backup", file]);
  fresh.run(["restore", file]);
  fresh.run(["sync"]);
  expect(readDevice(fresh)).not.toBe(readDevice(old));
  old.run(["sync", "leave"]);
  old.run(["restore", file]);
  expect(existsSync(join(old.data, "sync/credentials.json"))).toBe(false);
});
