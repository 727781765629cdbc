import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { DatabaseSync, type DatabaseSyncInstance } from "@photostructure/sqlite";
import type { Migration } from "./database.ts";
import { ensurePrivateFile, PAGE_BYTES } from "./database-file.ts";

const HEADER_BYTES = 100;
const PAGE_COUNT_OFFSET = 28;

/** Creates `target` with these migrations, and fills each table up to the place where `damaged` cannot be read. */
export function copyReadableRows(damaged: string, target: string, migrations: Migration[]): void {
  ensurePrivateFile(target);
  const db = new DatabaseSync(target);
  const draft = `${target}.draft`;
  try {
    db.exec(`PRAGMA foreign_keys = OFF; PRAGMA journal_mode = WAL; BEGIN; ${migrations.map(({ sql }) => sql).join(";")};
      CREATE TABLE schema_version (version INTEGER NOT NULL); INSERT INTO schema_version VALUES (${migrations.length});
      COMMIT; PRAGMA wal_checkpoint(TRUNCATE)`);
    const tables = db
      .prepare("SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT GLOB '*schema*'")
      .all();
    // The same migrations put the same tables on the same pages, and so does a VACUUM, though on others. So a new
    // first page can stand in for a ruined one.
    const asCreated = readFirstPage(target);
    db.exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
    for (const graft of [Buffer.alloc(0), asCreated.subarray(0, HEADER_BYTES), asCreated, readFirstPage(target)]) {
      rmSync(`${draft}-wal`, { force: true });
      for (const end of ["", "-wal"]) if (existsSync(damaged + end)) copyFileSync(damaged + end, draft + end);
      writeFileSync(draft, graft, { flag: "r+" });
      const source = new DatabaseSync(draft, { defensive: false });
      db.exec("BEGIN");
      const copied = tables.map(({ name }) => copyTable(source, db, name));
      db.exec("COMMIT");
      source.close();
      if (copied.some(Boolean)) return;
    }
  } finally {
    db.close();
  }
}

function readFirstPage(file: string): Buffer {
  const page = readFileSync(file).subarray(0, PAGE_BYTES);
  // With no count of pages, SQLite goes by the file's size.
  page.writeUInt32BE(0, PAGE_COUNT_OFFSET);
  return page;
}

function copyTable(source: DatabaseSyncInstance, target: DatabaseSyncInstance, table: string): number {
  const columns = target.prepare("SELECT name FROM pragma_table_info(?)").all(table);
  const insert = target.prepare(`INSERT OR IGNORE INTO ${table} VALUES (${columns.map(() => "?")})`);
  let count = 0;
  // From both ends, so that one bad page loses only its own rows.
  for (const order of ["", "DESC"]) {
    try {
      // With this, SQLite reads on in a file that is shorter than its header says.
      source.exec("PRAGMA writable_schema = ON");
      const key = source.prepare("SELECT name FROM pragma_table_info(?) WHERE pk = 1").get(table)?.name ?? "rowid";
      const select = source.prepare(`SELECT ${columns.map(({ name }) => name)} FROM ${table} ORDER BY ${key} ${order}`);
      select.setReadBigInts(true);
      for (const row of select.iterate()) count += Number(insert.run(...Object.values(row)).changes);
      break;
    } catch {
      // That was the damage.
    }
  }
  return count;
}
