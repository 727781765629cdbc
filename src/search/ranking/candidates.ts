import type { Role } from "../../domain/message.ts";
import { MESSAGE_ID_SQL } from "../../store/archive/message-id.ts";
import { ROLES, SESSION_SPAN } from "../../store/archive/passages.ts";
import type { Database } from "../../store/database/database.ts";
import type { Hit } from "../hit.ts";

/** A passage of a message, or a summary, with its text. */
export interface Candidate extends Pick<Hit, "id" | "sessionId" | "role"> {
  /** Its session's ref. */
  session: number;
  at: number;
  text: string;
}

/** Reads passages by place. One that another process has just purged is left out. */
export function passagesAt(db: Database, places: number[]): Map<number, Candidate> {
  const rows = db.all<Omit<Candidate, "id" | "role"> & { place: number; id: string | null; role: number }>(
    `SELECT place, ${MESSAGE_ID_SQL} AS id, sessions.id AS sessionId, ref AS session, role, at, text
     FROM passages JOIN sessions ON ref = place / ${SESSION_SPAN}
     WHERE place IN (SELECT value FROM json_each(?)) ORDER BY place`,
    JSON.stringify(places),
  );
  const passages = new Map<number, Candidate>();
  let previous = { place: -1, id: "" };
  for (const { place, id, role, sessionId, session, at, text } of rows) {
    // Looking back no further than the previous row keeps this linear when many lie in one huge message.
    previous = { place, id: id ?? lastMessageId(db, previous.place, place) ?? previous.id };
    passages.set(place, { id: previous.id, role: ROLES[role] as Role, sessionId, session, at, text });
  }
  return passages;
}

export function summariesAt(db: Database, refs: number[]): Candidate[] {
  return db.all<Candidate>(
    `SELECT summaries.id, sessions.id AS sessionId, session, 'summary' AS role, summaries.ended_at AS at, text
     FROM summaries JOIN sessions ON sessions.ref = session WHERE summaries.ref IN (SELECT value FROM json_each(?))`,
    JSON.stringify(refs),
  );
}

function lastMessageId(db: Database, after: number, before: number): string | undefined {
  return db.column<string>(
    `SELECT ${MESSAGE_ID_SQL} FROM passages WHERE place > ? AND place < ? AND key IS NOT NULL ORDER BY place DESC LIMIT 1`,
    after,
    before,
  )[0];
}
