import { existsSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { listFolder } from "../../lib/files.ts";
import { explainFault } from "./database-fault.ts";
import { type DatabaseFile, ensurePrivateFile } from "./database-file.ts";
import type { LockBudget } from "./lock-budget.ts";

const MARK = ".damaged-";
const RECOVERED = ".salvaged";

/**
 * Renames a damaged database, with its WAL, so that a new one can take its place. Returns its new name. Several
 * processes may have found the same damage, so `isStillDamaged` is asked under the lock, and may call it off.
 */
export function setAside(
  file: DatabaseFile,
  lockBudget: LockBudget,
  isStillDamaged: () => boolean,
): string | undefined {
  return file.locked("exclusive", lockBudget, () => {
    if (!isStillDamaged()) return undefined;
    const kept = file.path + MARK + new Date().toISOString().replace(/\D/g, "");
    move(file.path, kept);
    // If the database was deleted, an empty file is set aside in its place.
    ensurePrivateFile(kept);
    rmSync(file.createdMarker, { force: true });
    return kept;
  });
}

function move(from: string, to: string): void {
  try {
    // The WAL goes first: a new database must never meet the old one's.
    for (const suffix of ["-wal", "-shm", ""]) if (existsSync(from + suffix)) renameSync(from + suffix, to + suffix);
  } catch (error) {
    throw explainFault(from, error);
  }
}

/** The files that a database has been set aside as, the oldest first. */
export function setAsideCopies({ path }: DatabaseFile): string[] {
  const prefix = basename(path) + MARK;
  const isCopy = (name: string): boolean => name.startsWith(prefix) && /^\d+$/.test(name.slice(prefix.length));
  return listFolder(dirname(path))
    .filter(isCopy)
    .sort()
    .map((name) => join(dirname(path), name));
}

/** Notes that all that a file held has been recovered from elsewhere, as far as that is possible. */
export function markRecovered(copy: string): void {
  ensurePrivateFile(copy + RECOVERED);
}

export function isRecovered(copy: string): boolean {
  return existsSync(copy + RECOVERED);
}
