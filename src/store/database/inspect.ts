import { accessSync, constants, existsSync } from "node:fs";
import { dirname } from "node:path";
import { pluralize } from "../../lib/text.ts";
import { Database } from "./database.ts";
import { DatabaseFault, explainFault, isFault } from "./database-fault.ts";
import type { DatabaseFile } from "./database-file.ts";
import { LockBudget } from "./lock-budget.ts";

/** Longer than any of lcm's own transactions. */
const LOCK_BUDGET_MS = 2000;

/**
 * Checks every page of a database and lets `read` look at it, without creating, migrating or checkpointing anything.
 * Throws its fault, if it has one. Undefined when it has yet to be made. `isQuick` checks only what `read` touches.
 */
export function inspect<T>(
  file: DatabaseFile,
  latestVersion: number,
  read: (db: Database, version: number) => T,
  isQuick = false,
): T | undefined {
  for (;;) {
    const before = file.stats();
    // Without a WAL nobody has the file open. It is then read as a snapshot, since an ordinary connection would leave a
    // WAL behind.
    const isInUse = existsSync(file.wal);
    try {
      if (file.isLost()) {
        const fate = before ? `truncated to ${pluralize(before.size, "byte")}` : "deleted";
        throw new DatabaseFault(file.path, "damaged", `it was ${fate}`);
      }
      return before?.size ? checkAndRead(file, isInUse, latestVersion, read, isQuick) : undefined;
    } catch (error) {
      if (!isFault(error, "damaged")) throw explainFault(file.path, error);
      error.inode = before?.ino;
      // A snapshot holds no lock, so a hook that wrote meanwhile can make it look damaged.
      if (isInUse || file.stats()?.mtimeMs === before?.mtimeMs) throw error;
    }
  }
}

function checkAndRead<T>(
  file: DatabaseFile,
  isInUse: boolean,
  latestVersion: number,
  read: (db: Database, version: number) => T,
  isQuick: boolean,
): T {
  for (const path of [file.path, dirname(file.path)]) accessSync(path, constants.W_OK);
  file.requireHeader();
  const db = new Database(file.path, new LockBudget(LOCK_BUDGET_MS), isInUse ? "write" : "snapshot");
  try {
    const version = db.version(latestVersion);
    if (isQuick) return read(db, version);
    const finding = db.value<string>("PRAGMA quick_check(1)");
    if (finding !== "ok") throw db.damaged(String(finding).split("\n").at(-1) ?? "");
    if (isInUse) db.transaction(() => {});
    return read(db, version);
  } finally {
    if (isInUse) db.closeUntouched();
    else db.close();
  }
}
