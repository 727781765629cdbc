import { hashCue } from "../../domain/fact.ts";
import { memoize } from "../../lib/memoize.ts";
import type { Database } from "../database/database.ts";

/** A session used the file, tool or skill that a cue names. */
interface CueUse {
  cue: string;
  sessionId: string;
  at: number;
}

/**
 * Which sessions used which files, tools and skills (priority 3). That only raises the confidence of memories that name
 * them, and there is a row for most tool calls, so it is kept as a local tally and not as facts.
 */
export class Usage {
  constructor(private readonly db: Database) {}

  /** Returns, for each touch, the ids of the memories that it may raise towards `maxConfidence`. */
  note(touches: CueUse[], maxConfidence: number): string[][] {
    if (touches.length === 0) return [];
    const sessionNumber = memoize((id) => this.sessionNumber(id), Infinity);
    const rows = touches.map(({ cue, sessionId, at }) => [hashCue(cue), sessionNumber(sessionId), at]);
    const raised = this.db.all<{ position: number; id: string }>(
      `SELECT given.key AS position, memories.id FROM jsonb_each(?) AS given
       CROSS JOIN cues ON cues.cue = value ->> 0 CROSS JOIN memories ON ref = memory
       LEFT JOIN touches ON touches.cue = unhex(cues.cue) AND session = value ->> 1
       WHERE confidence != ? AND (at IS NULL OR at < min(value ->> 2, first_at))`,
      JSON.stringify(rows),
      maxConfidence,
    );
    // Row by row, since a statement that writes many keeps a journal of its own.
    const sql = "INSERT INTO touches VALUES (unhex(?1), ?2, ?3) ON CONFLICT DO UPDATE SET at = ?3 WHERE at < ?3";
    for (const row of rows) this.db.run(sql, ...row);
    const ids = touches.map((): string[] => []);
    for (const { position, id } of raised) ids[position]?.push(id);
    return ids;
  }

  /** How many sessions have used any of some cues since a time, counting no further than `most`. */
  countSessions(cues: string[], since: number, most: number): number {
    if (cues.length === 0) return 0;
    const sql = `SELECT count(*) FROM (SELECT DISTINCT session FROM json_each(?)
      CROSS JOIN touches ON cue = unhex(value) WHERE at >= ? LIMIT ?)`;
    return this.db.value<number>(sql, JSON.stringify(cues.map(hashCue)), since, most) ?? 0;
  }

  sessions(): string[] {
    return this.db.column("SELECT id FROM touching_sessions");
  }

  /** Erases what a session used, and returns the ids of the memories that it had raised. */
  purge(sessionId: string): string[] {
    const session = this.db.value<number>("DELETE FROM touching_sessions WHERE id = ? RETURNING session", sessionId);
    const raised = this.db.column<string>(
      `SELECT DISTINCT id FROM touches CROSS JOIN cues ON cues.cue = lower(hex(touches.cue))
       CROSS JOIN memories ON ref = memory WHERE session = ?`,
      session,
    );
    this.db.run("DELETE FROM touches WHERE session = ?", session);
    return raised;
  }

  purgeAll(): void {
    this.db.exec("DELETE FROM touches; DELETE FROM touching_sessions");
  }

  private sessionNumber(id: string): number {
    const known = this.db.value<number>("SELECT session FROM touching_sessions WHERE id = ?", id);
    return known ?? this.db.run("INSERT INTO touching_sessions (id) VALUES (?)", id).lastInsertRowid;
  }
}
