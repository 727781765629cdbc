// One sync with the user's other machines, for every store.
import { rmSync } from "node:fs";
import { hostname } from "node:os";
import { purgeSessionMemories, rewriteSecondCopy } from "../../learn/erase.ts";
import { errorMessage, LcmError } from "../../lib/errors.ts";
import type { Home } from "../../lib/home.ts";
import { findRootCommit, readTraits } from "../../lib/repository.ts";
import { oneLine, pluralize } from "../../lib/text.ts";
import { Project } from "../../project/project.ts";
import { followMerges, GLOBAL, knownProjects, type ProjectRecord, readRecords } from "../../project/registry.ts";
import { wipeDeletedBytes } from "../../store/database/erase.ts";
import { newId } from "../../store/memory/fact-log.ts";
import { sessionsInSidecar } from "../../store/sidecar/retention.ts";
import { PostgresError } from "../../store/sync/postgres.ts";
import { type Remote, useRemote } from "../../store/sync/remote.ts";
import { findChannel, findPossibleMatches, type PossibleMatch } from "../../sync/channels.ts";
import { type Device, type DeviceProject, fetchDevices, readLastSync, writeLastSync } from "../../sync/devices.ts";
import { SyncKey } from "../../sync/key.ts";
import { HAS_TRACES, listSegments, pull, push, type SyncRun } from "../../sync/segments.ts";
import { DEVICE_FILE, forgetRemote, requireKey, requireSetup, type SyncSetup, writeSetup } from "../../sync/setup.ts";
import { listCopies, purge } from "../erase/purge.ts";

export interface SyncResult {
  sent: number;
  received: number;
  /** What was left undone. The next sync tries again. */
  problems: string[];
  /** Those that the user has not been asked about before. */
  possibleMatches: PossibleMatch[];
}

/** `here` is the current project, which gets a store if another device has memories for it. Call it under the sync lock. */
export async function syncDevices(here: Project, { mayPush = true } = {}): Promise<SyncResult> {
  const { home } = here;
  const result: SyncResult = { sent: 0, received: 0, problems: [], possibleMatches: [] };
  try {
    await useRemote(requireSetup(home).remote, (remote) => syncThrough(remote, here, mayPush, result));
  } catch (error) {
    result.problems.push(errorMessage(error));
  }
  writeLastSync(home, { problems: result.problems.map(oneLine) });
  return result;
}

/** Brings the other devices' records up to date for `getSyncStatus`, and changes nothing else. */
export function refreshDevices(home: Home): Promise<Device[]> {
  const setup = requireSetup(home);
  return useRemote(setup.remote, async (remote) => (await openSyncRun(home, setup, remote)).devices);
}

/** Stops syncing here. Returns what kept this device's record from being taken off the remote, if anything did. */
export async function leaveRemote(home: Home): Promise<string | undefined> {
  const { remote, device } = requireSetup(home);
  forgetRemote(home);
  return useRemote(remote, (files) => files.remove([DEVICE_FILE + device])).then(() => undefined, errorMessage);
}

/** Takes a device that is gone for good off the list. If it does sync again, it is back. */
export async function dropDevice(home: Home, typed: string): Promise<Device> {
  const matches = (await refreshDevices(home)).filter(({ id }) => typed && id.startsWith(typed.toLowerCase()));
  const [device] = matches;
  if (!device || matches.length > 1) throw new LcmError("Give the id of one device, as `lcm sync status` lists them.");
  await useRemote(requireSetup(home).remote, (remote) => remote.remove([DEVICE_FILE + device.id]));
  await refreshDevices(home);
  return device;
}

async function openSyncRun(home: Home, setup: SyncSetup, remote: Remote): Promise<{ run: SyncRun; devices: Device[] }> {
  const key = new SyncKey(setup.key);
  const names = await remote.list();
  requireKey(names, setup.remote, key);
  const devices = await fetchDevices(home, remote, key, names);
  const reported = new Set(devices.flatMap(({ damaged }) => damaged));
  const unread = { damaged: new Set<string>(), partial: new Set<string>() };
  return { run: { remote, key, device: setup.device, names: new Set(names), reported, ...unread }, devices };
}

