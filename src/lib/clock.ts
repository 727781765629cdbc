export const DAY_MS = 86_400_000;

/** The local date as `YYYY-MM-DD`, for people and the model. */
export function formatDay(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** A time as reports give it: ISO 8601, in UTC. */
export function formatIso(at: number): string {
  return new Date(at).toISOString();
}

/** Says whether work must stop, so that a hook answers in time. */
export type Deadline = () => boolean;

export const NO_DEADLINE: Deadline = () => false;

export function startDeadline(ms: number): Deadline {
  // Not `performance`, whose first use costs a hook a millisecond.
  const end = process.uptime() + ms / 1000;
  return () => process.uptime() >= end;
}

/** From one time to another, both included. */
export interface Period {
  from: number;
  to: number;
}

/** Blocks the thread. */
export function sleepSync(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}
