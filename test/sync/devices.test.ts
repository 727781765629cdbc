import { cpSync, existsSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test, vi } from "vitest";
import { addByHand } from "../../src/app/curation/rulings.ts";
import { syncDevices } from "../../src/app/sync/sync-devices.ts";
import { Home } from "../../src/lib/home.ts";
import { Project } from "../../src/project/project.ts";
import { SyncKey } from "../../src/sync/key.ts";
import { session } from "../support/payloads.ts";
import { connect, decryptAll, machine, readFolderRemote } from "./support.ts";

const RULE = "Never push to main.";
const SECRET = "Never mention the zanzibar merger in commit messages.";

/** Two clones that sync through a folder. The laptop's user had stated a rule before. */
function pair() {
  const [laptop, desktop] = [machine(), machine("https://dev@git.example/Acme/Shop/")];
  const remote = laptop.folder("Dropbox");
  laptop.say(RULE);
  const key = connect(remote, laptop, desktop);
  const listSegments = () => [...readFolderRemote(remote).keys()].filter((name) => /^[\da-f]{16}-/.test(name)).sort();
  return { laptop, desktop, remote, key, listSegments, locate: (name) => join(remote, "lcm-sync", name) };
}

test("memories and rulings reach another clone, where rules are enforced, and the remote shows none of it", () => {
  const { laptop, desktop, remote, key } = pair();
  expect(desktop.objectionTo("git push origin main")).toContain(RULE);

  const s = session();
  for (const payload of [
    s.answered("Which database?", "SQLite"),
    s.ran("npm install zod"),
    s.ran("git switch -c tax"),
  ]) {
    desktop.hook(payload);
  }
  desktop.run(["promote"]);
  desktop.run(["store", "--global", "Always answer in French."]);
  desktop.run(["forget", desktop.idOf(RULE)]);
  for (const box of [desktop, laptop]) box.run(["sync"]);
  expect(laptop.texts()).toEqual(desktop.texts());
  expect(laptop.texts()).toContain("Which database? → SQLite");
  expect(laptop.run(["list", "--global"])).toContain("French");
  expect(laptop.objectionTo("git push origin main")).toBeUndefined();

  const stored = [...readFolderRemote(remote)].map(([name, bytes]) => name + bytes.toString("latin1")).join();
  expect(stored).not.toMatch(/shop|acme|global|French|SQLite/i);
  expect(laptop.filesHolding(key).map((file) => statSync(file).mode & 0o077)).toEqual([0]);
  expect(laptop.run(["sync", "status"]) + laptop.attempt(["doctor"]).stdout).not.toContain(key);
});

test("a purge on either device blanks the remote and the other device, and status shows until it has", () => {
  const { laptop, desktop, remote, key } = pair();
  const sessionId = laptop.say(SECRET);
  laptop.run(["sync"]);
  const listPending = () => desktop.json(["sync", "status"]).devices.filter((device) => device.hasPendingErasure);
  expect(desktop.json(["sync", "status"]).devices.find((device) => device.isThisDevice).factsBehind).toBe(1);
  desktop.run(["sync"]);
  expect(decryptAll(readFolderRemote(remote), key)).toContain("zanzibar");

  desktop.run(["purge", "--session", sessionId, "--yes"]);
  expect(decryptAll(readFolderRemote(remote), key)).not.toContain("zanzibar");
  expect(listPending()).toMatchObject([{ isThisDevice: false }]);
  expect(desktop.run(["sync", "status"])).toContain("has not yet applied an erasure");

  laptop.run(["sync"]);
  expect([laptop, desktop].flatMap((box) => box.filesHolding("zanzibar"))).toEqual([]);
  expect(laptop.texts()).toEqual([RULE]);
  expect(listPending()).toEqual([]);
});

test("a purge covers what has not been pulled yet, and sends nothing of what it erases", () => {
  const { laptop, desktop, remote, key } = pair();
  laptop.run(["store", SECRET]);
  laptop.run(["sync"]);
  desktop.run(["store", "Never edit the quokka folder."]);
  expect(desktop.attempt(["purge"]).stderr).toContain("Pass --yes");
  expect(decryptAll(readFolderRemote(remote), key)).not.toContain("quokka");
  desktop.run(["purge", "--yes"]);
  expect(decryptAll(readFolderRemote(remote), key)).not.toMatch(/zanzibar|quokka/);
  laptop.run(["sync"]);
  expect(laptop.texts()).toEqual([]);
});

test("a wrong key, a used remote and a missing folder are refused before anything is written", () => {
  const { laptop, remote } = pair();
  const stranger = machine();
  const before = readFolderRemote(remote);
  const join = (key) => stranger.attempt(["sync", "join", remote], { env: { LCM_SYNC_KEY: key } }).stderr;
  expect(join(SyncKey.generate().text)).toContain("not the key of");
  expect(join("lcm-key-12ab")).toContain("not a whole sync key");
  expect(join("")).toContain("Set LCM_SYNC_KEY");
  expect(stranger.attempt(["sync", "init", remote]).stderr).toContain("already in use");
  expect(stranger.attempt(["sync"]).stderr).toContain("not set up");
  expect(readFolderRemote(remote)).toEqual(before);

  rmSync(remote, { recursive: true });
  expect(laptop.attempt(["sync"])).toMatchObject({ status: 1, stderr: expect.stringContaining("holds no sync data") });
  expect(existsSync(remote)).toBe(false);
  expect(laptop.attempt(["doctor"]).stdout).toContain("The last sync did not finish");
  expect(laptop.run(["sync", "init", remote])).toContain("Sent 1 fact");
});

