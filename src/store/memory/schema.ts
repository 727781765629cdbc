import { FTS_TOKENIZER } from "../../lib/language/search-terms.ts";

/** Times are milliseconds since the epoch. */
export const MEMORY_TABLES = `
CREATE TABLE memories (
  ref INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  tags TEXT NOT NULL,
  -- The rulings.
  pinned_at INTEGER,
  confirmed_at INTEGER,
  edited_at INTEGER,
  forgotten_at INTEGER,
  withdrawn_at INTEGER,
  retired_at INTEGER,
  -- The standing, which follows from the sources, the rulings and the rivals.
  text TEXT NOT NULL,
  status TEXT NOT NULL DEFAULT 'candidate',
  confidence REAL NOT NULL DEFAULT 0,
  voice TEXT NOT NULL DEFAULT 'model',
  first_at INTEGER NOT NULL DEFAULT 0,
  last_at INTEGER NOT NULL DEFAULT 0,
  asserted_at INTEGER,
  superseded_by TEXT
);
CREATE INDEX memories_by_standing ON memories (status, kind, confidence DESC, last_at DESC, voice);
CREATE INDEX memories_by_time ON memories (status, kind, last_at DESC);
CREATE INDEX memories_pinned ON memories (pinned_at) WHERE pinned_at IS NOT NULL;

-- Those that weigh the same lie together, in order of time, so that a standing need read only the ends of each run.
CREATE TABLE sources (
  memory INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
  key TEXT NOT NULL,
  position INTEGER NOT NULL,
  session_id TEXT NOT NULL,
  at INTEGER NOT NULL,
  text TEXT NOT NULL,
  trust TEXT NOT NULL,
  voice TEXT NOT NULL,
  scripted INTEGER NOT NULL,
  tool_use_id TEXT,
  step TEXT,
  PRIMARY KEY (memory, scripted, trust, voice, at, key, position)
) WITHOUT ROWID;
CREATE UNIQUE INDEX sources_by_key ON sources (key, memory, position);
CREATE INDEX sources_scripted ON sources (session_id) WHERE scripted;

-- Memories that contradict each other, in both directions.
CREATE TABLE rivals (
  memory INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
  rival INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
  PRIMARY KEY (memory, rival)
) WITHOUT ROWID;
CREATE INDEX rivals_by_rival ON rivals (rival);

-- Hashed keys by which a memory is looked up. Those that come from its wording change with it.
CREATE TABLE cues (
  cue TEXT NOT NULL,
  memory INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
  from_wording INTEGER NOT NULL,
  PRIMARY KEY (cue, memory)
) WITHOUT ROWID;
CREATE INDEX cues_by_memory ON cues (memory);

-- The last time that each session used a file, tool or skill. There is a row for most tool calls, so the cue is
-- kept as bytes and the session as a number.
CREATE TABLE touches (
  cue BLOB NOT NULL,
  session INTEGER NOT NULL,
  at INTEGER NOT NULL,
  PRIMARY KEY (cue, session)
) WITHOUT ROWID;
CREATE TABLE touching_sessions (session INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE);

-- Append-only.
CREATE TABLE history (
  memory INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
  at INTEGER NOT NULL,
  change TEXT NOT NULL,
  detail TEXT
);
CREATE INDEX history_by_memory ON history (memory);

CREATE TABLE outcomes (
  memory INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
  outcome TEXT NOT NULL,
  occasion TEXT NOT NULL,
  at INTEGER NOT NULL,
  PRIMARY KEY (memory, outcome, occasion)
) WITHOUT ROWID;

-- The key of every event of tier 1 or 2 ever promoted, committed with its effect.
-- A failure's says what was made of it.
CREATE TABLE promoted_keys (key BLOB PRIMARY KEY, verdict TEXT) WITHOUT ROWID;

CREATE TABLE headless_sessions (session_id TEXT PRIMARY KEY, prompts INTEGER NOT NULL) WITHOUT ROWID;

CREATE VIRTUAL TABLE memory_index USING fts5(
  text, content = '', contentless_delete = 1, tokenize = '${FTS_TOKENIZER}'
);
`;
