import type { Message, Role } from "../../domain/message.ts";
import { searchable } from "../../lib/language/search-terms.ts";
import type { Database } from "../database/database.ts";
import { keyBetween, keysWithPrefix, MESSAGE_ID_SQL, storedKey } from "./message-id.ts";
import { indexSession, unindexSession } from "./passage-index.ts";
import { type PassageRow, passagesBetween } from "./passage-rows.ts";
import { firstPlace, lastPlace, passagesOf, ROLES, sessionAt } from "./passages.ts";
import { STAMP_SQL } from "./schema.ts";

export interface ArchivedMessage extends Omit<Message, "key" | "agent"> {
  /** `msg_…` */
  id: string;
  /** Orders the messages of a session, and is what other tables refer to. */
  place: number;
}

export interface ArchivedSession {
  /** What other tables refer to. */
  ref: number;
  id: string;
  worktree?: string;
  headless: boolean;
  startedAt: number;
  endedAt: number;
  messages: number;
}

/** Where a session's next passage goes. It holds for one transaction: a rollback or another process may move it. */
interface SessionEnd {
  sessionId: string;
  place: number;
  transactions: number;
}

const INSERT_PASSAGE = `INSERT INTO passages VALUES (?, ?, ${STAMP_SQL}, ?, ?)`;
const IS_KNOWN = `SELECT 1 FROM passages WHERE ${keyBetween("?1", "?1")} UNION ALL SELECT 1 FROM deleted_keys WHERE key = ?1`;

/** Every message of a project, in order and once. */
export class Archive {
  /** Sessions that may have passages to index. The database knows which, so a rollback does no harm here. */
  private readonly grown = new Set<number>();
  private end?: SessionEnd;

  /** `db` is for the other stores in this folder. */
  constructor(readonly db: Database) {}

  /** Keeps a redacted message, unless its key is known. Call `index` before the transaction ends. */
  add(message: Message): boolean {
    return this.addUnder(storedKey(message.key), message);
  }

  /** Likewise, for a message of which only the stored key is known. */
  addUnder(stored: bigint, message: Omit<Message, "key" | "agent">): boolean {
    if (this.db.get(IS_KNOWN, stored)) return false;
    const end = this.endOf(message.sessionId);
    let key: bigint | null = stored;
    const role = ROLES.indexOf(message.role);
    for (const text of passagesOf(message.text)) {
      this.db.run(
        INSERT_PASSAGE,
        end.place++,
        key,
        message.at,
        Number(message.statesNothing === true),
        role,
        message.subagentId,
        text,
      );
      key = null;
    }
    this.grown.add(sessionAt(end.place));
    return true;
  }

  /** Makes what was added searchable. */
  index(): void {
    // FTS5 writes a segment whenever row ids go down.
    for (const session of [...this.grown].sort((a, b) => a - b)) indexSession(this.db, session);
    this.grown.clear();
  }

  /** Makes a row of `summaries` searchable, in place of any text that it had before. */
  indexSummary(ref: number, text: string): void {
    this.db.run("REPLACE INTO summary_index (rowid, text) VALUES (CAST(? AS INTEGER), ?)", ref, searchable(text));
  }

  noteSession(session: { id: string; worktree?: string; headless?: boolean }): void {
    this.db.run(
      "UPDATE sessions SET worktree = coalesce(?, worktree), headless = coalesce(?, headless) WHERE ref = ?",
      session.worktree,
      session.headless === undefined ? null : Number(session.headless),
      this.sessionRef(session.id),
    );
  }

  counts(): { sessions: number; messages: number; summaries: number } {
    const [counts] = this.db.all<ReturnType<Archive["counts"]>>(
      `SELECT count(*) AS sessions, total(messages) AS messages, (SELECT count(*) FROM summaries) AS summaries
       FROM sessions WHERE messages > 0`,
    );
    return { sessions: 0, messages: 0, summaries: 0, ...counts };
  }

  /** The sessions with messages whose id starts with `prefix`, the last active first. */
  sessions(prefix = ""): ArchivedSession[] {
    type Row = Omit<ArchivedSession, "worktree" | "headless"> & { worktree: string | null; headless: number };
    const rows = this.db.all<Row>(
      `SELECT ref, id, worktree, headless, started_at AS startedAt, ended_at AS endedAt, messages FROM sessions
       WHERE id >= ?1 AND id < ?1 || char(0x10ffff) AND messages > 0 ORDER BY ended_at DESC, ref DESC`,
      prefix,
    );
    return rows.map((row) => ({ ...row, worktree: row.worktree ?? undefined, headless: row.headless === 1 }));
  }

  session(id: string): ArchivedSession | undefined {
    return this.sessions(id).find((session) => session.id === id);
  }

  sessionIdOf(ref: number): string | undefined {
    return this.db.column<string>("SELECT id FROM sessions WHERE ref = ?", ref)[0];
  }

