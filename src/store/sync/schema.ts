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
