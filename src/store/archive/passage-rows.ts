import type { Database } from "../database/database.ts";
import { MESSAGE_ID_SQL } from "./message-id.ts";

export interface PassageRow {
  place: number;
  /** Null where the passage continues a message. */
  id: string | null;
  at: number;
  role: number;
  subagentId: string | null;
  text: string;
}

const PAGE_ROWS = 256;

/** The passages from one place to another, in order, read a page at a time. The caller joins and masks them. */
export function* passagesBetween(
  db: Database,
  from: number,
  to: number,
  firstPageRows = PAGE_ROWS,
): Generator<PassageRow> {
  for (let next = from, limit = firstPageRows; ; limit = PAGE_ROWS) {
    const rows = db.unmasked(() =>
      db.all<PassageRow>(
        `SELECT place, ${MESSAGE_ID_SQL} AS id, at, role, agent_id AS subagentId, text
       FROM passages WHERE place BETWEEN ? AND ? ORDER BY place LIMIT ${limit}`,
        next,
        to,
      ),
    );
    yield* rows;
    const last = rows[limit - 1];
    if (!last) return;
    next = last.place + 1;
  }
}
