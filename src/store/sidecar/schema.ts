import { ORIGINAL_AGENT } from "../../domain/activity.ts";
import type { Migration } from "../database/database.ts";

/** Versions 1 to 3 are the predecessor's, whose sidecars lie at the same paths. Its 3 added only an index. */
export const SIDECAR_MIGRATIONS: Migration[] = [
  {
    version: 1,
    sql: `
      CREATE TABLE IF NOT EXISTS events (
        event_id INTEGER PRIMARY KEY AUTOINCREMENT,
        session_id TEXT NOT NULL,
        seq INTEGER NOT NULL DEFAULT 0,
        type TEXT NOT NULL,
        category TEXT NOT NULL,
        data TEXT NOT NULL,
        priority INTEGER DEFAULT 3,
        source_hook TEXT NOT NULL,
        prev_event_id INTEGER,
        processed_at TEXT,
        created_at TEXT DEFAULT (datetime('now'))
      );`,
  },
  {
    version: 2,
    sql: `
      CREATE TABLE IF NOT EXISTS error_log (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        hook TEXT NOT NULL,
        error TEXT NOT NULL,
        session_id TEXT,
        created_at TEXT DEFAULT (datetime('now'))
      );`,
  },
  {
    version: 4,
    sql: `
      -- A row without a key is the predecessor's. With one, data is the event as JSON.
      ALTER TABLE events ADD COLUMN key TEXT;
      ALTER TABLE events ADD COLUMN happened_at INTEGER;
      -- The session and agent, on the first event of each tool call.
      ALTER TABLE events ADD COLUMN lane TEXT;
      CREATE UNIQUE INDEX events_by_key ON events (key);
      CREATE INDEX events_by_lane ON events (lane, happened_at, event_id, type) WHERE lane IS NOT NULL;
      CREATE INDEX events_waiting ON events (priority, happened_at) WHERE processed_at IS NULL;
      CREATE INDEX events_processed ON events (processed_at) WHERE processed_at IS NOT NULL;

      CREATE TABLE sessions (
        id TEXT PRIMARY KEY,
        transcript TEXT,
        worktree TEXT NOT NULL,
        client_pid INTEGER,
        seen_at INTEGER NOT NULL,
        state TEXT NOT NULL CHECK (state IN ('open', 'ended', 'read'))
      ) WITHOUT ROWID;

      -- What each context has been shown, and what else a session must remember between hooks. Ids only.
      CREATE TABLE marks (
        session_id TEXT NOT NULL,
        kind TEXT NOT NULL,
        value TEXT NOT NULL,
        PRIMARY KEY (session_id, kind, value)
      ) WITHOUT ROWID;`,
  },
  {
    version: 5,
    sql: `
      ALTER TABLE events ADD COLUMN agent TEXT NOT NULL DEFAULT '${ORIGINAL_AGENT}';
      ALTER TABLE sessions ADD COLUMN agent TEXT NOT NULL DEFAULT '${ORIGINAL_AGENT}';`,
  },
  {
    version: 6,
    sql: `
      CREATE TABLE IF NOT EXISTS prompts (
        session_id TEXT NOT NULL, at INTEGER NOT NULL, headless INTEGER NOT NULL, text TEXT NOT NULL
      );`,
  },
];

/** A time as the sidecar's text columns hold it: UTC, `YYYY-MM-DD HH:MM:SS`. */
export function sqlTime(at: number): string {
  return new Date(at).toISOString().slice(0, 19).replace("T", " ");
}

export function isoTime(stored: string): string {
  return `${stored.replace(" ", "T")}Z`;
}
