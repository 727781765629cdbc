import type { MemoryStore } from "./memory-store.ts";

/** Every session that has left something in the memory tables. */
export function sessionsInMemories({ db }: MemoryStore): string[] {
  return db.column("SELECT session_id FROM sources UNION SELECT id FROM touching_sessions");
}

/** Erases what a session contributed, and returns the memories that must be settled again. */
export function purgeSources({ db }: MemoryStore, sessionId: string): number[] {
  const [session] = db.column<number>("DELETE FROM touching_sessions WHERE id = ? RETURNING session", sessionId);
  const touched = db.column<number>(
    "SELECT DISTINCT memory FROM touches CROSS JOIN cues ON cues.cue = lower(hex(touches.cue)) WHERE session = ?",
    session,
  );
  db.run("DELETE FROM touches WHERE session = ?", session);
  const cited = db.column<number>("DELETE FROM sources WHERE session_id = ? RETURNING memory", sessionId);
  // The text before an edit may be this session's.
  for (const ref of cited) db.run("UPDATE history SET detail = NULL WHERE memory = ? AND change = 'edited'", ref);
  return [...cited, ...touched];
}

/** Erases every memory. The ledger stays, so that no event counts again. */
export function purgeMemories({ db }: MemoryStore): void {
  db.exec("DELETE FROM memories; DELETE FROM touches; DELETE FROM touching_sessions");
  db.exec("INSERT INTO memory_index (memory_index) VALUES ('delete-all')");
}
