import { type Event, isRoutine } from "../domain/event.ts";
import { fingerprint } from "../lib/text.ts";
import { DatabaseFault } from "../store/database/database-fault.ts";
import type { MemoryStore } from "../store/memory/memory-store.ts";
import type { Project } from "../store/project/project.ts";
import { safeLogError } from "../store/project/safe-log-error.ts";
import { deduplicateAndInsert } from "./deduplicate.ts";
import { lessonOf } from "./event-lessons.ts";
import { namesUsedBy } from "./names.ts";
import { applyVerdict, type Verdict } from "./pairing.ts";
import { type Change, settle } from "./settle.ts";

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

/** Turns events and verdicts into memories, and keeps count. Each use lies in one transaction, and ends with `settle`. */
export class Promoter {
  readonly promotion: Promotion = { promoted: 0, skipped: 0, correlated: 0, errors: 0, changes: [] };
  private affected: number[] = [];

  constructor(private readonly project: Project) {}

  learn(events: Event[]): void {
    const { memories } = this.project;
    const telling = events.filter((event) => !isRoutine(event));
    const taught = telling.map((event) => this.contained(() => learnFrom(memories, event), event));
    for (const refs of [...taught, ...reinforce(this.project, events.filter(isRoutine))]) {
      this.promotion[refs.length ? "promoted" : "skipped"]++;
      this.affected.push(...refs);
    }
  }

  apply(verdicts: Verdict[]): void {
    for (const verdict of verdicts) {
      if (verdict.fix) this.promotion.correlated++;
      this.affected.push(...applyVerdict(this.project.memories, verdict));
    }
  }

  settle(): void {
    this.promotion.changes.push(...settle(this.project, this.affected));
    this.affected = [];
  }

  /** One event that cannot be judged must not hold up the queue for ever. */
  contained<T>(work: () => T[], event?: Event): T[] {
    try {
      return work();
    } catch (error) {
      if (error instanceof DatabaseFault) throw error;
      const { project } = this;
      safeLogError(error, { home: project.home, project, origin: "promote", sessionId: event?.sessionId });
      this.promotion.errors++;
      return [];
    }
  }
}

/** Returns the memories that must be settled. */
function learnFrom(store: MemoryStore, event: Event): number[] {
  if (!store.ledger.enter(event.key)) return event.observation.type === "rule" ? restate(store, event) : [];
  if (event.observation.type === "turn") return store.sources.countHeadlessPrompt(event.sessionId);
  const lesson = lessonOf(event);
  return lesson ? [deduplicateAndInsert(store, lesson)] : [];
}

/** Returns, for each event, the memories that must be settled. */
function reinforce({ memories, config }: Project, events: Event[]): number[][] {
  const touches = events.map(({ observation, sessionId, at }) =>
    namesUsedBy(observation).map((cue) => ({ cue, sessionId, at })),
  );
  const news = memories.cues.touch(touches.flat(), config.compaction.promotionThresholds.maxConfidence).values();
  return touches.map((own) => own.flatMap(() => news.next().value ?? []));
}

/** A prompt's key is its words, so a rule typed again in one session, after its reversal, looks like a second arrival. */
function restate(store: MemoryStore, event: Event): number[] {
  const hadEnded = (ref: number): boolean => {
    const status = store.get(ref)?.status;
    if (status === "forgotten") return (store.rulings(ref).forgottenAt ?? 0) < event.at;
    return status === "superseded" && store.rivals(ref).every(({ assertedAt = 0 }) => assertedAt < event.at);
  };
  if (!store.sources.citing(event.key).some(hadEnded)) return [];
  return learnFrom(store, { ...event, key: fingerprint(event.key, event.at) });
}
