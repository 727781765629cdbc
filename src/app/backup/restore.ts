// The backup is unpacked as a data folder of its own, and each store in it is merged into the live one, so what was
// learned, forgotten, purged or pruned since stays so. Stopped half way, it can be run again.
import { existsSync, linkSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { reconcileMessageCopy } from "../../archive/maintain.ts";
import { rewriteSecondCopy } from "../../learn/erase.ts";
import { loadConfig } from "../../lib/config.ts";
import { errorCode } from "../../lib/errors.ts";
import { listFolder, makePrivateFolder, readText } from "../../lib/files.ts";
import { Home } from "../../lib/home.ts";
import { isAlive } from "../../lib/processes.ts";
import { oneLine, sha256 } from "../../lib/text.ts";
import { copyPauses, readPauses } from "../../project/pauses.ts";
import { Project } from "../../project/project.ts";
import { notePruned } from "../../project/purges.ts";
import {
  followMerges,
  GLOBAL,
  knownProjects,
  type ProjectRecord,
  readRecord,
  readRecords,
  writeRecord,
} from "../../project/registry.ts";
import { refuseRestore, STORE_ID, unpack } from "../../store/backup/backup-file.ts";
import { DatabaseFault } from "../../store/database/database-fault.ts";
import { getSyncFile } from "../../sync/background.ts";
import { readSetup, writeSetup } from "../../sync/setup.ts";
import { reportEndings } from "../curation/endings.ts";
import { copySettings, copyStore } from "../curation/merge.ts";
import { addPattern } from "../curation/patterns.ts";
import { repairStores } from "../doctor/repair.ts";
import { surveyStores } from "../doctor/survey.ts";
import { pruneMessages } from "../erase/prune.ts";
import { listSessionIds, listUnpackedBackups } from "../erase/purge.ts";
import { type Contents, countContents } from "./backup.ts";

export interface Restored {
  madeAt: number;
  /** What each store gained. */
  stores: (Contents & { project: string })[];
  /** Where the result differs from the backup, and what the user may want to do next. */
  notes: string[];
}

export function restoreFrom(home: Home, file: string): Restored {
  for (const { folder, pid } of listUnpackedBackups(home))
    if (!isAlive(pid) || pid === process.pid) rmSync(folder, { recursive: true, force: true });
  const unpacked = new Home(join(home.scratch, `restore-${process.pid}`));
  try {
    const result: Restored = { madeAt: unpack(file, unpacked.root), stores: [], notes: [] };
    requireSound(file, unpacked);
    // Damage is a common reason to restore, and nothing can be added to a damaged database.
    const damaged = surveyStores(home, GLOBAL).filter(({ faults }) => faults.length > 0);
    result.notes.push(...repairStores(home, damaged).map(oneLine));
    restoreSettings(unpacked, home, result.notes);
    // The global store comes last, since a project's purges also take rules out of it.
    const records = knownProjects(unpacked).sort((a, b) => Number(a.path === GLOBAL) - Number(b.path === GLOBAL));
    for (const record of records) restoreStore(new Project(unpacked, record), home, result);
    for (const record of readRecords(unpacked)) {
      if (record.mergedInto && !readRecord(home, record.id) && readRecord(home, record.mergedInto))
        writeRecord(home, record);
    }
    restoreSync(unpacked, home, result.notes);
    return result;
  } finally {
    rmSync(unpacked.root, { recursive: true, force: true });
  }
}

/** Everything is opened before anything is changed. A record's names become paths, so they are checked too. */
function requireSound(file: string, unpacked: Home): void {
  for (const { id, sidecar, mergedInto = id } of readRecords(unpacked)) {
    if (![sidecar, mergedInto].every((name) => typeof name === "string" && STORE_ID.test(name)))
      throw refuseRestore(file, "a project's record in it is damaged");
  }
  for (const record of knownProjects(unpacked)) {
    const store = new Project(unpacked, record);
    try {
      countContents(store);
    } catch (error) {
      if (!(error instanceof DatabaseFault) || !["newer", "damaged"].includes(error.kind)) throw error;
      const cause = error.kind === "newer" ? "a newer lcm wrote it. Upgrade lcm first" : "a database in it is damaged";
      throw refuseRestore(file, cause);
    } finally {
      store.close();
    }
  }
}

function restoreSettings(from: Home, to: Home, notes: string[]): void {
  const patterns = loadConfig(from.config).config.security.sensitivePatterns;
  if (!addFile(from.config, to.config) && existsSync(from.config) && readText(from.config) !== readText(to.config)) {
    for (const pattern of patterns) addPattern(new Project(to, GLOBAL), pattern, "global");
    notes.push(`${to.config} differs from the backup's. It was kept, and only gained any patterns that it lacked.`);
  }
  copyPauses(from.pauses, to.pauses);
  copyPauses(from.disowned, to.disowned);
  addFiles(from.folders, to.folders);
  addFiles(from.reflection, to.reflection);
}

function restoreStore(source: Project, home: Home, { madeAt, stores, notes }: Restored): void {
  const record = readRecord(source.home, source.id) as ProjectRecord;
  const known = findRecord(home, record);
  const place = known ?? chooseNames(home, record);
  const isWhole = !known && moveWhole(source, home, place);
  if (!readRecord(home, place.id)) writeRecord(home, place);
  const target = new Project(home, place);
  try {
    const before = isWhole ? { memories: 0, messages: 0 } : countContents(target);
    const isPurged = findLastPurge(target) > Math.max(madeAt, findLastPurge(source)) && hasErased(target, source);
    if (isWhole || isPurged) copySettings(source, target);
    if (isWhole) {
      rewriteSecondCopy(target);
      reconcileMessageCopy(target);
    } else if (isPurged) notes.push(`${oneLine(target.path)} has been purged since, so its data was left out.`);
    else {
      if (target.prunedUntil > source.prunedUntil) pruneMessages(source, target.prunedUntil + 1);
      notes.push(...reportEndings([target], target, () => copyStore(source, target, { redactsAgain: true })));
      if (source.prunedUntil) notePruned(target.files.pruned, source.prunedUntil);
    }
    const { memories, messages } = countContents(target);
    stores.push({
      project: target.path,
      memories: Math.max(0, memories - before.memories),
      messages: Math.max(0, messages - before.messages),
    });
    if (target.isPaused && target.path !== GLOBAL) notes.push(`lcm is paused in ${oneLine(target.path)}.`);
  } finally {
    target.close();
    source.close();
  }
}

/** The live store of the same project. On another machine, the same path may hold another repository. */
function findRecord(home: Home, { id, path, rootCommit, remote }: ProjectRecord): ProjectRecord | undefined {
  const records = readRecords(home).filter(
    (live) => !live.rootCommit || !rootCommit || live.rootCommit === rootCommit || (remote && live.remote === remote),
  );
  const found =
    records.find((live) => [id, deriveSpareId(id)].includes(live.id)) ??
    records.find((live) => live.path === path && live.rootCommit && live.rootCommit === rootCommit);
  return found && followMerges(home, found);
}

/** A record with an id and a sidecar that no other store has. */
function chooseNames(home: Home, record: ProjectRecord): ProjectRecord {
  const taken = readRecords(home).flatMap(({ id, sidecar }) => [id, sidecar]);
  const id = readRecord(home, record.id) ? deriveSpareId(record.id) : record.id;
  return { ...record, id, sidecar: taken.includes(record.sidecar) ? deriveSpareId(id) : record.sidecar };
}

function deriveSpareId(id: string): string {
  return sha256(`restored\n${id}`);
}

/** Puts a store's files in place as they are. False if a database is there already. */
function moveWhole({ files }: Project, home: Home, { id }: ProjectRecord): boolean {
  const to = home.getFiles(id);
  if ([to.database, to.facts].some(existsSync)) return false;
  // The database goes last, so that it is never there without its purges.
  const names = ["purges", "purgedMessages", "forgottenEvents", "pruned", "redactionVersion", "database"] as const;
  return names.map((name) => addFile(files[name], to[name])).at(-1) === true;
}

/** When the whole project was last purged. */
function findLastPurge({ files }: Project): number {
  return Math.max(0, ...readPauses(files.disowned).map(({ to = 0 }) => to));
}

/** Whether a purge took any of the backup's own data, and not only a trial's on a new machine, say. */
function hasErased(target: Project, source: Project): boolean {
  const lastFact = source.memories.facts.lastSaid();
  return (
    listSessionIds(source).some((id) => target.purges.has(id)) ||
    (lastFact !== undefined && target.memories.facts.isErased(lastFact))
  );
}

/** Someone who has left sync, or has set it up anew, must not be made to upload by a restore. */
function restoreSync(from: Home, to: Home, notes: string[]): void {
  const [saved, live] = [from, to].map((home) => dirname(getSyncFile(home, "credentials"))) as [string, string];
  if (!existsSync(saved)) return;
  if (existsSync(live)) return void notes.push("Sync and teams stay as they are set up here.");
  const setup = readSetup(from);
  // With a count below the remote's, the next sync takes a device id of its own: the old machine may still be in use.
  if (setup) writeSetup(from, { ...setup, count: -1 });
  addFiles(saved, live);
  notes.push("Sync and teams are set up as they were. This machine joins as a new device at the next `lcm sync`.");
}

function addFiles(from: string, to: string): void {
  for (const name of listFolder(from)) addFile(join(from, name), join(to, name));
}

/** Never replaces a file, even one that a session creates at this moment. */
function addFile(from: string, to: string): boolean {
  if (!existsSync(from)) return false;
  makePrivateFolder(dirname(to));
  try {
    linkSync(from, to);
    return true;
  } catch (error) {
    if (errorCode(error) === "EEXIST") return false;
    throw error;
  }
}
