import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Message, mapLabels, type SessionLabels } from "../../domain/message.ts";
import { fingerprint } from "../../lib/text.ts";
import type { Database } from "../database/database.ts";
import { keyBetween, keysWithPrefix, MESSAGE_ID_SQL, storedKey } from "./message-id.ts";
import { indexSession, rewritePassage, unindexSession } from "./passage-index.ts";
import { firstPlace, lastPlace, ROLES, readPassages, sessionAt, splitPassages } from "./passages.ts";
import { SummaryStore } from "./summaries.ts";

export interface ArchivedMessage extends Omit<Message, "key" | "agent"> {
  /** `msg_…` */
  id: string;
  /** Its row id, which orders the messages of a session. */
  place: number;
}

export interface SessionDetails extends SessionLabels {
  id: string;
  agent?: string;
  worktree?: string;
  headless?: boolean;
  /** Of the transcript that it was first read from. */
  location?: string;
}

export interface ArchivedSession extends SessionDetails {
  /** Its row id. */
  ref: number;
  agent: string;
  startedAt: number;
  endedAt: number;
  messages: number;
}

/** Consecutive messages of a session: their first and last place, and the period in which they were said. */
export type Stretch = Record<"first" | "last" | "from" | "to", number>;

const INSERT_PASSAGE = `INSERT INTO passages (place, key, stamp, agent_id, action, abandoned, interrupts, text)
  VALUES (?, ?, ? << 4 | (? << 3) | ?, ?, ?, ?, ?, ?)`;
const IS_KNOWN = `SELECT 1 FROM passages WHERE ${keyBetween("?1", "?1")} UNION ALL SELECT 1 FROM deleted_keys WHERE key = ?1`;

/** Every message of a project, in order and once. */
export class Archive {
  /**
   * Sessions that may have passages to index. The database records how far each is indexed, so a rollback does no harm.
   */
  private readonly grown = new Set<number>();
  /** Where the next passage goes. It holds for one transaction only, since another process may add to the session. */
  private end?: { sessionId: string; place: number; transactions: number };

  /** `db` is for the other stores in this folder. */
  constructor(readonly db: Database) {}

  get summaries(): SummaryStore {
    return new SummaryStore(this);
  }

