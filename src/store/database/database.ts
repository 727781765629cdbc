import { pathToFileURL } from "node:url";
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from "@photostructure/sqlite";
import type { Redact } from "../../lib/privacy/redact.ts";
import { DatabaseFault, explainFault, isFault } from "./database-fault.ts";
import { LockBudget } from "./lock-budget.ts";

export type SqlValue = string | number | bigint | Uint8Array | null | undefined;

/** One step of a schema. A list of them only ever grows. */
export interface Migration {
  version: number;
  sql: string;
}

/** `snapshot` reads the file alone: it takes no lock, ignores the WAL and creates nothing. */
type Access = "write" | "read" | "snapshot";

/** A connection to SQLite that prepares each statement once, waits for other writers and names its faults. */
export class Database {
  /** Set once the file has proved damaged or too new, after which nothing may be written to it. */
  protected isSuspect = false;
  /** How many transactions have begun, so that a store can tell when what it remembers may be stale. */
  transactions = 0;
  /**
   * Gives the user's current redaction patterns, which `get` and `all` apply to every column named `text` or
   * `message`. So a new pattern hides stored text from all readers at once, before any of them shortens it.
   */
  currentMask: () => Redact | undefined = () => undefined;
  private readonly connection: DatabaseSyncInstance;
  private readonly statements = new Map<string, StatementSyncInstance>();

  constructor(
    readonly file: string,
    readonly lockBudget = new LockBudget(0),
    access: Access = "write",
    location = access === "snapshot" ? `${pathToFileURL(file)}?immutable=1` : file,
  ) {
    try {
      this.connection = new DatabaseSync(location, { readOnly: access !== "write" });
    } catch (error) {
      throw explainFault(file, error);
    }
  }

  get isOpen(): boolean {
    return this.connection.isOpen;
  }

  run(sql: string, ...values: SqlValue[]): { changes: number; lastInsertRowid: number } {
    const { changes, lastInsertRowid } = this.guarded(() => this.prepared(sql, true).run(...values.map(bindable)));
    return { changes: Number(changes), lastInsertRowid: Number(lastInsertRowid) };
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    const row = this.guarded(() => this.prepared(sql).get(...values.map(bindable)));
    return row && this.masked([row])[0];
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.masked(this.guarded(() => this.prepared(sql).all(...values.map(bindable))));
  }

  /** The first column of every row, exactly as it is stored: no mask is applied. */
  column<Value>(sql: string, ...values: SqlValue[]): Value[] {
    return this.guarded<object[]>(() => this.prepared(sql).all(...values.map(bindable))).map(
      (row) => Object.values(row)[0],
    );
  }

  /** The first value of `column`. A null counts as none. */
  value<Value>(sql: string, ...values: SqlValue[]): Value | undefined {
    return this.column<Value | null>(sql, ...values)[0] ?? undefined;
  }

  /** Lets `work` read text as it is stored, which it needs in order to erase or re-index it. */
  unmasked<T>(work: () => T): T {
    const { currentMask } = this;
    this.currentMask = () => undefined;
    try {
      return work();
    } finally {
      this.currentMask = currentMask;
    }
  }

  /** Passes each distinct text in a column through `change`. Returns how many rows that altered. */
  rewrite(table: string, column: string, change: (text: string) => string): number {
    const texts = this.column<string>(`SELECT DISTINCT ${column} FROM ${table} WHERE ${column} IS NOT NULL`);
    const pairs = texts.map((text) => [text, change(text)]).filter(([before, after]) => before !== after);
    return this.run(
      `WITH pairs AS MATERIALIZED (SELECT value ->> 0 AS was, value ->> 1 AS becomes FROM json_each(?))
       UPDATE ${table} SET ${column} = becomes FROM pairs WHERE ${column} = was`,
      JSON.stringify(pairs),
    ).changes;
  }

  exec(sql: string): void {
    this.guarded(() => this.connection.exec(sql));
  }

