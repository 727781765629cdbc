import { firstPlace, lastPlace, SESSION_SPAN, sessionAt } from "../../store/archive/passages.ts";
import type { Database, SqlValue } from "../../store/database/database.ts";
import type { ArchiveFilter } from "../hit.ts";

export interface SessionSize {
  startedAt: number;
  endedAt: number;
  passages: number;
  characters: number;
}

// Every statement here takes the filter as ?1 to ?3.
const ADMITTED = "id >= ?1 AND id < ?1 || char(0x10ffff) AND ended_at >= ?2 AND started_at <= ?3";
const PASSAGE_ADMITTED = `
  rowid / ${SESSION_SPAN} IN (SELECT ref FROM sessions WHERE ${ADMITTED}) AND (
    rowid / ${SESSION_SPAN} IN (SELECT ref FROM sessions WHERE started_at >= ?2 AND ended_at <= ?3)
    OR (SELECT at FROM passages WHERE place = passage_index.rowid) BETWEEN ?2 AND ?3)`;
const SUMMARY_ADMITTED = `
  EXISTS (SELECT 1 FROM summaries WHERE ref = summary_index.rowid AND ended_at >= ?2 AND started_at <= ?3
    AND session IN (SELECT ref FROM sessions WHERE id >= ?1 AND id < ?1 || char(0x10ffff)))`;

const lastUsed = new WeakMap<Database, { key: string; collection: Collection }>();

/** The part of the archive that a filter admits: its size, and which of its rows match an FTS5 expression. */
export class Collection {
  /** By ref. */
  readonly sessions = new Map<number, SessionSize>();
  readonly passages: number = 0;
  readonly characters: number = 0;
  private readonly places: [first: number, last: number] = [Infinity, 0];
  private readonly bounds: SqlValue[];
  private readonly filtered: boolean;

  /** Cached until something is written, since with thousands of sessions building it takes a fifth of a search. */
  static of(db: Database, filter: ArchiveFilter): Collection {
    const writes = db.get("SELECT data_version, total_changes() FROM pragma_data_version");
    const key = JSON.stringify([writes, filter.sessionId, filter.since, filter.until]);
    let last = lastUsed.get(db);
    if (last?.key !== key) {
      last = { key, collection: new Collection(db, filter) };
      lastUsed.set(db, last);
    }
    return last.collection;
  }

  private constructor(
    private readonly db: Database,
    { sessionId, since, until }: ArchiveFilter,
  ) {
    this.bounds = [sessionId ?? "", since ?? -Infinity, until ?? Infinity];
    this.filtered = (sessionId ?? since ?? until) !== undefined;
    const rows = this.list<[number, number, number, number, number]>(
      `SELECT json_group_array(json_array(ref, started_at, ended_at, passages, characters)) FROM sessions
       WHERE ${ADMITTED}`,
    );
    for (const [ref, startedAt, endedAt, passages, characters] of rows) {
      this.sessions.set(ref, { startedAt, endedAt, passages, characters });
      this.passages += passages;
      this.characters += characters;
      this.places = [Math.min(this.places[0], firstPlace(ref)), Math.max(this.places[1], lastPlace(ref))];
    }
  }

  /** The places of up to `limit` matching passages, the last archived first. */
  passagesMatching(expression: string, limit: number): number[] {
    if (this.passages === 0) return [];
    return this.list(
      `SELECT json_group_array(rowid) FROM (
         SELECT rowid FROM passage_index WHERE passage_index MATCH ?4
         AND rowid BETWEEN CAST(?6 AS INTEGER) AND CAST(?7 AS INTEGER) ${this.filtered ? `AND ${PASSAGE_ADMITTED}` : ""}
         ORDER BY rowid DESC LIMIT ?5)`,
      expression,
      limit,
      ...this.places,
    );
  }

  /** The refs of up to `limit` matching summaries, the last written first. */
  summariesMatching(expression: string, limit: number): number[] {
    return this.list(
      `SELECT json_group_array(rowid) FROM (
         SELECT rowid FROM summary_index WHERE summary_index MATCH ?4 ${this.filtered ? `AND ${SUMMARY_ADMITTED}` : ""}
         ORDER BY rowid DESC LIMIT ?5)`,
      expression,
      limit,
    );
  }

  /** How many passages lie at `place` or after it. */
  passagesFrom(place: number): number {
    const session = sessionAt(place);
    let count = firstPlace(session) - place;
    this.sessions.forEach(({ passages }, ref) => {
      if (ref >= session) count += passages;
    });
    return count;
  }

  // One JSON array crosses into JavaScript several times faster than as many rows.
  private list<Item>(sql: string, ...values: SqlValue[]): Item[] {
    return JSON.parse(this.db.value<string>(sql, ...this.bounds, ...values) ?? "[]");
  }
}
