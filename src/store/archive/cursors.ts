import { fingerprint } from "../../lib/text.ts";
import type { Database } from "../database/database.ts";

export const BOOKMARK_TABLE = `
CREATE TABLE bookmarks (
  file TEXT PRIMARY KEY,
  read_to INTEGER NOT NULL,
  resume_at INTEGER NOT NULL,
  seal TEXT NOT NULL
) WITHOUT ROWID;
`;

/** The three columns become one cursor, in the form that the only agent of that time still uses. */
export const BOOKMARKS_TO_CURSORS = `
CREATE TABLE cursors (transcript TEXT PRIMARY KEY, cursor TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO cursors SELECT file, read_to || ':' || resume_at || ':' || seal FROM bookmarks;
DROP TABLE bookmarks;
`;

/** How far each transcript has been read. A cursor is committed with the messages before it. */
export class Cursors {
  constructor(private readonly db: Database) {}

  get(location: string): string | undefined {
    return this.db.value<string>("SELECT cursor FROM cursors WHERE transcript = ?", fingerprint(location));
  }

  set(location: string, cursor: string): void {
    this.db.run("REPLACE INTO cursors VALUES (?, ?)", fingerprint(location), cursor);
  }
}
