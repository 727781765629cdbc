import type { Database } from "./database.ts";
import { DatabaseFault, isFault } from "./database-fault.ts";

/**
 * Rewrites a database so that what was deleted or overwritten is in no byte of its files. SQLite otherwise keeps it in
 * free pages, in old segments of the search indexes and in the WAL. Call it outside any transaction.
 */
export function wipeDeletedBytes(db: Database): void {
  repack(db);
  db.lockBudget.retry(
    () => requireEmptyWal(db),
    (error) => isFault(error, "locked"),
  );
}

/** Merges each search index into one segment, and rewrites the file without its gaps. Call it outside any transaction. */
export function repack(db: Database): void {
  const indexes = db.column<string>(
    "SELECT name FROM sqlite_schema WHERE sql LIKE 'CREATE VIRTUAL TABLE % USING fts5%'",
  );
  for (const index of indexes) db.exec(`INSERT INTO "${index}" ("${index}") VALUES ('optimize')`);
  db.exec("VACUUM");
}

function requireEmptyWal(db: Database): void {
  if (!db.emptyWal()) {
    throw new DatabaseFault(db.file, "locked", "erased text is still in its write-ahead log");
  }
}

/** Every stored text that could need erasing, but for the archive's passages: a secret may span two of those. */
export function* readTextColumns(db: Database): Generator<string> {
  const queries = db.column<string>(
    `SELECT format('SELECT DISTINCT "%w" FROM "%w" WHERE typeof("%w") = ''text''', c.name, t.name, c.name)
     FROM pragma_table_list t, pragma_table_info(t.name) c
     WHERE t.type = 'table' AND t.name <> 'passages' AND c.name IN ('text', 'detail', 'tags', 'data', 'content', 'error')`,
  );
  for (const query of queries) yield* db.column<string>(query);
}
