import { DAY_MS } from "../../lib/clock.ts";
import { inverseDocumentFrequency, saturateFrequency } from "../../lib/language/bm25.ts";
import type { TimeRange } from "../../lib/language/periods.ts";
import type { Collection, SessionSize } from "./collection.ts";
import type { FoundTerm } from "./evidence.ts";
import { SESSION_BM25, WEIGHT } from "./weights.ts";

/** An event is often discussed in the week after it, so those sessions match its date too. */
const AFTERMATH_MS = 7 * DAY_MS;

/** Scores each session, by ref: BM25 over its whole text, plus a bonus if it is from a date that the query names. */
export function scoreSessions(collection: Collection, terms: FoundTerm[], periods: TimeRange[]): Map<number, number> {
  const { sessions } = collection;
  const scores = new Map<number, number>();
  const add = (ref: number, score: number): void => void scores.set(ref, (scores.get(ref) ?? 0) + score);

  const averageLength = collection.characters / sessions.size;
  for (const term of terms) {
    const weight = WEIGHT.session * term.strength * inverseDocumentFrequency(term.sessions.size, sessions.size);
    for (const [ref, count] of term.sessions) {
      add(ref, weight * saturateFrequency(count, (sessions.get(ref)?.characters ?? 0) / averageLength, SESSION_BM25));
    }
  }

  if (periods.length === 0) return scores;
  const timely = [...sessions].map(([ref, session]) => ({ ref, fit: timeliness(session, periods) }));
  const holders = timely.reduce((sum, { fit }) => sum + fit, 0);
  for (const { ref, fit } of timely) add(ref, WEIGHT.date * fit * inverseDocumentFrequency(holders, sessions.size));
  return scores;
}

function timeliness({ startedAt, endedAt }: SessionSize, periods: TimeRange[]): number {
  const within = (slack: number): boolean => periods.some(([from, to]) => endedAt >= from && startedAt < to + slack);
  if (within(0)) return 1;
  return within(AFTERMATH_MS) ? 0.5 : 0;
}
