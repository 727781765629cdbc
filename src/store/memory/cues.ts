import { memoize } from "../../lib/memoize.ts";
import { fingerprint } from "../../lib/text.ts";
import type { Database } from "../database/database.ts";

/** Cues are stored as hashes, so that they hold no path or word that would need erasing. */
export const hashCue = memoize((cue) => fingerprint(cue).slice(0, 16), 1000);

/** A session's use of what a cue names. */
export interface Touch {
  cue: string;
  sessionId: string;
  at: number;
}

/** The keys by which memories are looked up: an identity, a failure, a program to check, a file that is named. */
export class Cues {
  constructor(private readonly db: Database) {}

  add(memory: number, cues: string[]): void {
    this.addHashes(memory, cues.map(hashCue));
  }

  remove(memory: number, cues: string[]): void {
    for (const cue of cues) this.db.run("DELETE FROM cues WHERE cue = ? AND memory = ?", hashCue(cue), memory);
  }

  /** The hashes of the cues that do not follow from a memory's text, so that an export can carry them. */
  hashesOf(memory: number): string[] {
    return this.db.column("SELECT cue FROM cues WHERE memory = ? AND NOT from_wording", memory);
  }

  addHashes(memory: number, hashes: string[]): void {
    for (const hash of hashes) this.db.run("INSERT OR IGNORE INTO cues VALUES (?, ?, 0)", hash, memory);
  }

  /** Replaces the cues that follow from a memory's text. */
  setFromWording(memory: number, cues: string[]): void {
    this.db.run("DELETE FROM cues WHERE memory = ? AND from_wording", memory);
    for (const cue of cues) this.db.run("INSERT OR IGNORE INTO cues VALUES (?, ?, 1)", hashCue(cue), memory);
  }

  /** Notes what sessions have used. Returns, for each touch, the memories that it may raise towards `maxConfidence`. */
  touch(touches: Touch[], maxConfidence: number): number[][] {
    if (touches.length === 0) return [];
    const sessionNumber = memoize((id) => this.sessionNumber(id), Infinity);
    const rows = touches.map(({ cue, sessionId, at }) => [hashCue(cue), sessionNumber(sessionId), at]);
    const raised = this.db.all<{ position: number; ref: number }>(
      `SELECT given.key AS position, ref FROM jsonb_each(?) AS given
       CROSS JOIN cues ON cues.cue = value ->> 0 CROSS JOIN memories ON ref = memory
       LEFT JOIN touches ON touches.cue = unhex(cues.cue) AND session = value ->> 1
       WHERE confidence != ? AND (at IS NULL OR at < min(value ->> 2, first_at))`,
      JSON.stringify(rows),
      maxConfidence,
    );
    // Row by row, since a statement that writes many keeps a journal of its own.
    const sql = "INSERT INTO touches VALUES (unhex(?1), ?2, ?3) ON CONFLICT DO UPDATE SET at = ?3 WHERE at < ?3";
    for (const row of rows) this.db.run(sql, ...row);
    const refs = touches.map((): number[] => []);
    for (const { position, ref } of raised) refs[position]?.push(ref);
    return refs;
  }

  /** How many sessions have used something that a memory names since a time, counting no further than `most`. */
  touchingSessions(memory: number, since: number, most: number): number {
    const sql = `SELECT count(*) FROM (SELECT DISTINCT session FROM cues
      CROSS JOIN touches ON touches.cue = unhex(cues.cue) WHERE memory = ? AND at >= ? LIMIT ?)`;
    return this.db.column<number>(sql, memory, since, most)[0] ?? 0;
  }

  /** What stands for a session in `touches`. */
  sessionNumber(id: string): number {
    const [known] = this.db.column<number>("SELECT session FROM touching_sessions WHERE id = ?", id);
    return known ?? this.db.run("INSERT INTO touching_sessions (id) VALUES (?)", id).lastInsertRowid;
  }
}