  /** Runs `work` under the write lock, all or nothing. Inside another transaction, it joins that one. */
  transaction<T>(work: () => T): T {
    if (this.connection.isTransaction) return work();
    this.run("BEGIN IMMEDIATE");
    this.transactions += 1;
    try {
      const result = work();
      this.commit();
      return result;
    } catch (error) {
      if (this.connection.isTransaction) this.exec("ROLLBACK");
      throw error;
    }
  }

  /** Copies one moment's state to a new file. It holds up no writer, and leaves out the pages of what was deleted. */
  copyTo(file: string): void {
    this.run("VACUUM INTO ?", file);
  }

  /** Gives this connection a larger cache and rarer checkpoints, for writing very much. */
  expectBulk(): void {
    this.exec("PRAGMA cache_size = -8000; PRAGMA wal_autocheckpoint = 16000");
  }

  /** Empties the WAL, which otherwise keeps its size while any process has the file open. False if one is using it. */
  emptyWal(): boolean {
    return !this.get<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)")?.busy;
  }

  /** The version of its schema; 0 before the first migration. One above `latest` is a fault. */
  version(latest: number): number {
    if (!this.get("SELECT 1 FROM sqlite_schema WHERE name = 'schema_version'")) return 0;
    const version = this.value<number>("SELECT max(version) FROM schema_version") ?? 0;
    if (version <= latest) return version;
    throw this.noted(new DatabaseFault(this.file, "newer", `format ${version}; this lcm reads up to ${latest}`));
  }

  /** The fault to throw for damage that SQLite itself cannot see. */
  damaged(detail: string): unknown {
    return this.noted(new DatabaseFault(this.file, "damaged", detail));
  }

  close(): void {
    if (this.isOpen) this.connection.close();
  }

  /** The last writer to close folds the WAL into the file. With a reader open it is not the last, and a reader cannot. */
  closeUntouched(): void {
    let reader: DatabaseSyncInstance | undefined;
    try {
      reader = new DatabaseSync(this.file, { readOnly: true });
      reader.exec("PRAGMA schema_version");
    } catch {
      // On a damaged file the read fails, but only after it has taken its lock.
    }
    if (this.isOpen) this.connection.close();
    reader?.close();
  }

  protected commit(): void {
    this.run("COMMIT");
  }

  protected noted(fault: unknown): unknown {
    if (isFault(fault, "damaged") || isFault(fault, "newer")) this.isSuspect = true;
    return fault;
  }

  private masked<Row>(rows: Row[]): Row[] {
    const mask = rows.length > 0 && this.currentMask();
    if (!mask) return rows;
    for (const row of rows as Record<string, unknown>[]) {
      for (const name of ["text", "message"]) if (typeof row[name] === "string") row[name] = mask(row[name]);
    }
    return rows;
  }

  // A delete in FTS5 can leave a last row id past 2^53, which the binding refuses to return as a number.
  private prepared(sql: string, bigIntegers = false): StatementSyncInstance {
    let statement = this.statements.get(sql);
    if (!statement) {
      // SQLite prepares a statement anew whenever a bare parameter of LIMIT is bound, but not one in an expression.
      statement = this.connection.prepare(sql.replaceAll("LIMIT ?", "LIMIT +?"));
      statement.setReadBigInts(bigIntegers);
      this.statements.set(sql, statement);
    }
    return statement;
  }

  private guarded<T>(call: () => T): T {
    const explained = (): T => {
      try {
        return call();
      } catch (error) {
        throw this.noted(explainFault(this.file, error));
      }
    };
    // A statement that met a lock has done nothing, so it can be run again.
    return this.lockBudget.retry(explained, (error) => isFault(error, "locked"));
  }
}

// The binding cuts a string at its first NUL without a word.
function bindable(value: SqlValue): Exclude<SqlValue, undefined> {
  return typeof value === "string" && value.includes("\0") ? value.replaceAll("\0", "\ufffd") : (value ?? null);
}
