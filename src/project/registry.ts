// The list of stores. Each has a folder named by its id, which never moves, with a `project.json` that describes it.
import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { listFolder, readJsonObject, writeDurableFile } from "../lib/files.ts";
import type { Home } from "../lib/home.ts";
import type { Traits } from "../lib/repository.ts";
import { getDatabaseFiles } from "../store/database/database-file.ts";
import type { LockBudget } from "../store/database/lock-budget.ts";

/** Stands in for a path in the store of rules that hold in every project. */
export const GLOBAL = "global";
export const SHORT_ID_LENGTH = 8;

/** Records written by earlier releases have only a path and perhaps a root commit. */
export interface ProjectRecord extends Traits {
  id: string;
  /** Where the project was last seen. */
  path: string;
  /** The name of its sidecar: the hash of its path, unless a later project has that path. */
  sidecar: string;
  rootCommit?: string;
  /** Transcripts from before this time are those of another project that had the same path. */
  since?: number;
  /** The id of the store that now serves this folder. */
  mergedInto?: string;
}

export function readRecord(home: Home, id: string): ProjectRecord | undefined {
  const record = readJsonObject(home.getFiles(id).record);
  return typeof record.path === "string" ? { sidecar: id, ...record, id, path: record.path } : undefined;
}

export function writeRecord(home: Home, record: ProjectRecord): void {
  writeDurableFile(home.getFiles(record.id).record, `${JSON.stringify(record)}\n`);
}

/** Every record, including those that only point to the store they were merged into. */
export function readRecords(home: Home): ProjectRecord[] {
  const records = listFolder(home.projects).flatMap((id) => readRecord(home, id) ?? []);
  return records.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Every project that has a store, by path. The global store is one, and so is one whose merge was cut short. */
export function knownProjects(home: Home): ProjectRecord[] {
  return readRecords(home).filter(({ id, mergedInto }) => !mergedInto || existsSync(home.getFiles(id).database));
}

export function followMerges(home: Home, record: ProjectRecord): ProjectRecord {
  const target = record.mergedInto && readRecord(home, record.mergedInto);
  return target ? followMerges(home, target) : record;
}

/** Renames a store's sidecar, with its WAL, spool and backups. If it is killed, the next call finishes the job. */
export function renameSidecar(home: Home, id: string, name: string, lockBudget: LockBudget): void {
  getDatabaseFiles(home.getFiles(id)).sidecar.locked("exclusive", lockBudget, () => {
    // Read under the lock, because the server and a hook start together and either may get here first.
    const record = readRecord(home, id);
    if (!record || record.sidecar === name) return;
    // The name can be taken by a sidecar of the predecessor's, which must not be overwritten.
    if ([record.sidecar, name].every((used) => existsSync(home.getFiles(id, used).sidecar))) return;
    const files = listFolder(home.events).filter((file) => file.startsWith(record.sidecar));
    // In reverse order, a WAL moves before its database.
    for (const file of files.sort().reverse()) {
      renameSync(join(home.events, file), join(home.events, file.replace(record.sidecar, name)));
    }
    writeRecord(home, { ...record, sidecar: name });
  });
}
