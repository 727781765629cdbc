import { hashCue } from "../domain/fact.ts";
import { type Body, getFolder, type Memory, renderBody, STATUSES } from "../domain/memory.ts";
import { queryTerms } from "../lib/language/search-terms.ts";
import { STOP_WORDS } from "../lib/language/stop-words.ts";
import { nameEcosystem } from "../lib/shell/installs.ts";
import { fingerprint } from "../lib/text.ts";
import { newId } from "../store/memory/fact-log.ts";
import type { MemoryStore } from "../store/memory/memory-store.ts";
import { addCitations } from "./citations.ts";
import { COMPARED_WITH, compare } from "./compare.ts";
import { folderCue, formerCue, identityCue, topicCues } from "./cues.ts";
import { findLastEdit } from "./derive.ts";
import type { Lesson } from "./lesson.ts";
import type { MemoryWriter } from "./writer.ts";

const MAX_NEIGHBOURS = 20;

type Relatives = Record<"duplicates" | "conflicts", Memory[]>;

/**
 * Records a lesson, and returns its memory's id. A duplicate becomes another source of the memory that it repeats.
 * Anything else is a new memory. Either way, it is linked to what it contradicts.
 */
export function deduplicateAndInsert(writer: MemoryWriter, lesson: Lesson): string {
  const { store } = writer;
  const { key, sessionId: session, agent, at, headless, identity, ...content } = lesson;
  const cue = identityCue(content.body, identity);
  const { isIdentical, duplicates, conflicts } = findMatches(store, content.body, cue);

  const edited = isIdentical ? undefined : findEditedSince(store, lesson);
  if (edited) return edited.id;

  const memory = duplicates[0]?.id ?? newId();
  const scripted = (headless && store.ledger.isScript(session)) || undefined;
  const cues = identity ? [hashCue(cue), ...(content.cues ?? [])] : content.cues;
  if (!isIdentical) content.body = addCitations(content.body, writer.project.path);
  writer.record({ type: "said", memory, agent, at, key, session, content: { ...content, scripted, cues } });
  for (const { id } of conflicts) writer.record({ type: "linked", memory, at, target: id, relation: "conflict" });
  // The next lesson may repeat this one, and must find it.
  if (!isIdentical) writer.derive(memory);
  for (const undone of conflicts) keepRest(writer, undone, lesson);
  return memory;
}

/** The memory out of which the user has edited a lesson's words. Only saying them anew may bring them back. */
function findEditedSince({ find, facts }: MemoryStore, { body, origin, at = Infinity }: Lesson): Memory | undefined {
  return find
    .byCue(formerCue(identityCue(body)))
    .find(({ id }) => origin === "imported" || at < (findLastEdit(facts.about(id))?.at ?? 0));
}

/** Like `findRelatives`, but a memory that is filed under the same identity cue settles it without a search. */
export function findMatches(
  store: MemoryStore,
  body: Body,
  cue = identityCue(body),
): Relatives & { isIdentical?: true } {
  const duplicates = store.find.byCue(cue, 1);
  return duplicates.length ? { isIdentical: true, duplicates, conflicts: [] } : findRelatives(store, body);
}

/** Removing one package supersedes the whole install, so the others are recorded again as of that install. */
function keepRest(writer: MemoryWriter, { id, body, status }: Memory, later: Lesson): void {
  if (!("packages" in body && "packages" in later.body) || status !== "active") return;
  const undone = later.body.packages;
  const packages = body.packages.filter((name) => !undone.includes(name));
  const source = writer.store.facts.sources(id).at(-1);
  if (packages.length === 0 || !source || source.at > (later.at ?? Infinity)) return;
  const { content, key, session: sessionId, agent, at } = source;
  deduplicateAndInsert(writer, {
    ...content,
    body: { ...body, packages },
    key: fingerprint(key, later.key),
    sessionId,
    agent,
    at,
  });
}

/**
 * The memories that say the same as a body in other words, and those that contradict it, found by BM25 and by topic.
 * Forgotten ones count: an old statement that is imported late must join the forgotten memory, not revive it as a new one.
 */
export function findRelatives({ find }: MemoryStore, body: Body): Relatives {
  if ("packages" in body) return { duplicates: [], conflicts: findReversals(find, body) };
  const kinds = COMPARED_WITH[body.kind];
  if (!kinds) return { duplicates: [], conflicts: [] };
  const text = renderBody(body);
  const folder = getFolder(body);
  const topics = [...topicCues(text), ...(folder ? [folderCue(folder)] : [])].map((cue) =>
    find.byCue(cue, MAX_NEIGHBOURS),
  );
  // A rule can repeat or contradict only a rule that shares a topic. If all of those are in hand, BM25 can skip rules.
  const areRulesKnown =
    body.kind !== "decision" && topics.length > 0 && topics.every(({ length }) => length < MAX_NEIGHBOURS);
  const sought = kinds.filter((kind) => (kind !== "rule" || !areRulesKnown) && find.hasAny(kind));
  const terms = sought.length ? queryTerms(text).filter((term) => !STOP_WORDS.has(term)) : [];
  const near = find.near(terms, { kinds: sought, statuses: STATUSES, limit: MAX_NEIGHBOURS });
  const neighbours = [...new Map([...near, ...topics.flat()].map((memory) => [memory.id, memory])).values()];
  const relations = neighbours.map((memory) => compare(body, memory.body));
  return {
    duplicates: neighbours.filter((_, index) => relations[index] === "same"),
    conflicts: neighbours.filter((_, index) => relations[index] === "conflict"),
  };
}

/** The removals of a package that a body installs, or the installs of one that it removes. */
function findReversals(
  find: MemoryStore["find"],
  { manager, packages, removed }: Extract<Body, { manager: string }>,
): Memory[] {
  const near = find.near(queryTerms(packages.join(" ")), { kinds: ["env"], statuses: STATUSES, limit: MAX_NEIGHBOURS });
  return near.filter(
    ({ body }) =>
      "packages" in body &&
      body.removed !== removed &&
      nameEcosystem(body.manager) === nameEcosystem(manager) &&
      body.packages.some((name) => packages.includes(name)),
  );
}
