// Taking words out of the facts. The caller then runs `wipeDeletedBytes`, which takes them out of the database's bytes.

import { type Fact, isSource, type Ruled, type Source } from "../domain/fact.ts";
import { mapBodyText } from "../domain/memory.ts";
import type { Period } from "../lib/clock.ts";
import type { Redact } from "../lib/privacy/redact.ts";
import type { Project } from "../project/project.ts";
import { wipeDeletedBytes } from "../store/database/erase.ts";
import { deleteEvents } from "../store/sidecar/retention.ts";
import { type MemoryWriter, writeMemories } from "./writer.ts";

/** lcm's own tags, which it searches by. */
const OWN_TAG = /^(?:source|hook|category):[\w-]{1,24}$/;

function hasWords(fact: Fact): fact is Source | (Ruled & Required<Pick<Ruled, "content">>) {
  return "content" in fact;
}

/** Erases what a session contributed, or only what it did in a period. The ledger stays, so no event counts again. */
export function purgeSessionMemories(project: Project, sessionId: string, period?: Period): void {
  eraseThrough(project, (writer) => {
    if (!period) writer.markOutdated(writer.store.usage.purge(sessionId));
    eraseSources(writer, sessionId, period);
  });
  purgeGlobalMemories(project, [sessionId], period);
}

/** Erases what some of a project's sessions said for every project. */
export function purgeGlobalMemories({ global }: Project, sessionIds: string[], period?: Period): void {
  const speakers = global.exists ? sessionIds.filter((id) => global.memories.facts.fromSession(id).length > 0) : [];
  if (speakers.length === 0) return;
  eraseThrough(global, (writer) => {
    for (const id of speakers) eraseSources(writer, id, period);
  });
  wipeDeletedBytes(global.memories.db);
}

/** Takes back what a session said in a period that the user has rewound. The same words may be said again, and count. */
export function withdrawPeriod(project: Project, sessionId: string, period: Period): void {
  const withdraw = (writer: MemoryWriter, others: string[] = []): string[] => {
    const keys = [...others, ...eraseSources(writer, sessionId, period).map(({ key }) => key)];
    for (const key of keys) writer.store.ledger.remove(key);
    return keys;
  };
  writeMemories(project, (writer) => {
    const globalKeys: string[] = [];
    if (project.global.exists) writeMemories(project.global, (global) => globalKeys.push(...withdraw(global)));
    const keys = withdraw(writer, globalKeys);
    deleteEvents(project.sidecar, sessionId, period, keys);
  });
}

function eraseSources(writer: MemoryWriter, sessionId: string, period?: Period): Source[] {
  const { facts, index } = writer.store;
  const sources = facts.fromSession(sessionId).filter(({ at }) => !period || (period.from <= at && at <= period.to));
  for (const source of sources) writer.erase(source);
  // When a memory has lost its last source, the user's edits of it are erased too.
  for (const id of new Set(sources.map(({ memory }) => index.resolve(memory)))) {
    const left = facts.about(id).filter(hasWords);
    if (!left.some(isSource)) for (const edit of left) writer.erase(edit);
  }
  return sources;
}

export function purgeAllMemories(project: Project): void {
  eraseThrough(project, (writer) => {
    writer.store.usage.purgeAll();
    for (const page of writer.store.facts.pages()) for (const fact of page.filter(hasWords)) writer.erase(fact);
  });
}

export function redactFact<Given extends Fact>(fact: Given, redact: Redact): Given {
  if (!hasWords(fact)) return fact;
  const content = { ...fact.content, body: mapBodyText(fact.content.body, redact) };
  if ("tags" in content) content.tags = content.tags.map((tag) => (OWN_TAG.test(tag) ? tag : redact(tag)));
  if ("quote" in content) content.quote &&= redact(content.quote);
  return { ...fact, content };
}

/** Redacts every fact again, or only some sources. Returns how many memories and facts that changed. */
export function scrubMemories(
  project: Project,
  redact: Redact,
  isChosen?: (source: Source) => boolean,
): { memories: number; facts: number } {
  const { facts: log, find } = project.memories;
  const reworded = new Set<string>();
  let facts = 0;
  for (const page of log.pages(200)) {
    // Redacting is the slow part, so it is done outside the lock.
    const changed = page.filter(hasWords).flatMap((fact) => {
      if (isChosen && !(isSource(fact) && isChosen(fact))) return [];
      const { content } = redactFact(fact, redact);
      return JSON.stringify(content) === JSON.stringify(fact.content) ? [] : { fact, content };
    });
    if (changed.length === 0) continue;
    const before = changed.flatMap(({ fact }) => find.get(fact.memory) ?? []);
    writeMemories(project, (writer) => {
      // Another process may have purged or scrubbed a fact since it was read.
      const isStillThere = ({ id }: Fact): boolean => !log.isErased(id);
      for (const { fact, content } of changed) if (isStillThere(fact)) writer.replace(fact, content);
    });
    for (const { id, text } of before) if (find.get(id)?.text !== text) reworded.add(id);
    facts += changed.length;
  }
  // Also when nothing changed now: an earlier run may have been killed before it got here.
  rewriteSecondCopy(project);
  return { memories: reworded.size, facts };
}

/** Takes the words that have been erased out of the second copy of the facts. */
export function rewriteSecondCopy(project: Project): void {
  eraseThrough(project, () => {});
}

function eraseThrough(project: Project, work: (writer: MemoryWriter) => void): void {
  project.transaction(() => {
    writeMemories(project, work);
    project.memories.copy.rewrite(project.memories.facts.pages());
  });
}
