// A session that came from the predecessor has no tool calls, no true times and guessed speakers. It stands in for
// its transcript, and gives way when that is read.
import type { Message } from "../../domain/message.ts";
import type { Archive } from "./archive.ts";
import { keyBetween, storedKey } from "./message-id.ts";

export const INHERITED_TABLES = `
CREATE TABLE inherited_sessions (id TEXT PRIMARY KEY) WITHOUT ROWID;

-- How far each part of the predecessor's data has been read. A mark is committed with what it stands for.
CREATE TABLE takeover_marks (part TEXT PRIMARY KEY, mark TEXT NOT NULL) WITHOUT ROWID;
`;

/** The predecessor's times are when it read a message, cut to the second. */
const SECOND_MS = 1000;

type Said = Pick<Message, "at" | "text" | "subagentId">;

/** Whether a transcript's messages reach back to the first one that the predecessor kept of that session. */
export function reachesBackTo(opening: Said, transcript: Iterable<Said>): boolean {
  for (const { at, text, subagentId } of transcript) {
    if (!subagentId && (at < opening.at + SECOND_MS || text === opening.text)) return true;
  }
  return false;
}

/** The measure of how much of a session a copy holds. The predecessor's other speakers are guessed. */
export function countReplies(messages: Iterable<Pick<Message, "role">>): number {
  let replies = 0;
  for (const { role } of messages) replies += Number(role === "assistant");
  return replies;
}

export class PredecessorSessions {
  constructor(private readonly archive: Archive) {}

  has(sessionId: string): boolean {
    return this.archive.db.get("SELECT 1 FROM inherited_sessions WHERE id = ?", sessionId) !== undefined;
  }

  note(sessionId: string): void {
    this.archive.db.run("INSERT OR IGNORE INTO inherited_sessions VALUES (?)", sessionId);
  }

  /**
   * Deletes the predecessor's copy of a session when its transcript covers all of it. The copy stays if the transcript
   * only continues it or holds only its start. In the second case its texts are returned, so that they are not added
   * twice. Call it before adding the messages; `isAll` says that no more follow.
   */
  giveWayTo(messages: Message[], isAll: boolean): Set<string> {
    const { archive } = this;
    for (const id of new Set(messages.map(({ sessionId }) => sessionId))) {
      if (!archive.db.run("DELETE FROM inherited_sessions WHERE id = ?", id).changes) continue;
      const [opening] = archive.messages(id);
      const own = messages.filter(({ sessionId }) => sessionId === id);
      if (!opening || !reachesBackTo(opening, own)) continue;
      if (isAll && countReplies(own) < countReplies(archive.messages(id))) return this.listTexts(id);
      archive.deleteSession(id);
    }
    return new Set();
  }

  listTexts(sessionId: string): Set<string> {
    return new Set(Array.from(this.archive.messages(sessionId), ({ text }) => text));
  }

  /** Where the message with a key is, if it is still there. */
  findMessage(key: string): { place: number; at: number } | undefined {
    const sql = `SELECT place, at FROM passages WHERE ${keyBetween("?1", "?1")}`;
    return this.archive.db.get(sql, storedKey(key));
  }

  mark(part: string): string | undefined {
    return this.archive.db.value<string>("SELECT mark FROM takeover_marks WHERE part = ?", part);
  }

  setMark(part: string, mark: string): void {
    this.archive.db.run("REPLACE INTO takeover_marks VALUES (?, ?)", part, mark);
  }
}
