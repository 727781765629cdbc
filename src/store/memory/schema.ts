import { ORIGINAL_AGENT } from "../../domain/activity.ts";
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

const NEW_ID = "lower(hex(randomblob(8)))";

/**
 * Turns the tables above into facts. The memories stay as they are, now as an index of version 0, so that recall and
 * checks work until it has been rebuilt. All that was recorded until then came from the one agent that lcm knew.
 */
export const FACT_TABLES = `
CREATE TABLE facts (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  type TEXT NOT NULL,
  memory TEXT NOT NULL,
  author TEXT NOT NULL,
  agent TEXT,
  at INTEGER NOT NULL,
  clock INTEGER NOT NULL,
  -- Each type of fact uses some of these: see domain/fact.ts.
  key TEXT,
  session TEXT,
  target TEXT,
  ruling TEXT,
  relation TEXT,
  outcome TEXT,
  content TEXT
);
-- NULLs are distinct, so this refuses only an outcome that has been counted for its key.
CREATE UNIQUE INDEX facts_by_memory ON facts (memory, outcome, key);
CREATE INDEX facts_by_clock ON facts (clock) WHERE outcome IS NULL;
CREATE INDEX facts_by_event ON facts (key) WHERE type = 'said';
CREATE INDEX facts_by_session ON facts (session) WHERE session NOTNULL;
CREATE INDEX facts_by_target ON facts (target) WHERE target NOTNULL;

-- The steps of a fix share a key, and become one fact.
INSERT INTO facts (id, type, memory, author, agent, at, clock, key, session, content)
SELECT ${NEW_ID}, 'said', id, 'self', iif(session_id = 'manual', NULL, '${ORIGINAL_AGENT}'), max(at), max(at), key, session_id,
  json_patch('{}', json_object(
    'body', json_object('kind', kind, 'text', coalesce(nullif(max(sources.text), ''), memories.text)),
    'origin', sources.voice, 'trust', trust, 'tags', json(tags), 'scripted', iif(scripted, json('true'), NULL),
    'toolUseId', iif(step IS NULL, tool_use_id, NULL),
    'steps', iif(step IS NULL, NULL, json_group_array(
      json_patch('{}', json_object('step', step, 'at', at, 'toolUseId', tool_use_id)) ORDER BY position)),
    'cues', iif(kind IN ('fix', 'git'),
      json((SELECT json_group_array(cue) FROM cues WHERE cues.memory = ref AND NOT from_wording)), NULL)))
FROM sources JOIN memories ON ref = memory GROUP BY ref, key, iif(step IS NULL, position, -1);

-- The history gave the text before each edit, so an edit's own text is in the next one, or in the memory.
INSERT INTO facts (id, type, memory, author, at, clock, ruling, content)
SELECT ${NEW_ID}, 'ruled', id, 'self', at, at,
  CASE change WHEN 'pinned' THEN 'pin' WHEN 'unpinned' THEN 'unpin' WHEN 'confirmed' THEN 'confirm'
    WHEN 'lifted' THEN 'lift' ELSE 'edit' END,
  iif(change = 'edited', json_object('body', json_object('kind', kind, 'text',
    coalesce(lead(detail) OVER (PARTITION BY ref, change ORDER BY history.rowid), text))), NULL)
FROM history JOIN memories ON ref = memory WHERE change IN ('pinned', 'unpinned', 'confirmed', 'lifted', 'edited');

-- Some rulings left no history: a pin that was imported, a confirmation by pinning, and forgetting.
INSERT INTO facts (id, type, memory, author, at, clock, ruling)
SELECT ${NEW_ID}, 'ruled', id, 'self', time, time, name FROM (
  SELECT id, pinned_at AS time, 'pin' AS name FROM memories
  UNION ALL SELECT id, confirmed_at, 'confirm' FROM memories WHERE confirmed_at IS NOT edited_at
  UNION ALL SELECT id, forgotten_at, iif(withdrawn_at, 'withdraw', 'forget') FROM memories
) AS rulings
WHERE time NOTNULL AND NOT EXISTS (SELECT 1 FROM facts WHERE memory = rulings.id AND ruling = name AND at = time);

INSERT INTO facts (id, type, memory, author, at, clock, target, relation)
SELECT ${NEW_ID}, 'linked', a.id, 'self', max(a.first_at, b.first_at), max(a.first_at, b.first_at), b.id, 'conflict'
FROM rivals JOIN memories AS a ON a.ref = memory JOIN memories AS b ON b.ref = rival WHERE memory > rival;

INSERT INTO facts (id, type, memory, author, at, clock, key, outcome)
SELECT ${NEW_ID}, 'counted', id, 'self', at, at, occasion, outcome FROM outcomes JOIN memories ON ref = memory;

DROP TABLE sources;
DROP TABLE rivals;
DROP TABLE history;
DROP TABLE outcomes;
DROP INDEX memories_pinned;
ALTER TABLE cues DROP COLUMN from_wording;
ALTER TABLE memories RENAME COLUMN voice TO origin;
ALTER TABLE memories ADD COLUMN body TEXT;
ALTER TABLE memories ADD COLUMN pinned INTEGER NOT NULL DEFAULT 0;
UPDATE memories SET pinned = 1 WHERE pinned_at NOTNULL;
${["pinned", "confirmed", "edited", "forgotten", "withdrawn", "retired"].map((name) => `ALTER TABLE memories DROP COLUMN ${name}_at;`).join("\n")}
CREATE INDEX memories_pinned ON memories (last_at) WHERE pinned;

-- Memories that were judged to be the same as another.
CREATE TABLE merged (id TEXT PRIMARY KEY, merged_into TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX merged_by_survivor ON merged (merged_into);

-- Memories that wait to be derived again, the lowest rank first.
CREATE TABLE stale (rank INTEGER NOT NULL, memory TEXT NOT NULL, PRIMARY KEY (rank, memory)) WITHOUT ROWID;

-- One row. No file has a length of -1, so the second copy of the facts is read and written at the first chance.
CREATE TABLE memory_state (index_version INTEGER NOT NULL, copy_bytes INTEGER NOT NULL);
INSERT INTO memory_state VALUES (0, -1);
`;

/**
 * What sync knows of the remote. It is in the main database so that it is lost together with the facts that it
 * describes, after which the next sync reads the remote again.
 */
export const SYNC_TABLES = `
-- The remote's files that were written or read here. A partial one holds facts that this version cannot read.
CREATE TABLE segments (ref INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, size INTEGER NOT NULL, is_partial INTEGER NOT NULL);

CREATE TABLE segment_facts (
  fact INTEGER NOT NULL,
  segment INTEGER NOT NULL REFERENCES segments ON DELETE CASCADE,
  has_words INTEGER NOT NULL,
  PRIMARY KEY (fact, segment)
) WITHOUT ROWID;
CREATE INDEX segment_facts_by_segment ON segment_facts (segment);

CREATE TABLE sync_notes (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
`;
