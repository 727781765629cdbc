import { closeSync, copyFileSync, existsSync, openSync, readFileSync, rmSync, writeSync } from "node:fs";
import { DatabaseSync, type DatabaseSyncInstance } from "@photostructure/sqlite";
import type { Database, Migration, SqlValue } from "./database.ts";
import { ensurePrivateFile, PAGE_BYTES } from "./database-file.ts";

export type Row = Record<string, SqlValue>;

const HEADER_BYTES = 100;
const PAGE_COUNT_OFFSET = 28;

interface FirstPage {
  page: Buffer;
  /** How many tables and indexes it leads to. */
  entries: number;
}

/** Reads what can still be read of a database that was set aside. It works on a copy, and leaves the file as it is. */
export class Wreck {
  /** False once a read has had to skip something. */
  isWhole = true;
  private readonly copy: string;
  private readonly connection: DatabaseSyncInstance | undefined;

  constructor(
    private readonly file: string,
    migrations: Migration[],
  ) {
    // Named after the file, so that a purge also finds a copy that a killed salvage left.
    this.copy = `${file}.copy`;
    const [asCreated, asVacuumed] = this.firstPagesOfNew(migrations);
    for (const length of [0, HEADER_BYTES]) this.connection ??= this.openWith(asCreated.page.subarray(0, length), 1);
    for (const { page, entries } of [asCreated, asVacuumed]) this.connection ??= this.openWith(page, entries);
    this.connection ??= this.openWith(asCreated.page, 1);
  }

  /** A table's rows, read from both ends up to the damage. A row may come twice. */
  rows(table: string, key: string): Row[] {
    const forwards = this.scan(`SELECT * FROM ${table} ORDER BY ${key}`);
    if (forwards.isComplete) return forwards.rows;
    return [...forwards.rows, ...this.scan(`SELECT * FROM ${table} ORDER BY ${key} DESC`).rows.reverse()];
  }

  /** Likewise for an integer key, by which it can also jump over damaged pages to the rows between them. */
  numberedRows(table: string, key: string, from = 0, to = Number.MAX_SAFE_INTEGER): Row[] {
    const select = `SELECT * FROM ${table} WHERE ${key} BETWEEN ? AND ? ORDER BY ${key}`;
    const runs: Row[][] = [];
    for (let reached = from, jump = 0; ; ) {
      const start = Math.min(to, reached + jump);
      const { rows, isComplete } = this.scan(select, start, to);
      const isLast = isComplete || start === to;
      if (jump && (rows.length || isLast)) runs.push(this.scan(`${select} DESC`, reached, start).rows.reverse());
      runs.push(rows);
      if (isLast) return runs.flat();
      const last = Number(rows.at(-1)?.[key]);
      if (last >= start) [reached, jump] = [last, 1];
      else jump = Math.max(1, 2 * jump);
    }
  }

  close(): void {
    this.connection?.close();
    this.removeCopy();
  }

  private scan(sql: string, ...values: number[]): { rows: Row[]; isComplete: boolean } {
    const rows: Row[] = [];
    try {
      const statement = (this.connection as DatabaseSyncInstance).prepare(sql);
      statement.setReadBigInts(true);
      for (const row of statement.iterate(...values)) rows.push(withNumbers(row));
      return { rows, isComplete: true };
    } catch {
      this.isWhole = false;
      return { rows, isComplete: false };
    }
  }

  /** Opens a copy whose first bytes are `graft`; nothing when its schema shows fewer than `entries`. */
  private openWith(graft: Buffer, entries: number): DatabaseSyncInstance | undefined {
    this.removeCopy();
    for (const suffix of ["", "-wal"]) {
      if (existsSync(this.file + suffix)) copyFileSync(this.file + suffix, this.copy + suffix);
    }
    const descriptor = openSync(this.copy, "r+");
    writeSync(descriptor, graft, 0, graft.length, 0);
    closeSync(descriptor);
    const connection = new DatabaseSync(this.copy, { defensive: false });
    try {
      // With this, SQLite reads on in a file that is shorter than its header says.
      connection.exec("PRAGMA writable_schema = ON");
      if (entriesIn(connection) >= entries) return connection;
    } catch {
      // Another graft may do.
    }
    connection.close();
    return undefined;
  }

  /**
   * The same migrations put the same tables on the same pages, and so does a VACUUM, though on others. So one of these
   * can stand in for a ruined first page.
   */
  private firstPagesOfNew(migrations: Migration[]): [FirstPage, FirstPage] {
    this.removeCopy();
    ensurePrivateFile(this.copy);
    const after = (sql: string): FirstPage => {
      const fresh = new DatabaseSync(this.copy);
      fresh.exec(sql);
      const entries = entriesIn(fresh);
      fresh.close();
      const page = readFileSync(this.copy).subarray(0, PAGE_BYTES);
      page.writeUInt32BE(0, PAGE_COUNT_OFFSET); // "Go by the file's size."
      return { page, entries };
    };
    const creation = `PRAGMA journal_mode = WAL; BEGIN; ${migrations.map(({ sql }) => sql).join(";")};
      CREATE TABLE schema_version (version INTEGER NOT NULL); COMMIT`;
    return [after(creation), after("VACUUM")];
  }

  private removeCopy(): void {
    for (const suffix of ["-wal", "-shm", ""]) rmSync(this.copy + suffix, { force: true });
  }
}

function entriesIn(connection: DatabaseSyncInstance): number {
  return connection.prepare("SELECT count(*) AS count FROM sqlite_schema WHERE type IN ('table', 'index')").get().count;
}

/** Inserts a salvaged row, unless it is there already or breaks a constraint. */
export function restoreRow(db: Database, table: string, row: Row): { changes: number; lastInsertRowid: number } {
  const known = db.column<string>("SELECT name FROM pragma_table_info(?)", table);
  const columns = known.filter((column) => column in row);
  const sql = `INSERT OR IGNORE INTO ${table} (${columns.join()}) VALUES (${columns.map(() => "?").join()})`;
  return db.run(sql, ...columns.map((column) => row[column]));
}

/** Only a message's key needs all 64 bits. */
function withNumbers(row: Row): Row {
  const narrowed = (value: SqlValue): SqlValue =>
    typeof value === "bigint" && Number.isSafeInteger(Number(value)) ? Number(value) : value;
  return Object.fromEntries(Object.entries(row).map(([column, value]) => [column, narrowed(value)]));
}