  /** Stores a redacted message, unless it is there already or was purged. Call `index` before the transaction ends. */
  add(message: Message | Omit<ArchivedMessage, "place">): boolean {
    let key = "key" in message ? storedKey(message.key) : keysWithPrefix(message.id)?.[0];
    if (key === undefined || this.db.get(IS_KNOWN, key)) return false;
    const { at, statesNothing, role, subagentId, isAbandoned } = message;
    const stamp = [at, statesNothing ? 1 : 0, ROLES.indexOf(role)];
    const flags = [isAbandoned, message.isInterruption].map((flag) => (flag ? 1 : null));
    const end = this.findEnd(message.sessionId);
    let { action } = message;
    for (const text of splitPassages(message.text)) {
      this.db.run(INSERT_PASSAGE, end.place++, key, ...stamp, subagentId, action, ...flags, text);
      key = undefined;
      action = undefined;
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

  noteSession({ id, agent, worktree, headless, location, branch, title, customTitle }: SessionDetails): void {
    this.db.run(
      `UPDATE sessions SET agent = coalesce(?, agent), worktree = coalesce(?, worktree), headless = coalesce(?, headless),
       location = coalesce(location, ?), branch = coalesce(?, branch), title = coalesce(?, title),
       custom_title = coalesce(?, custom_title) WHERE ref = ?`,
      ...[agent, worktree, headless === undefined ? null : Number(headless), location],
      ...[branch, title, customTitle, this.ensureRef(id)],
    );
  }

  /** Records that a session met some errors, given by their hashes, at or just after its latest message or a given place. */
  noteErrors(sessionId: string, hashes: string[], given?: number): void {
    if (this.findRef(sessionId) === undefined) return;
    const place = given ?? this.findEnd(sessionId).place - 1;
    for (const hash of hashes)
      this.db.run("REPLACE INTO error_sightings VALUES (?, ?, ?)", sessionAt(place), hash, place);
  }

  listErrors(session: number): { hash: string; place: number }[] {
    return this.db.all("SELECT hash, place FROM error_sightings WHERE session = ?", session);
  }

  /** Where other sessions last met any of some errors, the latest session first. */
  findErrors(
    hashes: string[],
    exceptSessionId: string,
    limit: number,
  ): { hash: string; sessionId: string; place: number }[] {
    return this.db.all(
      `SELECT hash, id AS sessionId, max(place) AS place FROM error_sightings JOIN sessions ON ref = session
       WHERE hash IN (SELECT value FROM json_each(?)) AND id != ? GROUP BY session ORDER BY ended_at DESC LIMIT ?`,
      ...[JSON.stringify(hashes), exceptSessionId, limit],
    );
  }

  counts(): { sessions: number; messages: number; summaries: number } {
    const [counts] = this.db.all<ReturnType<Archive["counts"]>>(
      `SELECT count(*) AS sessions, total(messages) AS messages, (SELECT count(*) FROM summaries) AS summaries
       FROM sessions WHERE messages > 0`,
    );
    return { sessions: 0, messages: 0, summaries: 0, ...counts };
  }

  countBefore(time: number): number {
    return this.db.value<number>("SELECT count(*) FROM passages WHERE key IS NOT NULL AND at < ?", time) ?? 0;
  }

  /** The sessions with messages whose id starts with `prefix`, the last active first. */
  sessions(prefix = ""): ArchivedSession[] {
    const rows = this.db.all<ArchivedSession>(
      `SELECT ref, id, agent, worktree, headless, started_at AS startedAt, ended_at AS endedAt, messages,
         branch, title, custom_title AS customTitle FROM sessions
       WHERE id >= ?1 AND id < ?1 || char(0x10ffff) AND messages > 0 ORDER BY ended_at DESC, ref DESC`,
      prefix,
    );
    return rows.map(({ branch, title, customTitle, ...row }) => ({
      ...row,
      ...mapLabels({ branch, title, customTitle }, this.db.currentMask() ?? String),
      worktree: row.worktree ?? undefined,
      headless: Boolean(row.headless),
    }));
  }

  session(id: string): ArchivedSession | undefined {
    return this.sessions(id).find((session) => session.id === id);
  }

  findSessionId(ref: number): string | undefined {
    return this.db.value<string>("SELECT id FROM sessions WHERE ref = ?", ref);
  }

  /** A session's messages in order, read as they are needed; with `after`, those past that place. */
  *messages(sessionId: string, after = -1): Generator<ArchivedMessage> {
    const session = this.findRef(sessionId);
    if (session === undefined) return;
    let message: ArchivedMessage | undefined;
    for (const { id, ...passage } of readPassages(this.db, Math.max(firstPlace(session), after + 1))) {
      if (id !== null) {
        if (message) yield this.masked(message);
        message = { id, sessionId, ...passage };
      } else if (message) message.text += passage.text;
    }
    if (message) yield this.masked(message);
  }

  /** At most two, which is enough to tell that a prefix is ambiguous. */
  messagesWithPrefix(prefix: string): ArchivedMessage[] {
    const keys = keysWithPrefix(prefix);
    if (!keys) return [];
    const sql = `SELECT place FROM passages WHERE ${keyBetween("?1", "?2")} LIMIT 2`;
    return this.db.column<number>(sql, ...keys).flatMap((place) => {
      const [message] = this.messages(this.findSessionId(sessionAt(place)) ?? "", place - 1);
      return message ?? [];
    });
  }

  /** The place of the message with a key, if it is stored. */
  findPlace(key: string): number | undefined {
    return this.db.value<number>(`SELECT place FROM passages WHERE ${keyBetween("?1", "?1")}`, storedKey(key));
  }

  /** The end of what the assistant said last in a session; "" when it has said nothing. */
  lastRemark(sessionId: string): string {
    const session = this.findRef(sessionId);
    if (session === undefined) return "";
    const sql = "SELECT text FROM passages WHERE place BETWEEN ? AND ? AND role = ? ORDER BY place DESC LIMIT 1";
    return this.db.value<string>(sql, firstPlace(session), lastPlace(session), ROLES.indexOf("assistant")) ?? "";
  }

  /** The message keeps its number of passages, because the places of those after it must not move. */
  replaceText(message: ArchivedMessage, text: string): void {
    const pieces = [...splitPassages(text)];
    for (let place = message.place, isLast = false; !isLast; place++) {
      isLast = !this.db.get("SELECT 1 FROM passages WHERE place = ? AND key IS NULL", place + 1);
      const piece = isLast ? pieces.join("") : (pieces.shift() ?? "");
      rewritePassage(this.db, place, piece, place === message.place ? message.action : undefined);
    }
    const growth = text.length - message.text.length;
    this.db.run("UPDATE sessions SET characters = characters + ? WHERE ref = ?", growth, sessionAt(message.place));
  }

  /** Marks a session's messages from one key up to, but not including, another as taken back. Returns their extent. */
  markAbandoned(fromKey: string, toKey: string): Stretch | undefined {
    const [from, to] = [this.findPlace(fromKey), this.findPlace(toKey)];
    if (from === undefined || to === undefined) return undefined;
    // A fork may rewind into the part that is stored with its parent, where that still holds.
    const places = [sessionAt(from) === sessionAt(to) ? from : firstPlace(sessionAt(to)), to - 1] as const;
    if (!this.db.run("UPDATE passages SET abandoned = 1 WHERE place BETWEEN ? AND ?", ...places).changes)
      return undefined;
    // A hook's time differs a little from the transcript's, so the period reaches half way to the messages around it.
    const halfWay = "SELECT avg(at) FROM passages WHERE place IN";
    return this.db.get(
      `SELECT ?1 AS first, ?2 AS last, (${halfWay} (?1 - 1, ?1)) - iif(?1 = ?3, 1000, 0) AS "from",
         (${halfWay} (?2, ?2 + 1)) AS "to"`,
      ...[...places, firstPlace(sessionAt(to))],
    );
  }

  /** Deletes a session with its summaries and its message copy, and leaves tombstones for its messages. Returns their ids. */
  deleteSession(sessionId: string): string[] {
    return this.db.transaction(() => {
      const ids = this.removeSession(sessionId);
      this.addTombstones(ids);
      rmSync(this.copyFile(sessionId), { force: true });
      return ids;
    });
  }

  /** Takes a session out of the database alone, so that its messages can be added again. Returns their ids. */
  removeSession(sessionId: string): string[] {
    const session = this.findRef(sessionId);
    if (session === undefined) return [];
    const passages = "FROM passages WHERE place BETWEEN ? AND ?";
    const places = [firstPlace(session), lastPlace(session)];
    const ids = this.db.column<string>(`SELECT ${MESSAGE_ID_SQL} ${passages} AND key IS NOT NULL`, ...places);
    this.end = undefined;
    unindexSession(this.db, session);
    this.db.run(`DELETE ${passages}`, ...places);
    this.db.run("DELETE FROM summary_index WHERE rowid IN (SELECT ref FROM summaries WHERE session = ?)", session);
    this.db.run("DELETE FROM summaries WHERE session = ?", session);
    this.db.run("DELETE FROM error_sightings WHERE session = ?", session);
    this.db.run("DELETE FROM sessions WHERE ref = ?", session);
    return ids;
  }

  /** Makes sure that the messages with these ids are never added. */
  addTombstones(ids: string[]): void {
    for (const id of ids) this.db.run("INSERT OR IGNORE INTO deleted_keys VALUES (?)", keysWithPrefix(id)?.[0]);
  }

  hasTombstone({ key }: Message): boolean {
    return this.db.get("SELECT 1 FROM deleted_keys WHERE key = ?", storedKey(key)) !== undefined;
  }

  /** Where message-copy.ts keeps its second copy of the messages. */
  get copyFolder(): string {
    return join(dirname(this.db.file), "archive");
  }

  copyFile(sessionId: string): string {
    return join(this.copyFolder, fingerprint(sessionId));
  }

  /** Masks a whole message, since a match may lie across two of its passages. */
  private masked(message: ArchivedMessage): ArchivedMessage {
    const mask = this.db.currentMask();
    return mask ? { ...message, text: mask(message.text) } : message;
  }

  private findRef(sessionId: string): number | undefined {
    return this.db.get<{ ref: number }>("SELECT ref FROM sessions WHERE id = ?", sessionId)?.ref;
  }

  private ensureRef(sessionId: string): number {
    return this.findRef(sessionId) ?? this.db.run("INSERT INTO sessions (id) VALUES (?)", sessionId).lastInsertRowid;
  }

  private findEnd(sessionId: string): { place: number } {
    const { transactions } = this.db;
    if (this.end?.sessionId === sessionId && this.end.transactions === transactions) return this.end;
    const session = this.ensureRef(sessionId);
    const last =
      this.db.value<number>(
        "SELECT place FROM passages WHERE place <= ? ORDER BY place DESC LIMIT 1",
        lastPlace(session),
      ) ?? 0;
    this.end = { sessionId, transactions, place: Math.max(firstPlace(session), last + 1) };
    return this.end;
  }
}
