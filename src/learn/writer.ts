// The one way to change memories: record facts, and derive again the memories that they are about.

import { type Fact, hashCue, isSource, type NewFact, type Ruled, type Said, type Source } from "../domain/fact.ts";
import { type Memory, renderBody, type Status } from "../domain/memory.ts";
import type { Project } from "../project/project.ts";
import type { MemoryStore } from "../store/memory/memory-store.ts";
import { COMPARED_WITH } from "./compare.ts";
import { findMentionedNames, identityCue, listCues } from "./cues.ts";
import { deriveConfidence, deriveMemory, findConflictIds } from "./derive.ts";

/** A memory whose status has changed. */
export interface Change {
  memory: Memory;
  /** Missing for a new one. */
  from?: Status;
  /** The project's own, or the global one. */
  store: Project;
  /** The rules that this candidate would end, if the user confirmed it. */
  challenges?: Memory[];
}

/** Runs `work` in a transaction, which also derives the memories that it affected and extends the second copy. */
export function writeMemories(project: Project, work: (writer: MemoryWriter) => void): Change[] {
  const { db, copy, find } = project.memories;
  const write = (): Change[] => {
    if (!copy.isInStep()) reconcileCopies(project);
    const writer = new MemoryWriter(project);
    work(writer);
    return writer.finish();
  };
  return db
    .transaction(() => db.unmasked(write))
    .map((change) => ({
      ...change,
      memory: find.mask(change.memory),
      challenges: change.challenges?.map((memory) => find.mask(memory)),
    }));
}

/** The memories that contradict one, whatever their status. */
export function findConflicts({ facts, find, index }: MemoryStore, id: string, known = facts.about(id)): Memory[] {
  return findConflictIds(id, known, (other) => index.resolve(other)).flatMap((other) => find.get(other) ?? []);
}

export class MemoryWriter {
  readonly store: MemoryStore;
  /** What was changed in the global store along the way. */
  readonly elsewhere: Change[] = [];
  private readonly added: Fact[] = [];
  private readonly outdated = new Set<string>();
  private readonly changes = new Map<string, Change>();

  constructor(readonly project: Project) {
    this.store = project.memories;
  }

  record(fact: NewFact): void {
    this.add(this.store.facts.stamp(fact));
  }

  /** Adds a fact that was recorded elsewhere. False if it was known. */
  add(fact: Fact): boolean {
    if (!storeFact(this.store, fact)) return false;
    this.added.push(fact);
    if (!(isSource(fact) && this.noteRepeat(fact))) this.markOutdated(listAffected(fact));
    return true;
  }

  erase({ id, memory }: Said | Ruled): void {
    this.record({ type: "erased", memory, target: id });
  }

  /** Facts never change, so a correction erases one and records another in its place. */
  replace<Kept extends Said | Ruled>(fact: Kept, content: Kept["content"]): void {
    this.erase(fact);
    this.record({ ...fact, content } as NewFact);
  }

  /** Reports a candidate as new, even if it was known, with the rules that confirming it would end. */
  noteChallenge(id: string, challenges: Memory[]): void {
    const memory = this.store.find.get(id);
    if (memory?.status === "candidate")
      this.changes.set(memory.id, { memory, from: undefined, store: this.project, challenges });
  }

  markOutdated(ids: Iterable<string>): void {
    for (const id of ids) this.outdated.add(id);
  }

  /** Derives a memory now, rather than at the end. `isRebuild` renews its entry in full-text search too. */
  derive(givenId: string, isRebuild = false): void {
    const { facts: log, find, index, usage } = this.store;
    this.outdated.delete(givenId);
    const id = index.resolve(givenId);
    const facts = log.about(id);
    const conflicts = findConflicts(this.store, id, facts);
    const before = find.get(id);
    const derived = deriveMemory(id, facts, conflicts);
    if (describeClaim(derived) !== describeClaim(before)) this.markOutdated(conflicts.map((other) => other.id));
    if (!derived) {
      this.changes.delete(id);
      index.remove(id);
      return;
    }
    const countUsers = (most: number): number =>
      usage.countSessions(findMentionedNames(derived), derived.firstAt, most);
    const thresholds = this.project.config.compaction.promotionThresholds;
    const memory = {
      ...derived,
      confidence: deriveConfidence(derived.kind, facts.filter(isSource), countUsers, thresholds),
    };
    index.put(memory, listCues(memory, facts), isRebuild || memory.text !== before?.text);
    this.changes.set(id, { from: before?.status, ...this.changes.get(id), memory, store: this.project });
  }

  finish(): Change[] {
    // The loop also visits what `derive` adds meanwhile.
    for (const id of this.outdated) this.derive(id);
    this.store.copy.append(this.added);
    return [...this.changes.values(), ...this.elsewhere].filter(({ memory, from }) => memory.status !== from);
  }

  /**
   * A fix or command can recur thousands of times, and deriving it reads every source. Once it is active and at full
   * confidence, a later source can only move its date and add cues. False for any other source.
   */
  private noteRepeat({ memory: id, at, clock, content }: Source): boolean {
    const { body, origin, trust, scripted, tags, cues = [], steps } = content;
    if (origin !== "observed" || trust !== "firm" || scripted || COMPARED_WITH[body.kind]) return false;
    const memory = this.store.find.get(id);
    const { maxConfidence } = this.project.config.compaction.promotionThresholds;
    if (memory?.status !== "active" || memory.origin !== origin || memory.confidence < maxConfidence) return false;
    const isLater = clock > (memory.assertedAt ?? 0);
    const changesMore = (steps?.[0]?.at ?? at) < memory.firstAt || !tags.every((tag) => memory.tags.includes(tag));
    if (changesMore || !(isLater || renderBody(body) === memory.text)) return false;
    const repeated = isLater ? { ...memory, lastAt: at, assertedAt: clock } : memory;
    this.store.index.extend(repeated, [hashCue(identityCue(body)), ...cues]);
    return true;
  }
}

/** All that a memory's conflicts depend on. When it changes, they are derived again. */
function describeClaim(memory: Omit<Memory, "confidence"> | undefined): string {
  return JSON.stringify([memory?.kind, memory?.text, memory?.origin, memory?.firstAt, memory?.assertedAt]);
}

function listAffected(fact: Fact): string[] {
  if (fact.type === "linked") return [fact.memory, fact.target];
  return fact.type === "counted" && fact.outcome !== "failed" ? [] : [fact.memory];
}

/** False if it was known. */
function storeFact({ facts, ledger, index }: MemoryStore, fact: Fact): boolean {
  if (!facts.add(fact)) return false;
  if (fact.type === "said") ledger.enter(fact.key);
  if (fact.type === "linked" && fact.relation === "same") index.merge(fact.memory, fact.target);
  return true;
}

/**
 * Completes the database from the second copy of the facts, and the copy from the database. The memories that gain
 * facts are left to `rebuildIndex`.
 */
function reconcileCopies(project: Project): void {
  const store = project.memories;
  const wasEmpty = store.find.everStored() === 0;
  let restored = 0;
  for (const fact of store.copy.read()) {
    if (!storeFact(store, fact)) continue;
    restored++;
    const isRule = isSource(fact) && fact.content.body.kind === "rule";
    for (const id of listAffected(fact)) store.index.markStale(id, isRule);
  }
  store.copy.rewrite(store.facts.pages());
  if (wasEmpty && restored)
    project.notify("A damaged or missing database was rebuilt from its second copy. Your memories are back.");
}