  /** A session's messages in order, read as they are needed; with `after`, those past that message's place. */
  *messages(sessionId: string, after = -1): Generator<ArchivedMessage> {
    const session = this.knownRef(sessionId);
    if (session === undefined) return;
    let message: ArchivedMessage | undefined;
    for (const row of passagesBetween(this.db, Math.max(firstPlace(session), after + 1), lastPlace(session))) {
      if (row.id !== null) {
        if (message) yield this.masked(message);
        message = messageFrom(row, row.id, sessionId);
      } else if (message) message.text += row.text;
    }
    if (message) yield this.masked(message);
  }

  /** At most two, which is enough to tell that a prefix is ambiguous. */
  messagesWithPrefix(prefix: string): ArchivedMessage[] {
    const keys = keysWithPrefix(prefix);
    if (!keys) return [];
    const sql = `SELECT place FROM passages WHERE ${keyBetween("?1", "?2")} LIMIT 2`;
    return this.db.column<number>(sql, ...keys).flatMap((place) => this.messageAt(place) ?? []);
  }

  /** The end of what the assistant said last in a session; "" when it has said nothing. */
  lastRemark(sessionId: string): string {
    const session = this.knownRef(sessionId);
    if (session === undefined) return "";
    const sql = "SELECT text FROM passages WHERE place BETWEEN ? AND ? AND role = ? ORDER BY place DESC LIMIT 1";
    return this.db.column<string>(sql, firstPlace(session), lastPlace(session), ROLES.indexOf("assistant"))[0] ?? "";
  }

  messageAt(place: number): ArchivedMessage | undefined {
    const sessionId = this.sessionIdOf(sessionAt(place));
    if (sessionId === undefined) return undefined;
    let message: ArchivedMessage | undefined;
    for (const row of passagesBetween(this.db, place, lastPlace(sessionAt(place)), 2)) {
      if (row.place === place && row.id !== null) message = messageFrom(row, row.id, sessionId);
      else if (message && row.id === null) message.text += row.text;
      else break;
    }
    return message && this.masked(message);
  }

  /** Masks a whole message, since a match may lie across two of its passages. */
  private masked(message: ArchivedMessage): ArchivedMessage {
    const mask = this.db.currentMask();
    return mask ? { ...message, text: mask(message.text) } : message;
  }

  /** Deletes a session's messages and summaries; `leaveNoTrace` then erases them. Returns their ids, which stay barred. */
  deleteSession(sessionId: string): string[] {
    const session = this.knownRef(sessionId);
    if (session === undefined) return [];
    const summaries = "SELECT ref FROM summaries WHERE session = ?";
    const passages = "FROM passages WHERE place BETWEEN ? AND ?";
    const places = [firstPlace(session), lastPlace(session)];
    this.end = undefined;
    return this.db.transaction(() => {
      const ids = this.db.column<string>(`SELECT ${MESSAGE_ID_SQL} ${passages} AND key IS NOT NULL`, ...places);
      this.bar(ids);
      unindexSession(this.db, session);
      this.db.run(`DELETE ${passages}`, ...places);
      this.db.run(`DELETE FROM summary_index WHERE rowid IN (${summaries})`, session);
      this.db.run("DELETE FROM summaries WHERE session = ?", session);
      this.db.run("DELETE FROM sessions WHERE ref = ?", session);
      return ids;
    });
  }

  /** Makes sure that the messages with these ids are never added. */
  bar(ids: string[]): void {
    for (const id of ids) this.db.run("INSERT OR IGNORE INTO deleted_keys VALUES (?)", keysWithPrefix(id)?.[0]);
  }

  isBarred({ key }: Message): boolean {
    return this.db.get("SELECT 1 FROM deleted_keys WHERE key = ?", storedKey(key)) !== undefined;
  }

  private knownRef(sessionId: string): number | undefined {
    return this.db.get<{ ref: number }>("SELECT ref FROM sessions WHERE id = ?", sessionId)?.ref;
  }

  private sessionRef(sessionId: string): number {
    return this.knownRef(sessionId) ?? this.db.run("INSERT INTO sessions (id) VALUES (?)", sessionId).lastInsertRowid;
  }

  private endOf(sessionId: string): SessionEnd {
    const { transactions } = this.db;
    if (this.end?.sessionId === sessionId && this.end.transactions === transactions) return this.end;
    const session = this.sessionRef(sessionId);
    const [last = 0] = this.db.column<number>(
      "SELECT place FROM passages WHERE place <= ? ORDER BY place DESC LIMIT 1",
      lastPlace(session),
    );
    this.end = { sessionId, transactions, place: Math.max(firstPlace(session), last + 1) };
    return this.end;
  }
}

function messageFrom(row: PassageRow, id: string, sessionId: string): ArchivedMessage {
  const { place, at, text } = row;
  return { id, place, sessionId, subagentId: row.subagentId ?? undefined, at, role: ROLES[row.role] as Role, text };
}
