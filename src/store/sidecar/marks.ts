import type { Database } from "../database/database.ts";

/** Named sets of ids that belong to one session. They live here because its hooks may be separate processes. */
export class Marks {
  constructor(private readonly db: Database) {}

  add(sessionId: string, kind: string, values: string[]): void {
    if (values.length === 0) return;
    this.db.run(
      "INSERT OR IGNORE INTO marks SELECT ?, ?, value FROM json_each(?)",
      sessionId,
      kind,
      JSON.stringify(values),
    );
  }

  has(sessionId: string, kind: string, value: string): boolean {
    const sql = "SELECT 1 FROM marks WHERE session_id = ? AND kind = ? AND value = ?";
    return this.db.get(sql, sessionId, kind, value) !== undefined;
  }

  all(sessionId: string, kind: string): string[] {
    return this.db.column("SELECT value FROM marks WHERE session_id = ? AND kind = ?", sessionId, kind);
  }

  /** Removes a set and returns it. An empty one takes no write lock. */
  take(sessionId: string, kind: string): string[] {
    if (this.all(sessionId, kind).length === 0) return [];
    return this.db.column("DELETE FROM marks WHERE session_id = ? AND kind = ? RETURNING value", sessionId, kind);
  }

  clear(sessionId: string, kind: string): void {
    this.db.run("DELETE FROM marks WHERE session_id = ? AND kind = ?", sessionId, kind);
  }
}
