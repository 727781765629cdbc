import { searchable } from "../../lib/language/search-terms.ts";
import type { Redact } from "../../lib/privacy/redact.ts";
import type { Archive, ArchivedMessage } from "./archive.ts";

export const LOCAL = "local";
/** The predecessor's summaries form trees of their own, beside ours and over the same messages. */
export const PREDECESSOR = "predecessor";

export interface Summary {
  /** `sum_…`. It comes from where the summary starts, so it stays as the summary grows. */
  id: string;
  /** The session's ref. */
  session: number;
  /** `compaction` is the client's own summary. It is outside the tree, and its sources are the leaves that it covers. */
  kind: "leaf" | "condensed" | "compaction";
  /** 0 for a leaf. */
  depth: number;
  /** `local`, `client`, `predecessor`, or `provider/model`. */
  author: string;
  /** The places of its first and last message. It covers every message between them. */
  first: number;
  last: number;
  messages: number;
  startedAt: number;
  endedAt: number;
  text: string;
}

const SELECT = `SELECT id, session, kind, depth, author, first_place AS first, last_place AS last, messages,
  started_at AS startedAt, ended_at AS endedAt, text FROM summaries`;
const IN_TREE = `kind != 'compaction' AND author != '${PREDECESSOR}'`;

/** The summaries of an archive. */
export class SummaryStore {
  constructor(private readonly archive: Archive) {}

  /** Adds a summary, or replaces the shorter one that started at the same place. */
  save(summary: Summary): void {
    const { id, session, kind, depth, author, first, last, messages, startedAt, endedAt, text } = summary;
    const { db } = this.archive;
    const values = [author, last, messages, startedAt, endedAt, text];
    // A statement that might roll itself back opens a savepoint, at which FTS5 writes a segment. Hence OR FAIL.
    let ref = db.value<number>("SELECT ref FROM summaries WHERE id = ?", id);
    if (ref === undefined) {
      ref = db.run(
        `INSERT OR FAIL INTO summaries (author, last_place, messages, started_at, ended_at, text, id, session, kind, depth, first_place)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
        ...[...values, id, session, kind, depth, first],
      ).lastInsertRowid;
    } else {
      db.run(
        `UPDATE OR FAIL summaries SET author = ?, last_place = ?, messages = ?, started_at = ?, ended_at = ?, text = ?,
         declined = 0 WHERE ref = ?`,
        ...[...values, ref],
      );
    }
    // The client's summary is in the index already, as a message.
    if (kind === "compaction") return;
    db.run("REPLACE INTO summary_index (rowid, text) VALUES (CAST(? AS INTEGER), ?)", ref, searchable(text));
  }

  /** Returns how many summaries changed. */
  redactAll(redact: Redact): number {
    const { db } = this.archive;
    return db.transaction(() => {
      const changed = db.all<Summary>(SELECT).filter(({ text }) => redact(text) !== text);
      for (const summary of changed) this.save({ ...summary, text: redact(summary.text) });
      return changed.length;
    });
  }

  /** Replaces a summary's text, unless it has grown or been purged since it was read. */
  reword(summary: Summary, author: string, text: string): boolean {
    return this.archive.db.transaction(() => {
      const isCurrent = this.withPrefix(summary.id)[0]?.last === summary.last;
      if (isCurrent) this.save({ ...summary, author, text });
      return isCurrent;
    });
  }

  /** Records that a model's answer was useless, so that background runs do not pay for it again. */
  decline({ id, last }: Summary): void {
    this.archive.db.run("UPDATE summaries SET declined = 1 WHERE id = ? AND last_place = ?", id, last);
  }

  /** At most two, which is enough to tell that a prefix is ambiguous. */
  withPrefix(prefix: string): Summary[] {
    return this.archive.db.all(`${SELECT} WHERE id >= ?1 AND id < ?1 || 'g' LIMIT 2`, prefix);
  }

  /** The summary that covers a whole session. */
  root(session: number): Summary | undefined {
    return this.archive.db.get(`${SELECT} WHERE session = ? AND ${IN_TREE} ORDER BY depth DESC LIMIT 1`, session);
  }

  /** The last summary at a depth of the tree that starts at or before a place. */
  latest(session: number, depth: number, place = Number.MAX_SAFE_INTEGER): Summary | undefined {
    return this.archive.db.get(
      `${SELECT} WHERE session = ? AND depth = ? AND first_place <= ? AND ${IN_TREE} ORDER BY first_place DESC LIMIT 1`,
      ...[session, depth, place],
    );
  }

  /** The summaries at a depth of the tree that start within some places, in order. */
  level(session: number, depth: number, from: number, to = Number.MAX_SAFE_INTEGER): Summary[] {
    return this.archive.db.all(
      `${SELECT} WHERE session = ? AND depth = ? AND first_place BETWEEN ? AND ? AND ${IN_TREE} ORDER BY first_place`,
      ...[session, depth, from, to],
    );
  }

  /** What a summary stands for, in order. */
  *sources(summary: Summary, sessionId: string): Generator<Summary | ArchivedMessage> {
    const { session, depth, author, first, last } = summary;
    if (depth > 0 && author === PREDECESSOR) return yield* this.inheritedBelow(summary);
    if (depth > 0) return yield* this.level(session, depth - 1, first, last);
    for (const message of this.archive.messages(sessionId, first - 1)) {
      if (message.place > last) return;
      yield message;
    }
  }

  count(session: number): number {
    return this.archive.db.value<number>("SELECT count(*) FROM summaries WHERE session = ?", session) ?? 0;
  }

  /** The summaries at a depth that cover a place, the client's included. */
  over(session: number, depth: number, place: number): Summary[] {
    return this.archive.db.all(
      `${SELECT} WHERE session = ? AND depth = ? AND ? BETWEEN first_place AND last_place ORDER BY kind DESC`,
      ...[session, depth, place],
    );
  }

  /** The place of the client's latest summary in a session. */
  lastCompaction(session: number): number | undefined {
    const sql = "SELECT max(last_place) FROM summaries WHERE session = ? AND depth = 1 AND kind = 'compaction'";
    return this.archive.db.value<number>(sql, session);
  }

  /** The summaries of a session that no model has written, the lowest first. */
  local(session: number, withDeclined: boolean): Summary[] {
    return this.archive.db.all(
      `${SELECT} WHERE session = ? AND author = ? AND declined <= ? ORDER BY depth, first_place`,
      ...[session, LOCAL, Number(withDeclined)],
    );
  }

  /** The summaries of a session that a model or the predecessor has written. */
  listAuthored(session: number): Summary[] {
    return this.archive.db.all(`${SELECT} WHERE session = ? AND author != ? AND kind != 'compaction'`, session, LOCAL);
  }

  /** The predecessor condensed summaries of any depth, so the sources are the highest ones within the span. */
  private *inheritedBelow({ session, depth, first, last }: Summary): Generator<Summary> {
    const within = this.archive.db.all<Summary>(
      `${SELECT} WHERE session = ? AND author = ? AND depth < ? AND first_place BETWEEN ? AND ?
       ORDER BY first_place, depth DESC`,
      ...[session, PREDECESSOR, depth, first, last],
    );
    let coveredTo = -1;
    for (const summary of within) {
      if (summary.first > coveredTo) yield summary;
      coveredTo = Math.max(coveredTo, summary.last);
    }
  }
}
