// Promotion turns queued events into facts.

import { type Event, isRoutine, observes, PRIORITY } from "../domain/event.ts";
import { isRetraction } from "../domain/memory.ts";
import { type Deadline, NO_DEADLINE, startDeadline } from "../lib/clock.ts";
import { fingerprint } from "../lib/text.ts";
import type { Project } from "../project/project.ts";
import { safeLogError } from "../project/safe-log-error.ts";
import { DatabaseFault } from "../store/database/database-fault.ts";
import type { MemoryStore } from "../store/memory/memory-store.ts";
import { drainSpool } from "../store/sidecar/spool.ts";
import { findUsedNames } from "./cues.ts";
import { deduplicateAndInsert } from "./deduplicate.ts";
import { drawLesson } from "./lesson.ts";
import { applyVerdict, type FailureVerdict, Pairing } from "./pairing.ts";
import { learnProjectCommands } from "./project-commands.ts";
import { BATCH_MS, rebuildIndex } from "./rebuild.ts";
import { learnCorrections, learnStatedRule, trustScripted } from "./stated-rule.ts";
import { type Change, findConflicts, type MemoryWriter, writeMemories } from "./writer.ts";

export interface Promotion {
  /** Events that made or reinforced a memory. */
  promoted: number;
  /** Events that taught nothing, or were known. */
  skipped: number;
  /** Errors that were paired with a fix. */
  correlated: number;
  errors: number;
  changes: Change[];
}

const BATCH_SIZE = 250;
/** A hook that promotes at once clears a backlog only this far. */
const URGENT_BATCH_SIZE = 32;

/** Promotes every queued event, as at a boundary. */
export function promote(project: Project, expired: Deadline = NO_DEADLINE, pairing = new Pairing(project)): Promotion {
  const promoter = new Promoter(project, pairing);
  drainSpool(project.files.spool, project.sidecar.events);
  // A duplicate of a memory that is not in the index yet would go unnoticed.
  if (!rebuildIndex(project, expired)) return promoter.promotion;
  do {
    const batch = project.recoveredSidecar.events.waiting(3, BATCH_SIZE + promoter.failed.size);
    if (batch.every(({ key }) => promoter.failed.has(key))) break;
    promoter.promoteQueued(batch.filter(({ key }) => !promoter.failed.has(key)));
  } while (!expired());
  return promoter.promotion;
}

/** Promotes the urgent events (priority 1) at once, after `captured` has been queued. For most tool calls that is one indexed read. */
export function promoteUrgent(project: Project, captured: Event[]): Promotion {
  const promoter = new Promoter(project, new Pairing(project));
  const isUrgent = captured.some((event) => PRIORITY[event.observation.type] === 1);
  const batch = isUrgent ? project.recoveredSidecar.events.waiting(1, URGENT_BATCH_SIZE) : [];
  promoter.promoteQueued(
    batch,
    captured.filter((event) => event.call?.command),
  );
  return promoter.promotion;
}

/** Promotes batches of events, and keeps count. */
export class Promoter {
  readonly promotion: Promotion = { promoted: 0, skipped: 0, correlated: 0, errors: 0, changes: [] };
  /** The keys of events that met a fault. They stay in the queue, and the next promotion tries them again. */
  readonly failed = new Set<string>();

  constructor(
    private readonly project: Project,
    private readonly pairing: Pairing,
  ) {}

  /** Promotes queued events, and judges the failures near them or near `others`. */
  promoteQueued(events: Event[], others: Event[] = []): void {
    const judge = (near: Event[]): FailureVerdict[] => this.pairing.newVerdicts([...near, ...others]);
    let done = 0;
    try {
      // Judging first keeps that work outside the lock, which is taken only for something to write.
      if (judge(events).length === 0 && events.length === 0) return;
      do {
        const learned = this.learn(events.slice(done), judge, startDeadline(BATCH_MS));
        // A kill before this line only means that the batch changes nothing next time.
        if (learned.length) this.project.sidecar.events.markProcessed(learned);
        done += learned.length;
      } while (done < events.length);
    } catch (error) {
      // The batch was rolled back. Going on one by one keeps a single event from holding up the queue.
      const rest = events.slice(done);
      if (rest.length > 1 && !(error instanceof DatabaseFault)) for (const event of rest) this.promoteQueued([event]);
      else this.noteFault(error, rest[0]);
    }
  }