test("a device changes its remote only when told to move", () => {
  const { laptop, desktop, remote } = pair();
  const next = laptop.folder("next");
  const env = { LCM_SYNC_KEY: laptop.run(["sync", "key"]).trim() };
  laptop.run(["store", "Always use pnpm."]);
  for (const [device, command] of [
    [laptop, "init"],
    [desktop, "join"],
  ] as const) {
    expect(device.attempt(["sync", command, next], { env }).stderr).toMatch(/already syncs .* --move/);
    expect(device.json(["sync", "status"]).remote).toBe(remote);
    device.run(["sync", command, next, "--move"], { env });
  }
  expect(desktop.run(["list"])).toContain("Always use pnpm.");
});

test("a tampered file holds up no other, and its author replaces it", () => {
  const { laptop, desktop, remote, listSegments, locate } = pair();
  for (const text of ["Always use pnpm.", "Never edit dist/."]) {
    laptop.run(["store", text]);
    laptop.run(["sync"]);
  }
  const name = listSegments()[1];
  const bytes = readFolderRemote(remote).get(name);
  bytes[20] ^= 1;
  writeFileSync(locate(name), bytes);
  expect(desktop.attempt(["sync"])).toMatchObject({ status: 1, stderr: expect.stringContaining(name) });
  expect(desktop.texts()).toEqual(["Never edit dist/.", RULE]);
  for (const box of [laptop, desktop]) box.run(["sync"]);
  expect(desktop.texts()).toEqual(laptop.texts());
});

test("a fact of a later version waits, and the rest of its file is taken", () => {
  const { desktop, remote, key, listSegments, locate } = pair();
  const [name] = listSegments();
  const [fact] = new SyncKey(key).decrypt(name, readFolderRemote(remote).get(name));
  const known = {
    ...fact,
    id: "a1",
    memory: "a2",
    content: { ...fact.content, body: { kind: "note", text: "Known." } },
  };
  const later = `${name.slice(0, -8)}00000000`;
  writeFileSync(locate(later), new SyncKey(key).encrypt(later, [{ ...fact, id: "b1", type: "dreamed" }, known]));
  expect(desktop.attempt(["sync"]).stderr).toContain("upgrade");
  expect(desktop.texts()).toEqual(["Known.", RULE]);
});

test("a copied data folder becomes a device of its own, and a lost store is fetched again", () => {
  const { laptop, desktop } = pair();
  const env = { LCM_HOME: join(laptop.home, "copy") };
  cpSync(laptop.data, env.LCM_HOME, { recursive: true });
  laptop.run(["store", "Always use pnpm."]);
  laptop.run(["store", "Never edit dist/."], { env });
  for (const options of [{}, { env }, {}]) laptop.run(["sync"], options);
  rmSync(dirname(desktop.databaseFile()), { recursive: true });
  desktop.run(["sync"]);
  const all = ["Always use pnpm.", "Never edit dist/.", RULE];
  expect([laptop.texts(), laptop.texts("active", { env }), desktop.texts()]).toEqual([all, all, all]);

  const { devices } = desktop.json(["sync", "status"]);
  expect(devices).toHaveLength(3);
  laptop.run(["sync", "leave"], { env });
  desktop.run([
    "sync",
    "leave",
    "--device",
    laptop.json(["sync", "status"]).devices.find((each) => each.isThisDevice).id,
  ]);
  expect(desktop.json(["sync", "status"]).devices).toMatchObject([{ isThisDevice: true }]);
  expect(laptop.texts("active", { env })).toEqual(all);
});

test("projects that may be the same are kept apart until the user links them", () => {
  const [laptop, desktop] = [machine(null), machine("git@work-alias:acme/shop")];
  const remote = laptop.folder("Dropbox");
  laptop.say(RULE);
  desktop.say("Always use pnpm.");
  const key = connect(remote, laptop);
  const question = desktop.run(["sync", "join", remote], { env: { LCM_SYNC_KEY: ` ${key}\r\n` } });
  expect(desktop.texts()).toEqual(["Always use pnpm."]);
  expect(desktop.attempt(["sync", "link"]).stderr).toContain(basename(laptop.home));
  desktop.run(["sync", "link", /lcm sync link (\w+)/.exec(question)[1]]);
  laptop.run(["sync"]);
  for (const box of [laptop, desktop]) expect(box.texts()).toEqual(["Always use pnpm.", RULE]);
  expect(desktop.json(["sync", "status"]).possibleMatches).toEqual([]);
});

test("small files are merged, so the remote's listing stays short", async () => {
  const { laptop, desktop, listSegments } = pair();
  const project = new Project(new Home(laptop.data), laptop.project);
  for (let index = 0; index < 35; index++) {
    addByHand(project, `codeword${index}`);
    await syncDevices(project);
  }
  project.close();
  expect(listSegments()).toHaveLength(4);
  desktop.run(["sync"]);
  expect(desktop.texts()).toHaveLength(36);
});

test("the end of a session starts a sync in the background", async () => {
  const { laptop, desktop, listSegments } = pair();
  const s = session();
  laptop.hook(s.prompt("Always use pnpm."));
  laptop.hook(s.end(), { realProcess: true });
  await vi.waitFor(() => expect(listSegments()).toHaveLength(2), { timeout: 60_000 });
  // This waits for the other sync to end.
  laptop.run(["sync", "leave"]);
  desktop.run(["sync"]);
  expect(desktop.texts()).toContain("Always use pnpm.");
});
