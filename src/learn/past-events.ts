// The queue holds tool calls so that a failure can be judged among the calls around it. A transcript brings most of
// those together, so only the ends of a stretch, which other calls may yet join, need to go through the queue.

import { type Event, isRoutine, observes } from "../domain/event.ts";
import { NO_DEADLINE } from "../lib/clock.ts";
import type { Project } from "../project/project.ts";
import { getLane } from "../store/sidecar/event-queue.ts";
import { type FailureVerdict, isNew, judgeFailures, LOOK_BACK, type Pairing, WINDOW } from "./pairing.ts";
import { Promoter, type Promotion } from "./promote.ts";

/** The events of one tool call. The first stands for the call. */
type CallEvents = [Event, ...Event[]];

/** Promotes what it can of a transcript's events, and queues the rest. Call it in the transaction that stores them. */
export function promoteOrQueue(project: Project, events: Event[], pairing: Pairing): Promotion {
  const queue = project.sidecar.events;
  const promoter = new Promoter(project, pairing);
  const queued = events.filter(({ call }) => !call);
  const objectedTo = new Set(events.filter((event) => observes(event, "objection")).map(getLane));
  const stretches = [...groupByLane(events)].map(([lane, calls]) => {
    const firsts = calls.map(([first]) => first);
    // A correction is found among the queued calls around its objection.
    const [from, to] = objectedTo.has(lane) ? [0, 0] : findMiddle(firsts, queue.lastCallAt(lane));
    const middle = calls.slice(from, to).flat();
    queued.push(...calls.slice(0, from).flat(), ...middle.filter(isLesson), ...calls.slice(to).flat());
    return { firsts, middle: middle.filter((event) => !isLesson(event)) };
  });
  if (queued.length) queue.add(queued);
  const verdicts: FailureVerdict[] = [];
  try {
    for (const { firsts, middle } of stretches)
      verdicts.push(...judgeFailures(firsts, new Set(middle.map(({ key }) => key))));
    verdicts.push(...pairing.newVerdicts(queued));
  } catch (error) {
    promoter.noteFault(error);
  }
  // A fix must be known before a later failure can count for or against it.
  const fresh = verdicts
    .filter((verdict) => isNew(project.memories, verdict))
    .sort((a, b) => a.failure.at - b.failure.at);
  promoter.learn(
    stretches.flatMap(({ middle }) => middle),
    () => fresh,
    NO_DEADLINE,
  );
  return promoter.promotion;
}

/** These are few, and from the queue they are learned in batches that hold the lock only briefly. */
function isLesson(event: Event): boolean {
  return !isRoutine(event) && !observes(event, "error");
}

/**
 * The tool calls of each lane, in the order that the queue would give them. If a call arrives twice, the first counts.
 */
function groupByLane(events: Event[]): Map<string, CallEvents[]> {
  const lanes = new Map<string, CallEvents[]>();
  const keys = new Set<string>();
  for (const event of events) {
    if (!event.call || keys.has(event.key)) continue;
    keys.add(event.key);
    const lane = getLane(event);
    const calls = lanes.get(lane) ?? [];
    const last = calls.at(-1);
    if (last?.[0].call?.id === event.call.id) last.push(event);
    else calls.push([event]);
    lanes.set(lane, calls);
  }
  for (const calls of lanes.values()) calls.sort(([a], [b]) => a.at - b.at);
  return lanes;
}

/** The range of calls that can skip the queue, because no queued failure is near enough to need them. */
function findMiddle(calls: Event[], lastQueuedAt: number | undefined): [from: number, to: number] {
  const failures = calls.flatMap((call, index) => (observes(call, "error") ? index : []));
  // Hooks have reported some of these, so their failures will be judged from the queue.
  if (lastQueuedAt !== undefined && lastQueuedAt >= (calls[0]?.at ?? 0)) return [0, 0];

  let from = lastQueuedAt === undefined ? 0 : WINDOW;
  for (const failure of failures) if (failure < from) from = failure + 1 + WINDOW;
  let to = calls.length - LOOK_BACK;
  for (const failure of failures.toReversed()) {
    if (failure >= Math.min(to, calls.length - WINDOW)) to = failure - LOOK_BACK;
  }
  return from < to ? [from, to] : [0, 0];
}
