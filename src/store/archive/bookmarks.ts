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

export interface Bookmark {
  /** The end of the last whole line that was read. */
  readTo: number;
  /** Where to go on: earlier than `readTo` while a tool call awaits its result. */
  resumeAt: number;
  /** A hash of the bytes before `readTo`, which tells a file that grew from one that was replaced. */
  seal: string;
}

/** How far each transcript has been read. A bookmark is committed with the messages before it. */
export class Bookmarks {
  constructor(private readonly db: Database) {}

  get(file: string): Bookmark | undefined {
    const sql = "SELECT read_to AS readTo, resume_at AS resumeAt, seal FROM bookmarks WHERE file = ?";
    return this.db.get(sql, fingerprint(file));
  }

  set(file: string, { readTo, resumeAt, seal }: Bookmark): void {
    this.db.run("REPLACE INTO bookmarks VALUES (?, ?, ?, ?)", fingerprint(file), readTo, resumeAt, seal);
  }
}
