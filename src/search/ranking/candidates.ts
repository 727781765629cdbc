import { renderMessage } from "../../domain/message.ts";
import { MESSAGE_ID_SQL } from "../../store/archive/message-id.ts";
import { selectPassages, sessionAt } from "../../store/archive/passages.ts";
import type { Database } from "../../store/database/database.ts";
import type { Hit } from "../hit.ts";

/** A passage of a message, or a summary, with its text. */
export interface Candidate extends Pick<Hit, "id" | "role" | "isAbandoned"> {
  /** Its session's ref. */
  session: number;
  at: number;
  text: string;
}

/** Reads passages by place. One that another process has just purged is left out. */
export function loadPassages(db: Database, places: number[]): Map<number, Candidate> {
  const rows = selectPassages(
    db,
    "WHERE place IN (SELECT value FROM json_each(?)) ORDER BY place",
    JSON.stringify(places),
  );
  const mask = db.currentMask() ?? String;
  const passages = new Map<number, Candidate>();
  let previous = { place: -1, id: "" };
  for (const row of rows) {
    const { place, id, role, at, isAbandoned } = row;
    // Looking back no further than the previous row keeps this linear when many lie in one huge message.
    previous = { place, id: id ?? lastMessageId(db, previous.place, place) ?? previous.id };
    passages.set(place, {
      id: previous.id,
      role,
      session: sessionAt(place),
      at,
      isAbandoned,
      text: mask(renderMessage(row)),
    });
  }
  return passages;
}

export function loadSummaries(db: Database, refs: number[]): Candidate[] {
  return db.all<Candidate>(
    `SELECT id, session, 'summary' AS role, ended_at AS at, text FROM summaries
     WHERE ref IN (SELECT value FROM json_each(?))`,
    JSON.stringify(refs),
  );
}

function lastMessageId(db: Database, after: number, before: number): string | undefined {
  return db.value<string>(
    `SELECT ${MESSAGE_ID_SQL} FROM passages WHERE place > ? AND place < ? AND key IS NOT NULL ORDER BY place DESC LIMIT 1`,
    after,
    before,
  );
}
