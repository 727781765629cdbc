import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { Database, type Migration } from "./database.ts";
import { isFault } from "./database-fault.ts";
import type { DatabaseFile } from "./database-file.ts";
import type { LockBudget } from "./lock-budget.ts";
import { getLatestVersion, migrate } from "./stored-database.ts";

/** A copy is costly to make, so it is used this long before the file is tried again. */
const COPY_LIFETIME_MS = 10_000;
const UNLOCKED_VFS = process.platform === "win32" ? "win32-none" : "unix-none";

/** Stands in for a database while its folder is full or read-only. Every write fails as "unwritable". */
export class ReadOnlyDatabase extends Database {
  private staleAt = 0;

  /** A file that is missing or of an earlier version is read through a migrated copy in memory. */
  static open(file: DatabaseFile, migrations: Migration[], lockBudget: LockBudget): ReadOnlyDatabase {
    const latest = getLatestVersion(migrations);
    const original = file.stats()?.size ? ReadOnlyDatabase.connect(file, lockBudget) : undefined;
    if (original?.version(latest) === latest) return original;
    const location = `file:/${crypto.randomUUID()}?vfs=memdb`;
    const copy = new ReadOnlyDatabase(file.path, lockBudget, "write", location);
    try {
      original?.run("VACUUM INTO ?", location);
    } finally {
      original?.close();
    }
    migrate(copy, migrations);
    copy.exec("PRAGMA query_only = ON");
    copy.staleAt = performance.now() + COPY_LIFETIME_MS;
    return copy;
  }

  private static connect({ path, wal }: DatabaseFile, lockBudget: LockBudget): ReadOnlyDatabase {
    if (!existsSync(wal)) return new ReadOnlyDatabase(path, lockBudget, "snapshot");
    const shared = new ReadOnlyDatabase(path, lockBudget, "read");
    try {
      shared.exec("PRAGMA schema_version");
      return shared;
    } catch (error) {
      shared.close();
      if (!isFault(error, "unwritable")) throw error;
    }
    // There is no room for the WAL's shared index. In exclusive mode SQLite keeps one in memory.
    const alone = new ReadOnlyDatabase(path, lockBudget, "read", `${pathToFileURL(path)}?vfs=${UNLOCKED_VFS}`);
    alone.exec("PRAGMA locking_mode = EXCLUSIVE");
    return alone;
  }

  isCurrent(): boolean {
    return performance.now() < this.staleAt;
  }
}
