import { linkSync, realpathSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { threadId } from "node:worker_threads";
import { makePrivateFolder, namesIn } from "../../lib/files.ts";
import type { Home } from "../../lib/home.ts";
import { isAlive } from "../../lib/processes.ts";
import { Database } from "../../store/database/database.ts";
import { DatabaseFault } from "../../store/database/database-fault.ts";

const SCRATCH_NAME = /^reading-(\d+)-\d+$/;

/** Changes whenever a database does. */
export function stampOf(file: string): string {
  const stamps = [file, `${file}-wal`].map((part) => {
    const stats = statSync(part, { throwIfNoEntry: false });
    return stats?.size ? `${stats.size}:${stats.mtimeMs}` : "";
  });
  return stamps.join();
}

/** A database of another program, read with no byte of it changed, no copy made and no file created beside it. */
export class UntouchedDatabase {
  private readonly stamp: string;
  private readonly scratch: string;
  private db: Database | undefined;

  constructor(
    private readonly home: Home,
    private readonly file: string,
  ) {
    this.stamp = stampOf(file);
    this.scratch = join(home.scratch, `reading-${process.pid}-${threadId}`);
  }

  /** Its writer does not know of this reader, so rows count only if the files stood still while they were read. */
  all<Row>(sql: string, ...values: (string | number)[]): Row[] {
    try {
      this.db ??= this.open();
      const rows = this.db.all<Row>(sql, ...values);
      if (stampOf(this.file) === this.stamp) return rows;
    } catch (error) {
      if (stampOf(this.file) === this.stamp) throw error;
    }
    throw new DatabaseFault(this.file, "locked", "it changed while it was read");
  }

  /** The predecessor added tables and columns as it went. */
  has(table: string, column: string): boolean {
    return this.all("SELECT 1 FROM pragma_table_info(?) WHERE name = ?", table, column).length > 0;
  }

  close(): void {
    this.db?.close();
    rmSync(this.scratch, { recursive: true, force: true });
  }

  // To read a WAL, SQLite writes an index next to it. Through hard links, that lands in a folder of ours.
  private open(): Database {
    const wal = `${this.file}-wal`;
    if (!statSync(wal, { throwIfNoEntry: false })?.size) return new Database(this.file, undefined, "snapshot");
    dropStaleLinks(this.home);
    rmSync(this.scratch, { recursive: true, force: true });
    makePrivateFolder(this.scratch);
    const link = join(this.scratch, "db");
    linkSync(realpathSync(this.file), link);
    linkSync(wal, `${link}-wal`);
    return new Database(link, undefined, "read");
  }
}

/** The links of a process that was killed would keep a file's contents after the user has deleted it. */
export function dropStaleLinks(home: Home): void {
  for (const name of namesIn(home.scratch)) {
    const pid = SCRATCH_NAME.exec(name)?.[1];
    if (pid && !isAlive(Number(pid))) rmSync(join(home.scratch, name), { recursive: true, force: true });
  }
}