  /**
   * Learns from events in one transaction, until they or the time run out, and returns those that it got to. Verdicts
   * are asked for under the lock, so that a promoter with an older view of the queue cannot undo a newer verdict.
   */
  learn(events: Event[], judge: (learned: Event[]) => FailureVerdict[], expired: Deadline): Event[] {
    const learned: Event[] = [];
    let [promoted, correlated] = [0, 0];
    const changes = writeMemories(this.project, (writer) => {
      for (const event of events) {
        learned.push(event);
        if (isRoutine(event)) continue;
        if (learnFrom(writer, event)) promoted++;
        if (expired()) break;
      }
      learnCorrections(writer, learned);
      promoted += this.reinforce(writer, learned.filter(isRoutine));
      learnProjectCommands(writer, learned);
      for (const verdict of judge(learned)) {
        applyVerdict(writer, verdict);
        if (verdict.fix) correlated++;
      }
    });
    const { promotion } = this;
    promotion.promoted += promoted;
    promotion.skipped += learned.length - promoted;
    promotion.correlated += correlated;
    promotion.changes.push(...changes);
    return learned;
  }

  /** Logs a fault of lcm's own. A fault of the database stops the whole promotion. */
  noteFault(error: unknown, event?: Event): void {
    if (error instanceof DatabaseFault) throw error;
    const { project } = this;
    safeLogError(error, { home: project.home, project, origin: "promote", sessionId: event?.sessionId });
    this.promotion.errors++;
    if (event) this.failed.add(event.key);
  }

  /** Returns how many of the events reinforced a memory. */
  private reinforce(writer: MemoryWriter, events: Event[]): number {
    const touches = events.map(({ observation, sessionId, at }) =>
      findUsedNames(observation).map((cue) => ({ cue, sessionId, at })),
    );
    const raised = writer.store.usage.note(
      touches.flat(),
      this.project.config.compaction.promotionThresholds.maxConfidence,
    );
    writer.markOutdated(raised.flat());
    const next = raised.values();
    return touches.filter((own) => own.flatMap(() => next.next().value ?? []).length > 0).length;
  }
}

/** True if the event taught something. */
function learnFrom(writer: MemoryWriter, event: Event): boolean {
  if (!writer.store.ledger.enter(event.key)) {
    return isRestated(writer, event) && learnFrom(writer, { ...event, key: fingerprint(event.key, event.at) });
  }
  if (event.observation.type === "turn") return countHeadlessPrompt(writer, event.sessionId);
  if (observes(event, "rule")) {
    learnStatedRule(writer, event);
    return true;
  }
  const lesson = drawLesson(event);
  if (lesson) deduplicateAndInsert(writer, lesson);
  return lesson !== undefined;
}

/** A second prompt shows that a session is no script, so what was said in it counts after all. */
function countHeadlessPrompt(writer: MemoryWriter, sessionId: string): boolean {
  const { ledger, facts } = writer.store;
  if (ledger.countHeadlessPrompt(sessionId) < 2) return false;
  const scripted = facts.fromSession(sessionId).filter(({ content }) => content.scripted);
  for (const source of scripted) trustScripted(writer, source);
  return scripted.length > 0;
}

/** A prompt's key is its words, so a rule typed again in one session, after it had ended, looks like a second arrival. */
function isRestated({ project }: MemoryWriter, event: Event): boolean {
  if (event.observation.type !== "rule") return false;
  return project.stores.some(({ memories }) =>
    memories.facts.fromEvent(event.key).some(({ memory, at: saidAt }) => {
      const endedAt = findEnd(memories, memory);
      // Compared by the wall clock, because the first prompt also arrives from its transcript, whose time may be ahead.
      return endedAt !== undefined && saidAt <= endedAt && endedAt < event.at;
    }),
  );
}

/** When a memory was forgotten or superseded. For a retraction, when the retracted rule became active again. */
function findEnd(store: MemoryStore, id: string): number | undefined {
  const memory = store.find.get(id);
  if (memory?.status === "forgotten") return store.facts.about(memory.id).findLast(({ type }) => type === "ruled")?.at;
  if (memory?.supersededBy) return store.find.get(memory.supersededBy)?.lastAt;
  const opposed = memory && isRetraction(memory) ? findConflicts(store, memory.id) : [];
  return opposed.find(({ status }) => status === "active")?.lastAt;
}
