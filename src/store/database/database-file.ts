// Never open a database with `fs`: closing any descriptor of a file drops every lock that the process holds on it.
import { existsSync, type Stats, statSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { errorCode } from "../../lib/errors.ts";
import { makePrivateFolder } from "../../lib/files.ts";
import type { ProjectFiles } from "../../lib/home.ts";
import { Database } from "./database.ts";
import { DatabaseFault } from "./database-fault.ts";
import type { LockBudget } from "./lock-budget.ts";

export const PAGE_BYTES = 4096;

/** One of a project's two databases on disk, with two empty files beside it: a lock, and a sign that it was created. */
export class DatabaseFile {
  readonly wal: string;
  /** Created with the database, so that a deleted or emptied database is not mistaken for a new one. */
  readonly createdMarker: string;
  private readonly lockFile: string;

  /** `stem` is the path of those two files without their extensions. */
  constructor(
    readonly path: string,
    stem: string,
  ) {
    this.wal = `${path}-wal`;
    this.createdMarker = `${stem}.made`;
    this.lockFile = `${stem}.lock`;
  }

  stats(): Stats | undefined {
    return statSync(this.path, { throwIfNoEntry: false });
  }

  /** Its size with its WAL. */
  bytes(): number {
    return (this.stats()?.size ?? 0) + (statSync(this.wal, { throwIfNoEntry: false })?.size ?? 0);
  }

  /** The lock file is never written, so its time survives the loss of the database. */
  firstOpenedAt(): number {
    return statSync(this.lockFile).mtimeMs;
  }

  /** Whether it once existed and is now gone, or too short to hold anything. SQLite would call that a new database. */
  isLost(): boolean {
    return existsSync(this.createdMarker) && (this.stats()?.size ?? 0) < PAGE_BYTES;
  }

  /** Throws if the file does not begin as a database. A WAL can hide that from a connection, until the WAL is reset. */
  requireHeader(): void {
    const snapshot = new Database(this.path, undefined, "snapshot");
    try {
      snapshot.exec("PRAGMA schema_version");
    } catch (error) {
      // Without a lock, a checkpoint in progress looks like any other kind of damage.
      if (error instanceof DatabaseFault && error.detail.includes("not a database")) throw error;
    } finally {
      snapshot.close();
    }
  }

  /**
   * Runs `work` while the files stay where they are (`shared`), or while nobody opens them (`exclusive`). Else a process
   * could pair an old file with a new WAL. The lock is SQLite's, so the system frees it when its holder is killed.
   */
  locked<T>(mode: "shared" | "exclusive", lockBudget: LockBudget, work: () => T): T {
    if (ensurePrivateFile(this.lockFile).size > 0) truncateSync(this.lockFile);
    const lock = new Database(this.lockFile, lockBudget);
    try {
      if (mode === "exclusive") {
        lock.exec("PRAGMA journal_mode = MEMORY");
        lock.exec("BEGIN EXCLUSIVE");
      } else {
        lock.exec("BEGIN");
        lock.exec("PRAGMA schema_version");
      }
      return work();
    } finally {
      lock.close();
    }
  }
}

export function getDatabaseFiles({
  folder,
  sidecar,
  database,
}: ProjectFiles): Record<"sidecar" | "main", DatabaseFile> {
  return {
    sidecar: new DatabaseFile(sidecar, join(folder, "sidecar")),
    main: new DatabaseFile(database, join(folder, "memory")),
  };
}

/** SQLite would create a file readable by all, and gives the WAL the same mode. */
export function ensurePrivateFile(file: string): Stats {
  const existing = statSync(file, { throwIfNoEntry: false });
  if (existing) return existing;
  makePrivateFolder(dirname(file));
  try {
    writeFileSync(file, "", { flag: "wx", mode: 0o600 });
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
  }
  return statSync(file);
}
