import type { Period } from "../../lib/clock.ts";
import type { Sidecar } from "./sidecar.ts";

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
    for (const table of ["events", "error_log"]) {
      db.run(`DELETE FROM ${table} WHERE ?1 IS NULL OR session_id = ?1`, sessionId);
    }
    // A running session's hooks will note it again.
    db.run("DELETE FROM sessions WHERE ?1 IS NULL OR id = ?1", sessionId);
    db.run("DELETE FROM marks WHERE ?1 IS NULL OR session_id = ?1", sessionId);
  });
}

/** Deletes a session's events that lie in a period or have one of `keys`. Returns their keys. */
export function deleteEvents({ db }: Sidecar, sessionId: string, { from, to }: Period, keys: string[] = []): string[] {
  return db.column(
    `DELETE FROM events WHERE session_id = ? AND (happened_at BETWEEN ? AND ? OR key IN (SELECT value FROM json_each(?)))
     RETURNING key`,
    ...[sessionId, from, to, JSON.stringify(keys)],
  );
}