async function syncThrough(remote: Remote, here: Project, mayPush: boolean, result: SyncResult): Promise<void> {
  const { home } = here;
  const setup = requireSetup(home);
  const { run, devices } = await openSyncRun(home, setup, remote);
  const { key } = run;
  const before = devices.find(({ id }) => id === setup.device);
  if (before && before.count > setup.count) {
    becomeNewDevice(home, setup, key);
    run.device = setup.device;
  }
  // The drafts that a killed sync left in a folder would keep their words through a purge.
  const drafts = [...run.names].filter((name) => name.includes(setup.device) && name.endsWith(".tmp"));
  if (drafts.length) await remote.remove(drafts);
  for (const store of [here, here.global]) {
    const { id, path } = store;
    const channel = findChannel(setup, key, { id, path, sidecar: id, ...readTraits(path) });
    if (store.exists ? path !== GLOBAL : listSegments(run, [channel]).length) store.claim();
  }

  const projects: DeviceProject[] = [];
  const records = readRecords(home);
  for (const record of knownProjects(home).filter(({ mergedInto }) => !mergedInto)) {
    const channel = findChannel(setup, key, record);
    // The channel of a store that was merged into this one holds its words too, which a purge must reach.
    const channels = records
      .filter((other) => followMerges(home, other).id === record.id)
      .map((other) => findChannel(setup, key, other));
    const project = new Project(home, record);
    try {
      result.received += await pull(run, project, channels);
      applyErasures(
        project,
        devices.flatMap((device) => device.projects).filter((other) => other.channel === channel),
      );
      if (mayPush) result.sent += await push(run, project, channel);
      projects.push(describeProject(project, record, channel));
      result.possibleMatches.push(...takeNewMatches(project, findPossibleMatches(setup, key, record, devices)));
    } catch (error) {
      if (error instanceof PostgresError) throw error;
      // One store's fault holds up no other, and its old entry goes on showing the erasures that it lacks.
      result.problems.push(`${record.path}: ${errorMessage(error)}`);
      projects.push(...(before?.projects.filter((other) => other.channel === channel) ?? []));
    } finally {
      project.close();
    }
  }
  if (!here.exists) {
    const record = {
      id: here.id,
      path: here.path,
      sidecar: here.id,
      ...readTraits(here.path),
      rootCommit: findRootCommit(here.path),
    };
    result.possibleMatches.push(...findPossibleMatches(setup, key, record, devices));
  }
  result.problems.push(...describeUnread(run));
  await writeDevice(home, setup, run, projects);
}

/** This data folder is a copy, or was restored from a backup. Its stores keep their channels. */
function becomeNewDevice(home: Home, setup: SyncSetup, key: SyncKey): void {
  for (const record of readRecords(home)) {
    setup.links[record.id] = { channel: findChannel(setup, key, record), remote: record.remote };
  }
  Object.assign(setup, { device: newId(), count: 0 });
  writeSetup(home, setup);
}

/** Finishes what other devices' purges call for here, beyond blanking the facts that they named. */
export function applyErasures(project: Project, elsewhere: DeviceProject[] = []): void {
  const purged = new Set(
    elsewhere.flatMap(({ purgedSessions }) => purgedSessions).filter((id) => !project.purges.has(id)),
  );
  // A session that took place here has also left its words in the archive, and perhaps in facts that were never sent.
  const held = purged.size
    ? [...project.archive.sessions().map(({ id }) => id), ...sessionsInSidecar(project.sidecar)]
    : [];
  for (const id of new Set(held)) if (purged.has(id)) purge(project, id);

  const { facts, db } = project.memories;
  const log = project.memories.syncLog;
  // Facts of a session that was purged here may have arrived since, from a device that did not know.
  for (const [id, to] of project.purges) {
    if (!facts.fromSession(id).some(({ at }) => at <= to)) continue;
    log.setNote(HAS_TRACES, "yes");
    purgeSessionMemories(project, id, { from: 0, to });
  }
  if (!log.getNote(HAS_TRACES)) return;
  rewriteSecondCopy(project);
  wipeDeletedBytes(db);
  for (const copy of listCopies(project)) rmSync(copy, { force: true, recursive: true });
  log.setNote(HAS_TRACES, "");
}

function describeProject(
  project: Project,
  { path, remote, rootCommit }: ProjectRecord,
  channel: string,
): DeviceProject {
  const progress = project.memories.syncLog.measureProgress();
  return { channel, path, remote, rootCommit, ...progress, purgedSessions: [...project.purges.keys()] };
}

function takeNewMatches(project: Project, matches: PossibleMatch[]): PossibleMatch[] {
  const log = project.memories.syncLog;
  const fresh = matches.filter(({ id }) => !log.getNote(`asked:${id}`));
  for (const { id } of fresh) log.setNote(`asked:${id}`, "yes");
  return fresh;
}

function describeUnread({ damaged, partial }: SyncRun): string[] {
  const [first] = damaged;
  const problems = [
    first &&
      `${pluralize(damaged.size, "file")} on the remote could not be read, such as ${first}: still being copied, or damaged. ` +
        "Sync again later. A device that has the same facts replaces a damaged file when it next syncs.",
    partial.size > 0 &&
      "Another device sent facts that this version of lcm cannot read. They arrive once you upgrade it.",
  ];
  return problems.filter((problem) => typeof problem === "string");
}

async function writeDevice(
  home: Home,
  setup: SyncSetup,
  { remote, key, damaged }: SyncRun,
  projects: DeviceProject[],
): Promise<void> {
  const { device: id, count } = setup;
  const device: Device = {
    id,
    name: hostname(),
    count: count + 1,
    syncedAt: Date.now(),
    projects,
    damaged: [...damaged],
  };
  // Saved first, or a kill in between would make this device look like a copy of itself.
  writeSetup(home, { ...setup, count: device.count });
  await remote.write(DEVICE_FILE + id, key.encrypt(DEVICE_FILE + id, device));
  writeLastSync(home, { devices: [device, ...readLastSync(home).devices.filter((other) => other.id !== id)] });
}
