import type { Database } from "../database/database.ts";
import { withoutNulls } from "./rows.ts";

export interface HistoryEntry {
  at: number;
  /** One word: "learned", "superseded", "edited". */
  change: string;
  /** The other memory's id, or the text before an edit. */
  detail?: string;
}

/** `checked` is a check that stopped an action. */
const OUTCOMES = ["shown", "checked", "followed", "broken", "worked", "failed"] as const;
export type MemoryOutcome = (typeof OUTCOMES)[number];

/** What has happened to each memory, and what came of it. */
export class Journal {
  constructor(private readonly db: Database) {}

  record(memory: number, { at, change, detail }: HistoryEntry): void {
    this.db.run("INSERT INTO history VALUES (?, ?, ?, ?)", memory, at, change, detail);
  }

  history(memory: number): HistoryEntry[] {
    const sql = "SELECT at, change, detail FROM history WHERE memory = ? ORDER BY rowid";
    return this.db.all<HistoryEntry>(sql, memory).map(withoutNulls);
  }

  /** Counts an outcome once for each `occasion`, such as a tool call's id. True when it is new. */
  count(memory: number, outcome: MemoryOutcome, occasion: string, at: number): boolean {
    return this.db.run("INSERT OR IGNORE INTO outcomes VALUES (?, ?, ?, ?)", memory, outcome, occasion, at).changes > 0;
  }

  /** When a memory had an outcome after a time, the earliest first. */
  timesOf(memory: number, outcome: MemoryOutcome, after: number): number[] {
    const sql = "SELECT at FROM outcomes WHERE memory = ? AND outcome = ? AND at > ? ORDER BY at";
    return this.db.column(sql, memory, outcome, after);
  }

  outcomes(memory: number): Record<MemoryOutcome, number> {
    const sql = "SELECT count(*) FROM outcomes WHERE memory = ? AND outcome = ?";
    const counts = OUTCOMES.map((outcome) => [outcome, this.db.column<number>(sql, memory, outcome)[0]]);
    return Object.fromEntries(counts);
  }
}
