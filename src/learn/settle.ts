import type { Memory, Status } from "../domain/memory.ts";
import type { HistoryEntry } from "../store/memory/journal.ts";
import type { MemoryStore } from "../store/memory/memory-store.ts";
import type { Project } from "../store/project/project.ts";
import { mayOverrule } from "./compare.ts";
import {
  mostSayingsThatCount,
  mostTouchesThatCount,
  standingOf,
  withRetractionsJudged,
  wordingOf,
} from "./standing.ts";
import { cuesOfWording } from "./wording.ts";

/** A memory whose status has changed. */
export interface Change {
  memory: Memory;
  /** Missing for a new one. */
  from?: Status;
}

/** Brings memories, and then their rivals, into line with their evidence. Call it in the transaction that changed that. */
export function settle(project: Project, refs: Iterable<number>): Change[] {
  const store = project.memories;
  const changed = [...new Set(refs)];
  const contests = changed.map((ref) => ({ ref, rivals: store.rivals(ref).map((rival) => rival.ref) }));
  const rivals = new Set(contests.flatMap((contest) => contest.rivals));
  const contested = contests.filter((contest) => contest.rivals.length).map(({ ref }) => ref);
  const before = new Map<number, Status | undefined>();
  const after = new Map<number, Memory>();
  // Who overrules whom depends on when each was asserted, which the first round establishes. The rivals go next,
  // because a retraction among them is asserted only once the rule that it takes back is known.
  for (const ref of [...changed, ...rivals, ...contested]) {
    const memory = store.get(ref);
    if (!memory) continue;
    if (!before.has(ref)) before.set(ref, memory.firstAt ? memory.status : undefined);
    const settled = reassess(project, memory);
    if (settled) after.set(ref, settled);
  }

  const changes = [...after.values()]
    .map((memory) => ({ memory, from: before.get(memory.ref) }))
    .filter(({ memory, from }) => memory.status !== from);
  for (const change of changes) for (const entry of historyOf(change)) store.journal.record(change.memory.ref, entry);
  return changes;
}

/** Gives a memory other words, with the cues that follow from them. */
export function reword(store: MemoryStore, memory: Memory, text: string): void {
  store.setText(memory, text);
  store.cues.setFromWording(memory.ref, cuesOfWording(memory.kind, text));
}

function reassess(project: Project, memory: Memory): Memory | undefined {
  const store = project.memories;
  const { ref, kind } = memory;
  const contradicting = store.rivals(ref);
  const thresholds = project.config.compaction.promotionThresholds;
  const heard = store.sources.testimonies(ref, mostSayingsThatCount(thresholds));
  const testimonies = withRetractionsJudged(heard, contradicting);
  const [first] = testimonies;
  if (!first) {
    store.delete(ref);
    return undefined;
  }
  const rulings = store.rulings(ref);
  const text = (!rulings.editedAt && wordingOf(testimonies)) || memory.text;
  if (text !== memory.text) reword(store, memory, text);
  const touchingSessions = store.cues.touchingSessions(ref, first.firstAt, mostTouchesThatCount(thresholds));
  const rivals = contradicting.filter((rival) => mayOverrule(rival, { kind, text }));
  const evidence = { kind, testimonies, rulings, rivals, touchingSessions };
  const standing = standingOf(evidence, thresholds);
  store.setStanding(ref, standing);
  return { ...memory, ...standing, text };
}

function historyOf({ memory, from }: Change): HistoryEntry[] {
  const { status, supersededBy, firstAt, lastAt } = memory;
  const entries: HistoryEntry[] = from ? [] : [{ at: firstAt, change: status === "candidate" ? "noticed" : "learned" }];
  if (status === "active" && from)
    entries.push({ at: lastAt, change: from === "candidate" ? "activated" : "restored" });
  if (status === "forgotten") entries.push({ at: Date.now(), change: "forgotten" });
  if (status === "superseded") {
    entries.push({ at: Date.now(), change: supersededBy ? "superseded" : "retired", detail: supersededBy });
  }
  return entries;
}
