import type { Event } from "../domain/event.ts";
import type { MemoryStore } from "../store/memory/memory-store.ts";
import type { Setback } from "./setbacks.ts";

/** Retiring is cheap, since a retired fix comes back as soon as it works again. */
const FAILURES_TO_RETIRE = 2;
const MAX_FIXES_A_CUE = 20;

/** Counts a fix as having worked, unless this is the failure that taught it. */
export function countSuccess(store: MemoryStore, ref: number, failure: Event): void {
  if (store.sources.hasEarlier(ref, failure)) store.journal.count(ref, "worked", failure.key, failure.at);
}

/** Counts a setback against the fixes that advised it. Returns those now retired, which must be settled. */
export function countSetback(store: MemoryStore, { cue, event }: Setback): number[] {
  return store.find.byCue(cue, MAX_FIXES_A_CUE).flatMap(({ ref }) => {
    const { first, last } = store.sources.successes(ref);
    if (first === null || first >= event.at || !store.journal.count(ref, "failed", event.key, event.at)) return [];
    const streak = store.journal.timesOf(ref, "failed", last ?? 0);
    if (streak.length < FAILURES_TO_RETIRE) return [];
    store.rule(ref, "retiredAt", streak.at(-1));
    return [ref];
  });
}
