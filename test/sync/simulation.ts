// Five devices that say things, rule on them, purge and sync at random, with wrong clocks and a bad network.
import { expect, onTestFinished, vi } from "vitest";
import { confirm, edit, forget, pin } from "../../src/app/curation/rulings.ts";
import { purge } from "../../src/app/erase/purge.ts";
import { syncDevices } from "../../src/app/sync/sync-devices.ts";
import { deduplicateAndInsert } from "../../src/learn/deduplicate.ts";
import { writeMemories } from "../../src/learn/writer.ts";
import { Home } from "../../src/lib/home.ts";
import { Project } from "../../src/project/project.ts";
import { getSyncStatus } from "../../src/sync/devices.ts";
import { SyncKey } from "../../src/sync/key.ts";
import { initRemote, joinRemote, readSetup } from "../../src/sync/setup.ts";
import { decryptAll, machine } from "./support.ts";

const DAY_MS = 86_400_000;
const CLOCK_ERRORS = [0, 3 * DAY_MS, -2 * DAY_MS, 90_000, -400];
const RULES = ["pnpm", "npm", "yarn"]
  .map((tool) => `Always use ${tool}.`)
  .concat("Never push to main.", "You can push to main.", "Use tabs, not spaces.", "Use spaces, not tabs.");

/**
 * `network.remotes` has each device's way to the remote. `disturb(device)` comes before each of its syncs, `heal()`
 * puts everything right, and `read()` gives the remote's files.
 */
export async function simulate(random, network, steps) {
  const devices = CLOCK_ERRORS.map((clockError) => {
    const box = machine();
    const project = new Project(new Home(box.data), box.project);
    onTestFinished(() => project.close());
    return { box, project, clockError };
  });
  await initRemote(devices[0].project.home, network.remotes[0]);
  const { key } = readSetup(devices[0].project.home);
  network.heal();
  for (const [index, { project }] of devices.entries())
    await joinRemote(project.home, network.remotes[index], new SyncKey(key));

  let now = Date.now();
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  const [kept, erased] = [new Map(), []];
  for (let step = 0; step < steps; step++) {
    const index = random.between(0, devices.length - 1);
    const { project, clockError } = devices[index];
    now += random.between(0, 60_000);
    vi.setSystemTime(now + clockError);
    const known = project.memories.find
      .all({ statuses: ["active", "candidate"] })
      .sort((a, b) => (a.text < b.text ? -1 : 1));
    const action = random.between(0, 19);
    if (action < 6 || known.length === 0) {
      const [sessionId, word] = [`session-${step}`, `codeword${step}x`];
      kept.set(sessionId, word);
      writeMemories(project, (writer) => {
        for (const body of [
          { kind: "rule", text: random.pick(RULES) },
          { kind: "note", text: word },
        ]) {
          const lesson = { body, origin: "user", trust: "firm", tags: [], key: `${body.kind}-${step}`, sessionId };
          deduplicateAndInsert(writer, lesson);
        }
      });
    } else if (action < 10) {
      const reword = (found) => (found.memory.kind === "rule" ? edit(found, random.pick(RULES)) : pin(found));
      random.pick([confirm, forget, pin, reword])({ memory: random.pick(known), store: project });
    } else if (action < 12) {
      const sessionId = random.pick(project.memories.facts.sessions().sort());
      purge(project, sessionId);
      if (kept.has(sessionId)) erased.push(kept.get(sessionId));
      kept.delete(sessionId);
    } else {
      network.disturb(index);
      await syncDevices(project);
      for (const id of project.purges.keys()) expect(project.memories.facts.fromSession(id)).toEqual([]);
    }
  }

  // Taking facts in can make new ones, such as a link between duplicates, so it may take a few rounds to fall quiet.
  for (let [round, quietRounds] = [0, 0]; quietRounds < 2; round++) {
    expect(round).toBeLessThan(10);
    quietRounds++;
    for (const { project } of devices) {
      network.heal();
      const { sent, received, problems } = await syncDevices(project);
      if (sent || received || problems.length) quietRounds = 0;
    }
  }
  network.heal();
  const statuses = ["active", "candidate", "superseded", "forgotten"];
  const listMemories = ({ project }) => project.memories.find.all({ statuses }).sort((a, b) => (a.id < b.id ? -1 : 1));
  const onRemote = decryptAll(await network.read(), key);
  expect(Math.min(kept.size, erased.length)).toBeGreaterThan(0);
  for (const device of devices) {
    expect(listMemories(device)).toEqual(listMemories(devices[0]));
    const words = listMemories(device).flatMap(({ kind, text }) => (kind === "note" ? text : []));
    expect(words.sort()).toEqual([...kept.values()].sort());
    for (const word of erased) expect(device.box.filesHolding(word)).toEqual([]);
  }
  expect(erased.filter((word) => onRemote.includes(word))).toEqual([]);
  expect([...kept.values()].filter((word) => !onRemote.includes(word))).toEqual([]);
  const seen = getSyncStatus(devices[0].project.home).devices;
  expect(seen.map(({ factsBehind, hasPendingErasure }) => [factsBehind, hasPendingErasure])).toEqual(
    devices.map(() => [0, false]),
  );
}
