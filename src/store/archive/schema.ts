import { ORIGINAL_AGENT } from "../../domain/activity.ts";
import type { ActionType } from "../../domain/message.ts";
import { FTS_TOKENIZER } from "../../lib/language/search-terms.ts";
import { UNINDEXED_KEY_BITS } from "./message-id.ts";

const INDEX_OPTIONS = `text, content = '', tokenize = '${FTS_TOKENIZER}'`;

/** Times are milliseconds since the epoch. `passages.ts` explains passages and their places. */
export const ARCHIVE_TABLES = `
CREATE TABLE sessions (
  ref INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  worktree TEXT,
  headless INTEGER NOT NULL DEFAULT 0,
  -- These describe the passages that have been indexed.
  started_at INTEGER,
  ended_at INTEGER,
  messages INTEGER NOT NULL DEFAULT 0,
  passages INTEGER NOT NULL DEFAULT 0,
  characters INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX sessions_by_worktree ON sessions (worktree, ended_at);

-- A message is a row with a key, and the rows without one that follow it.
CREATE TABLE passages (
  place INTEGER PRIMARY KEY,
  key INTEGER,
  -- Three values in the six bytes that a time takes anyway.
  stamp INTEGER NOT NULL,
  at INTEGER AS (stamp >> 4),
  states_nothing INTEGER AS (stamp >> 3 & 1),
  role INTEGER AS (stamp & 7),
  agent_id TEXT,
  text TEXT NOT NULL
);
CREATE INDEX passages_by_key ON passages (key >> ${UNINDEXED_KEY_BITS}) WHERE key IS NOT NULL;

-- Never pruned, so that what was purged stays gone after another import.
CREATE TABLE deleted_keys (key INTEGER PRIMARY KEY) WITHOUT ROWID;

CREATE VIRTUAL TABLE passage_index USING fts5(${INDEX_OPTIONS}, columnsize = 0);

-- A summary's sources are what starts between its two places: messages for a leaf, else the summaries one depth down.
CREATE TABLE summaries (
  ref INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  session INTEGER NOT NULL,
  depth INTEGER NOT NULL,
  kind TEXT NOT NULL CHECK (kind IN ('leaf', 'condensed', 'compaction')),
  author TEXT NOT NULL,
  declined INTEGER NOT NULL DEFAULT 0,
  first_place INTEGER NOT NULL,
  last_place INTEGER NOT NULL,
  messages INTEGER NOT NULL,
  started_at INTEGER NOT NULL,
  ended_at INTEGER NOT NULL,
  text TEXT NOT NULL
);
CREATE INDEX summaries_by_session ON summaries (session, depth, first_place);

CREATE VIRTUAL TABLE summary_index USING fts5(${INDEX_OPTIONS}, contentless_delete = 1);
`;

/** SQLite adds a column without touching a row. */
export const ARCHIVE_ACTIONS_AND_BACKUP = `
ALTER TABLE passages ADD COLUMN action TEXT;
ALTER TABLE passages ADD COLUMN abandoned INTEGER;
ALTER TABLE sessions ADD COLUMN agent TEXT DEFAULT '${ORIGINAL_AGENT}';
ALTER TABLE sessions ADD COLUMN location TEXT;
ALTER TABLE sessions ADD COLUMN backup_place INTEGER DEFAULT -1;
ALTER TABLE sessions ADD COLUMN backup_messages INTEGER DEFAULT 0;
ALTER TABLE sessions ADD COLUMN backup_bytes INTEGER DEFAULT 0;
ALTER TABLE sessions ADD COLUMN branch TEXT;
ALTER TABLE sessions ADD COLUMN title TEXT;
ALTER TABLE sessions ADD COLUMN custom_title TEXT;
ALTER TABLE passages ADD COLUMN interrupts INTEGER;
-- The first format knew an interruption only by its words.
UPDATE passages SET interrupts = 1 WHERE role = 4 AND text LIKE '[Request interrupted%'
  AND place IN (SELECT rowid FROM passage_index WHERE passage_index MATCH 'interrupted');
-- For the hash of an error line, the last place at which each session met it.
CREATE TABLE error_sightings (session INTEGER, hash TEXT, place INTEGER NOT NULL, PRIMARY KEY (hash, session)) WITHOUT ROWID;
CREATE TABLE forks (parent TEXT, fork TEXT, last_key TEXT NOT NULL, PRIMARY KEY (parent, fork)) WITHOUT ROWID;
`;

/** The first format stored a tool call as the tool's name, then its command or path. Such rows are read as actions. */
export const FIRST_FORMAT_ACTIONS: [tools: RegExp, action: ActionType][] = [
  [/^(?:Bash|PowerShell) /, "command"],
  [/^! /, "user-command"],
  [/^Read /, "read"],
  [/^(?:Multi|Notebook)?Edit /, "edit"],
  [/^Write /, "write"],
  [/^Glob /, "glob"],
  [/^Grep /, "grep"],
  [/^Skill /, "skill"],
  [/^AskUserQuestion$/, "question"],
  [/^EnterPlanMode$/, "enter-plan"],
  [/^ExitPlanMode$/, "propose-plan"],
  [/^(?=mcp__)/, "mcp"],
  [/^\S*/, "other"],
];
