import { existsSync, rmSync, type Stats, statSync } from "node:fs";
import { Database, type Migration } from "./database.ts";
import { DatabaseFault, explainFault } from "./database-fault.ts";
import { type DatabaseFile, ensurePrivateFile } from "./database-file.ts";
import type { LockBudget } from "./lock-budget.ts";
import { setAside } from "./set-aside.ts";

/** Runs for a new file, and again next time if it does not finish. */
export type OnCreated = (db: Database) => void;

export function getLatestVersion(migrations: Migration[]): number {
  return migrations.at(-1)?.version ?? 0;
}

/** One of lcm's own databases, open: private, in WAL mode and migrated. It notices what happens to its file. */
export class StoredDatabase extends Database {
  private opened: Stats;
  private walInode: number | undefined;

  /** The one way to open one. */
  static open(
    location: DatabaseFile,
    migrations: Migration[],
    lockBudget: LockBudget,
    onCreated?: OnCreated,
  ): StoredDatabase {
    try {
      if (location.isLost()) setAside(location, lockBudget, () => location.isLost());
      return location.locked("shared", lockBudget, () => {
        const db = new StoredDatabase(location, getLatestVersion(migrations), lockBudget);
        db.prepare(migrations, onCreated);
        return db;
      });
    } catch (error) {
      throw explainFault(location.path, error);
    }
  }

  private constructor(
    private readonly location: DatabaseFile,
    private readonly latestVersion: number,
    lockBudget: LockBudget,
  ) {
    const opened = ensurePrivateFile(location.path);
    super(location.path, lockBudget);
    this.opened = opened;
  }

  /** False once the file has been deleted, replaced, written to or migrated. Opening it again names any fault. */
  isCurrent(): boolean {
    return this.isUnchanged() && this.isHealthy(true);
  }

  override close(): void {
    if (!this.isOpen) return;
    try {
      // Closing an emptied file would delete its WAL, which may still hold data, so both are set aside first.
      if (this.location.stats() && this.location.isLost())
        setAside(this.location, this.lockBudget, () => this.location.isLost());
      if (this.isMoved()) this.dropOrphanedWal();
      else if (!this.isHealthy()) this.closeUntouched();
    } catch {
      // Whoever opens it next meets the same fault.
    }
    super.close();
  }

  protected override commit(): void {
    const wasUnchanged = this.isUnchanged();
    super.commit();
    const now = this.location.stats();
    // What was committed to a file that another process has just set aside must be written again.
    if (now?.ino !== this.opened.ino) throw this.damaged("it was replaced while in use");
    // A commit may end in a checkpoint, and our own writing is no reason to open the file again.
    if (wasUnchanged) this.opened = now;
  }

  protected override noted(fault: unknown): unknown {
    if (fault instanceof DatabaseFault && fault.file === this.file) fault.inode = this.opened.ino;
    return super.noted(fault);
  }

  private prepare(migrations: Migration[], onCreated?: OnCreated): void {
    try {
      if (existsSync(this.location.wal)) this.location.requireHeader();
      const version = this.version(this.latestVersion);
      this.exec("PRAGMA journal_mode = WAL");
      // In WAL mode NORMAL survives any crash of a process; what a power cut takes, the transcript still has.
      this.exec("PRAGMA synchronous = NORMAL");
      // A checkpoint syncs, for 10 ms or more. At the default of 1,000 pages, one hook in 150 paid for one.
      this.exec("PRAGMA wal_autocheckpoint = 4000");
      if (version < this.latestVersion) migrate(this, migrations);
      if (!existsSync(this.location.createdMarker)) {
        onCreated?.(this);
        ensurePrivateFile(this.location.createdMarker);
      }
      this.opened = this.location.stats() ?? this.opened;
      this.walInode = readInode(this.location.wal);
    } catch (error) {
      this.noted(error);
      if (this.isSuspect) this.closeUntouched();
      else super.close();
      throw error;
    }
  }

  private isMoved(): boolean {
    return this.location.stats()?.ino !== this.opened.ino;
  }

  // A checkpoint writes to it too, but rarely, and nothing else shows that a file was overwritten in place.
  private isUnchanged(): boolean {
    const now = this.location.stats();
    return now?.ino === this.opened.ino && now.size === this.opened.size && now.mtimeMs === this.opened.mtimeMs;
  }

  private isHealthy(isUnchanged = this.isUnchanged()): boolean {
    if (this.isSuspect) return false;
    try {
      if (!isUnchanged) this.location.requireHeader();
      return this.get<{ version: number }>("SELECT version FROM schema_version")?.version === this.latestVersion;
    } catch {
      return false;
    }
  }

  /** Another file has been moved into this one's place, and our WAL would be applied to it. */
  private dropOrphanedWal(): void {
    const isOrphaned = (): boolean => Boolean(this.location.stats()) && readInode(this.location.wal) === this.walInode;
    if (!isOrphaned()) return;
    this.location.locked("exclusive", this.lockBudget, () => {
      if (isOrphaned()) for (const suffix of ["-wal", "-shm"]) rmSync(this.file + suffix, { force: true });
    });
  }
}

export function migrate(db: Database, migrations: Migration[]): void {
  const latest = getLatestVersion(migrations);
  db.transaction(() => {
    // Read again under the lock: another process may have got here first.
    const version = db.version(latest);
    for (const migration of migrations) if (migration.version > version) db.exec(migration.sql);
    db.exec("CREATE TABLE IF NOT EXISTS schema_version (version INTEGER NOT NULL); DELETE FROM schema_version");
    db.run("INSERT INTO schema_version (version) VALUES (?)", latest);
  });
}

function readInode(file: string): number | undefined {
  return statSync(file, { throwIfNoEntry: false })?.ino;
}
