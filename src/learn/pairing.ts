import { type Event, observes } from "../domain/event.ts";
import { renderBody } from "../domain/memory.ts";
import { type Fix, findFix } from "../fixes/find-fix.ts";
import { listSetbacks, type Setback } from "../fixes/setbacks.ts";
import type { Period } from "../lib/clock.ts";
import { fingerprint } from "../lib/text.ts";
import type { Project } from "../project/project.ts";
import type { MemoryStore } from "../store/memory/memory-store.ts";
import { getLane } from "../store/sidecar/event-queue.ts";
import { deduplicateAndInsert } from "./deduplicate.ts";
import { drawFixLesson } from "./lesson.ts";
import type { MemoryWriter } from "./writer.ts";

/** How many tool calls after a failure may hold its fix. */
export const WINDOW = 20;
/** How many before it are searched for a guard that the agent is working round. */
export const LOOK_BACK = 5;
const MAX_FIXES_A_CUE = 20;

/** The result of judging a failure among the tool calls around it. */
export interface FailureVerdict {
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
  private readonly verdicts = new Map<string, FailureVerdict>();
  private lastId: number | undefined;

  constructor(private readonly project: Project) {}

  /** Judges the failures near some events, and returns the verdicts that differ from those in the ledger. */
  newVerdicts(events: Event[]): FailureVerdict[] {
    if (!events.some(({ call }) => call)) return [];
    const lastId = this.project.sidecar.events.lastId();
    if (lastId !== this.lastId) this.verdicts.clear();
    this.lastId = lastId;
    const verdicts = [...findPeriods(events)].flatMap(([lane, period]) => this.verdictsNear(lane, period));
    return verdicts.filter((verdict) => isNew(this.project.memories, verdict));
  }

  private verdictsNear(lane: string, { from, to }: Period): FailureVerdict[] {
    const queue = this.project.sidecar.events;
    const failures = queue.failures(lane, from, to, WINDOW, LOOK_BACK);
    const due = failures.filter(({ key }) => !this.verdicts.has(key));
    const [first, last] = [due[0], due.at(-1)];
    if (first && last) {
      const calls = queue.calls(lane, first.at, last.at, WINDOW);
      const keys = new Set(due.map(({ key }) => key));
      for (const verdict of judgeFailures(calls, keys)) this.verdicts.set(verdict.failure.key, verdict);
    }
    return failures.flatMap(({ key }) => this.verdicts.get(key) ?? []);
  }
}

/** Judges the failures with the given keys. `calls` has one event for each tool call of a lane, in order. */
export function judgeFailures(calls: Event[], keys: Set<string>): FailureVerdict[] {
  return calls.flatMap((failure, index) => {
    if (!observes(failure, "error") || !keys.has(failure.key)) return [];
    const following = calls.slice(index + 1, index + 1 + WINDOW);
    const fix = findFix(failure, following, calls.slice(Math.max(0, index - LOOK_BACK), index));
    const setbacks = listSetbacks(failure, following);
    const findings = [
      ...(fix ? [fix.fixed.key, fix.identity, String(fix.reusable)] : []),
      ...setbacks.map(({ cue, event }) => cue + event.key),
    ];
    return [{ failure, fix, setbacks, digest: findings.length ? fingerprint(...findings) : "" }];
  });
}

export function isNew({ ledger }: MemoryStore, { failure, digest }: FailureVerdict): boolean {
  return ledger.getValue(failure.key) !== digest;
}

/** Records what a verdict says, in place of what an earlier one on that failure said. */
export function applyVerdict(writer: MemoryWriter, { failure, fix, setbacks, digest }: FailureVerdict): void {
  const { ledger, facts, find } = writer.store;
  const count = (memory: string, outcome: "worked" | "failed", { key, at, agent }: Event): void => {
    // Only what happened after a fix was first learned, from another failure, counts for or against it.
    const firstAt = outcome === "worked" ? find.get(memory)?.firstAt : facts.firstSaidAt(memory, key);
    if (firstAt !== undefined && firstAt < at) writer.record({ type: "counted", memory, outcome, key, at, agent });
  };
  ledger.setValue(failure.key, digest);
  for (const { cue, event } of setbacks)
    for (const { id } of find.byCue(cue, MAX_FIXES_A_CUE)) count(id, "failed", event);

  const lesson = fix && drawFixLesson(failure, fix);
  const earlier = facts.fromEvent(failure.key);
  const kept = earlier.find(
    ({ content }) => content.trust === lesson?.trust && renderBody(content.body) === renderBody(lesson.body),
  );
  for (const source of earlier) if (source !== kept) writer.erase(source);
  if (!lesson || kept) return;
  const memory = deduplicateAndInsert(writer, lesson);
  if (fix.reusable) count(memory, "worked", failure);
}

function findPeriods(events: Event[]): Map<string, Period> {
  const periods = new Map<string, Period>();
  for (const event of events) {
    if (!event.call) continue;
    const { from, to } = periods.get(getLane(event)) ?? { from: event.at, to: event.at };
    periods.set(getLane(event), { from: Math.min(from, event.at), to: Math.max(to, event.at) });
  }
  return periods;
}
