import type { Kind } from "../../domain/memory.ts";
import type { MemoryOutcome } from "./journal.ts";
import type { MemoryStore } from "./memory-store.ts";

export interface DayCount {
  /** The local date, as `YYYY-MM-DD`. */
  day: string;
  kind: Kind;
  count: number;
}

export interface Leaders {
  /** Of all memories together. */
  total: number;
  leaders: { id: string; text: string; count: number; lastAt: number }[];
}

/** How many memories of each kind were first met on each day, the earliest first. Forgotten ones are left out. */
export function learnedByDay({ db }: MemoryStore): DayCount[] {
  return db.all(
    `SELECT date(first_at / 1000, 'unixepoch', 'localtime') AS day, kind, count(*) AS count
     FROM memories WHERE status != 'forgotten' GROUP BY day, kind ORDER BY day`,
  );
}

/** The memories that have had an outcome most often. */
export function mostOften({ db }: MemoryStore, outcome: MemoryOutcome, limit: number): Leaders {
  const rows = db.all<Leaders["leaders"][number] & { total: number }>(
    `SELECT id, text, count, lastAt, sum(count) OVER () AS total
     FROM (SELECT memory, count(*) AS count, max(at) AS lastAt FROM outcomes WHERE outcome = ? GROUP BY memory)
     CROSS JOIN memories ON ref = memory WHERE status != 'forgotten' ORDER BY count DESC, lastAt DESC LIMIT ?`,
    outcome,
    limit,
  );
  return { total: rows[0]?.total ?? 0, leaders: rows.map(({ total, ...leader }) => leader) };
}
