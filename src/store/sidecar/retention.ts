// What leaves the sidecar: rows that have grown old, and sessions that the user purges.
import { DAY_MS, type Deadline, NO_DEADLINE, type Period } from "../../lib/clock.ts";
import { pluralize } from "../../lib/text.ts";
import type { Database } from "../database/database.ts";
import { ERROR_LOG_DAYS, ErrorLog, NOTICE_ORIGIN } from "./error-log.ts";
import { sqlTime } from "./schema.ts";
import type { Sidecar } from "./sidecar.ts";

const PROCESSED_DAYS = 7;
const UNPROCESSED_DAYS = 30;
const MAX_UNPROCESSED = 10_000;
const MAX_ERRORS = 10_000;
const SESSION_DAYS = 30;
/** For a session that was killed. When a session ends normally, its prompts are deleted at once. */
const PROMPT_DAYS = 1;
/** An import's events all expire together, and deleting them in one statement would take seconds. */
const BATCH_SIZE = 5000;

/** Removes what has expired from the sidecar. Dropping an event that was never promoted is logged. */
export function prune(db: Database, expired: Deadline = NO_DEADLINE): void {
  const daysAgo = (days: number): number => Date.now() - days * DAY_MS;
  const oldest = `SELECT event_id FROM events WHERE processed_at < ? LIMIT ${BATCH_SIZE}`;
  const deleteSome = (): number =>
    db.run(`DELETE FROM events WHERE event_id IN (${oldest})`, sqlTime(daysAgo(PROCESSED_DAYS))).changes;
  while (deleteSome() === BATCH_SIZE && !expired());

  db.transaction(() => {
    db.run("DELETE FROM error_log WHERE created_at < ?", sqlTime(daysAgo(ERROR_LOG_DAYS)));
    db.run("DELETE FROM error_log WHERE id <= (SELECT max(id) FROM error_log) - ?", MAX_ERRORS);
    db.run("DELETE FROM prompts WHERE at < ?", daysAgo(PROMPT_DAYS));
    const stale = "SELECT id FROM sessions WHERE seen_at < ?";
    db.run(`DELETE FROM marks WHERE session_id IN (${stale})`, daysAgo(SESSION_DAYS));
    db.run(`DELETE FROM sessions WHERE id IN (${stale})`, daysAgo(SESSION_DAYS));

    // Rows without a key are the predecessor's, and wait until they are taken over. Left to itself,
    // SQLite would use the index of keys, and read every event.
    const expired = db.run(
      "DELETE FROM events INDEXED BY events_waiting WHERE processed_at IS NULL AND key IS NOT NULL AND created_at < ?",
      sqlTime(daysAgo(UNPROCESSED_DAYS)),
    );
    const surplus = db.run(
      `DELETE FROM events WHERE event_id IN (SELECT event_id FROM events INDEXED BY events_waiting
       WHERE processed_at IS NULL AND key IS NOT NULL ORDER BY priority = 1 DESC, created_at DESC, event_id DESC LIMIT -1 OFFSET ${MAX_UNPROCESSED})`,
    );
    const dropped = expired.changes + surplus.changes;
    if (dropped === 0) return;
    const why = `${expired.changes} older than ${UNPROCESSED_DAYS} days, ${surplus.changes} beyond ${pluralize(MAX_UNPROCESSED, "row")}`;
    new ErrorLog(db).add(`${NOTICE_ORIGIN}prune`, `Dropped ${pluralize(dropped, "unprocessed event")}: ${why}.`);
  });
}

/** Every session that the sidecar knows of. */
export function sessionsInSidecar({ db }: Sidecar): string[] {
  return db.column("SELECT session_id FROM events UNION SELECT id FROM sessions");
}

/** The keys of a session's events, or of all. */
export function eventKeys({ db }: Sidecar, sessionId?: string): string[] {
  return db.column("SELECT key FROM events WHERE key IS NOT NULL AND session_id = coalesce(?, session_id)", sessionId);
}

/** Erases one session from the sidecar, or everything. */
export function purgeSidecar({ db }: Sidecar, sessionId?: string): void {
  db.transaction(() => {
    for (const table of ["events", "error_log", "prompts"]) {
      db.run(`DELETE FROM ${table} WHERE ?1 IS NULL OR session_id = ?1`, sessionId);
    }
    // A running session's hooks will note it again.
    db.run("DELETE FROM sessions WHERE ?1 IS NULL OR id = ?1", sessionId);
    db.run("DELETE FROM marks WHERE ?1 IS NULL OR session_id = ?1", sessionId);
  });
}

/** Deletes a session's events that lie in a period or have one of `keys`. Returns their keys. */
export function deleteEvents({ db }: Sidecar, sessionId: string, { from, to }: Period, keys: string[] = []): string[] {
  db.run("DELETE FROM prompts WHERE session_id = ? AND at BETWEEN ? AND ?", sessionId, from, to);
  return db.column(
    `DELETE FROM events WHERE session_id = ? AND (happened_at BETWEEN ? AND ? OR key IN (SELECT value FROM json_each(?)))
     RETURNING key`,
    ...[sessionId, from, to, JSON.stringify(keys)],
  );
}

/** Deletes the prompts and events from before a time. */
export function deleteEventsBefore({ db }: Sidecar, before: number): void {
  db.run("DELETE FROM prompts WHERE at < ?", before);
  db.run("DELETE FROM events WHERE coalesce(happened_at, unixepoch(created_at) * 1000) < ?", before);
}
