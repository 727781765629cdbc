import { DAY_MS } from "../../lib/clock.ts";
import type { Database } from "../database/database.ts";
import { isoTime, sqlTime } from "./schema.ts";

export const ERROR_LOG_DAYS = 30;
export const MAX_ERROR_LENGTH = 1000;

/** An origin that starts with this marks a notice, which is not counted as an error. */
export const NOTICE_ORIGIN = "maintenance:";

export interface LoggedError {
  at: string;
  origin: string;
  sessionId?: string;
  message: string;
}

const RECENT_ERRORS = `FROM error_log WHERE created_at >= ? AND hook NOT LIKE '${NOTICE_ORIGIN}%'`;

export class ErrorLog {
  constructor(private readonly db: Database) {}

  add(origin: string, message: string, sessionId?: string): void {
    this.db.run(
      "INSERT INTO error_log (hook, error, session_id, created_at) VALUES (?, ?, ?, ?)",
      origin,
      message,
      sessionId,
      sqlTime(Date.now()),
    );
  }

  count(): number {
    return this.db.value<number>(`SELECT count(*) ${RECENT_ERRORS}`, cutoff()) ?? 0;
  }

  latest(limit: number): LoggedError[] {
    const rows = this.db.all<LoggedError>(
      `SELECT created_at AS at, hook AS origin, session_id AS sessionId, error AS message ${RECENT_ERRORS}
       ORDER BY id DESC LIMIT ?`,
      cutoff(),
      limit,
    );
    return rows.map((row) => ({ ...row, at: isoTime(row.at), sessionId: row.sessionId ?? undefined }));
  }
}

function cutoff(): string {
  return sqlTime(Date.now() - ERROR_LOG_DAYS * DAY_MS);
}
