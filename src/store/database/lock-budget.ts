import { sleepSync } from "../../lib/clock.ts";

const LONGEST_NAP_MS = 20;

/** How long to wait for other writers. SQLite's own timeout starts afresh at each statement, so its waits add up. */
export class LockBudget {
  private leftMs = Number.POSITIVE_INFINITY;

  constructor(private readonly eachMs: number) {}

  /** From now on, all waits together take at most this long. */
  limitTo(totalMs: number): void {
    this.leftMs = totalMs;
  }

  /** True in a hook, which must answer quickly. */
  get isLimited(): boolean {
    return this.leftMs !== Number.POSITIVE_INFINITY;
  }

  get isSpent(): boolean {
    return this.leftMs <= 0;
  }

  /** Repeats `attempt` while it fails with an error that `isWorthWaiting` accepts, and some of the budget is left. */
  retry<T>(attempt: () => T, isWorthWaiting: (error: unknown) => boolean): T {
    for (let waited = 0; ; ) {
      try {
        return attempt();
      } catch (error) {
        if (!isWorthWaiting(error) || this.isSpent || waited >= this.eachMs) throw error;
      }
      // Naps are charged as asked for, not as taken: on an overloaded machine the lock's holder is slow too.
      const nap = Math.min(LONGEST_NAP_MS, 1 + waited / 4);
      sleepSync(nap);
      waited += nap;
      this.leftMs -= nap;
    }
  }
}
