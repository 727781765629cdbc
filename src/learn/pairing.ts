import { type Event, observes } from "../domain/event.ts";
import { type Fix, findFix } from "../fixes/find-fix.ts";
import { countSetback, countSuccess } from "../fixes/outcomes.ts";
import { type Setback, setbacksOf } from "../fixes/setbacks.ts";
import { fingerprint } from "../lib/text.ts";
import type { MemoryStore } from "../store/memory/memory-store.ts";
import type { Project } from "../store/project/project.ts";
import { laneOf } from "../store/queue/event-queue.ts";
import { deduplicateAndInsert } from "./deduplicate.ts";
import { lessonOfFix } from "./event-lessons.ts";

/** How many tool calls after a failure may hold its fix. */
export const WINDOW = 20;
/** How many before it are searched for a guard that the agent is working round. */
export const LOOK_BACK = 5;

/** What is made of a failure. */
export interface Verdict {
  failure: Event;
  fix: Fix | undefined;
  setbacks: Setback[];
  digest: string;
}

/**
 * Judges the failures near queued events, for one promotion. A failure is judged again whenever its surroundings
 * change, since a refusal that only the transcript shows can turn a fix into a way round a guard.
 */
export class Pairing {
  /** By the failure's key. They hold while the queue ends at `lastId`. */
  private readonly verdicts = new Map<string, Verdict>();
  private lastId: number | undefined;

  constructor(private readonly project: Project) {}

  /** The verdicts near some events that differ from what was made of those failures before. */
  newVerdicts(events: Event[]): Verdict[] {
    if (!events.some(({ call }) => call)) return [];
    const lastId = this.project.sidecar.events.lastId();
    if (lastId !== this.lastId) this.verdicts.clear();
    this.lastId = lastId;
    const verdicts = [...spansOf(events)].flatMap(([lane, span]) => this.verdictsNear(lane, span));
    return verdicts.filter((verdict) => isNew(this.project.memories, verdict));
  }

  private verdictsNear(lane: string, { from, to }: Span): Verdict[] {
    const queue = this.project.sidecar.events;
    const failures = queue.failures(lane, from, to, WINDOW, LOOK_BACK);
    const due = failures.filter(({ key }) => !this.verdicts.has(key));
    const [first, last] = [due[0], due.at(-1)];
    if (first && last) {
      const calls = queue.calls(lane, first.at, last.at, WINDOW);
      const keys = new Set(due.map(({ key }) => key));
      for (const verdict of verdictsOn(calls, keys)) this.verdicts.set(verdict.failure.key, verdict);
    }
    return failures.flatMap(({ key }) => this.verdicts.get(key) ?? []);
  }
}

/** Judges the failures with the given keys. `calls` has one event for each tool call of a lane, in order. */
export function verdictsOn(calls: Event[], keys: Set<string>): Verdict[] {
  return calls.flatMap((failure, index) => {
    if (!observes(failure, "error") || !keys.has(failure.key)) return [];
    const following = calls.slice(index + 1, index + 1 + WINDOW);
    const fix = findFix(failure, following, calls.slice(Math.max(0, index - LOOK_BACK), index));
    const setbacks = setbacksOf(failure, following);
    const findings = [
      ...(fix ? [fix.fixed.key, fix.identity, String(fix.reusable)] : []),
      ...setbacks.map(({ cue, event }) => cue + event.key),
    ];
    return [{ failure, fix, setbacks, digest: findings.length ? fingerprint(...findings) : "" }];
  });
}

export function isNew({ ledger }: MemoryStore, { failure, digest }: Verdict): boolean {
  return ledger.verdict(failure.key) !== digest;
}

/** Returns the memories that must be settled. */
export function applyVerdict(store: MemoryStore, { failure, fix, setbacks, digest }: Verdict): number[] {
  store.ledger.setVerdict(failure.key, digest);
  const retracted = store.sources.retract(failure.key);
  const retired = setbacks.flatMap((setback) => countSetback(store, setback));
  if (!fix) return [...retracted, ...retired];
  const ref = deduplicateAndInsert(store, lessonOfFix(failure, fix));
  if (fix.reusable) countSuccess(store, ref, failure);
  return [...retracted, ...retired, ref];
}

interface Span {
  from: number;
  to: number;
}

function spansOf(events: Event[]): Map<string, Span> {
  const spans = new Map<string, Span>();
  for (const event of events) {
    if (!event.call) continue;
    const { from, to } = spans.get(laneOf(event)) ?? { from: event.at, to: event.at };
    spans.set(laneOf(event), { from: Math.min(from, event.at), to: Math.max(to, event.at) });
  }
  return spans;
}
