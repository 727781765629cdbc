// The index stores no text, so a passage is removed from it by passing in the same words again. A change to what
// `searchable` returns therefore needs a migration that rebuilds the index.

import { searchable } from "../../lib/language/search-terms.ts";
import type { Database } from "../database/database.ts";
import { firstPlace, lastPlace } from "./passages.ts";

const PAGE_ROWS = 256;

/** Indexes the passages that a session has gained, and brings its counts up to date. */
export function indexSession(db: Database, session: number): void {
  const from = firstPlace(session) + indexedPassages(db, session);
  const to = lastPlace(session);
  index(db, from, to);
  // Two statements, since an UPDATE with a FROM opens a savepoint, at which FTS5 writes a segment.
  const [gain] = db.all<Record<"first" | "last" | "messages" | "passages" | "characters", number>>(
    `SELECT min(at) AS first, max(at) AS last, count(key) AS messages, count(*) AS passages,
       sum(length(text)) AS characters FROM passages WHERE place BETWEEN ? AND ?`,
    from,
    to,
  );
  if (!gain?.passages) return;
  db.run(
    `UPDATE sessions SET started_at = min(coalesce(started_at, ?1), ?1), ended_at = max(coalesce(ended_at, ?2), ?2),
       messages = messages + ?3, passages = passages + ?4, characters = characters + ?5 WHERE ref = ?6`,
    ...[gain.first, gain.last, gain.messages, gain.passages, gain.characters, session],
  );
}

export function unindexSession(db: Database, session: number): void {
  const from = firstPlace(session);
  unindex(db, from, from + indexedPassages(db, session) - 1);
}

/** Changes the text of a passage that has been indexed. */
export function rewritePassage(db: Database, place: number, text: string, action: string | undefined): void {
  unindex(db, place, place);
  db.run("UPDATE passages SET text = ?, action = ? WHERE place = ?", text, action, place);
  index(db, place, place);
}

function index(db: Database, from: number, to: number): void {
  const sql = "INSERT INTO passage_index (rowid, text) VALUES (CAST(? AS INTEGER), ?)";
  for (const [place, text] of searchableTexts(db, from, to)) db.run(sql, place, text);
}

function unindex(db: Database, from: number, to: number): void {
  const sql = "INSERT INTO passage_index (passage_index, rowid, text) VALUES ('delete', CAST(? AS INTEGER), ?)";
  for (const [place, text] of searchableTexts(db, from, to)) db.run(sql, place, text);
}

function indexedPassages(db: Database, session: number): number {
  return db.value<number>("SELECT passages FROM sessions WHERE ref = ?", session) ?? 0;
}

// A session's places have no gaps, so a page is a range of them.
function* searchableTexts(db: Database, from: number, to: number): Generator<[place: number, text: string]> {
  for (let next = from; next <= to; next += PAGE_ROWS) {
    // `column` applies no mask, and the index must be given the stored words.
    const texts = db.column<string>(
      "SELECT concat_ws(' ', action, text) FROM passages WHERE place BETWEEN ? AND ? ORDER BY place",
      next,
      Math.min(next + PAGE_ROWS - 1, to),
    );
    for (const [offset, text] of texts.entries()) yield [next + offset, searchable(text)];
    if (texts.length < PAGE_ROWS) return;
  }
}
