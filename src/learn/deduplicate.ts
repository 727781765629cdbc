import type { Memory, Status } from "../domain/memory.ts";
import { queryTerms } from "../lib/language/search-terms.ts";
import { STOP_WORDS } from "../lib/language/stop-words.ts";
import type { MemoryStore } from "../store/memory/memory-store.ts";
import { COMPARED_WITH, compare, normalised } from "./compare.ts";
import type { Lesson } from "./lesson.ts";
import { cuesOfWording, topicCues } from "./wording.ts";

const MAX_NEIGHBOURS = 20;
/** Forgotten ones too: an old saying must join its forgotten twin, not start afresh. */
const EVERY_STATUS: Status[] = ["active", "candidate", "superseded", "forgotten"];

/**
 * The one way into the memory store. A duplicate adds a source to its twin; anything else is a new memory; and what
 * it contradicts becomes its rival. Returns the memory's ref, which the caller settles before it commits.
 */
export function deduplicateAndInsert(store: MemoryStore, lesson: Lesson): number {
  const { kind, text, tags, sources, cues = [] } = lesson;
  const identity = identityCue(lesson);
  const [identical] = store.find.byCue(identity, 1);
  const { twins, rivals } = identical ? { twins: [identical], rivals: [] } : relativesOf(store, lesson);

  const [twin] = twins;
  const ref = twin?.ref ?? store.insert(kind, text, tags);
  if (twin) store.addTags(twin, tags);
  else store.cues.setFromWording(ref, cuesOfWording(kind, text));
  store.cues.add(ref, [identity, ...cues]);
  store.sources.add(ref, sources);
  for (const rival of rivals) store.addRivals(ref, rival.ref);
  return ref;
}

export function identityCue({ kind, text, identity }: Pick<Lesson, "kind" | "text" | "identity">): string {
  return `is:${kind}:${identity ?? normalised(text)}`;
}

/** The memories that say the same as a text in other words, and those that contradict it. */
export function relativesOf(
  store: MemoryStore,
  statement: Pick<Lesson, "kind" | "text">,
): { twins: Memory[]; rivals: Memory[] } {
  const kinds = COMPARED_WITH[statement.kind];
  if (!kinds) return { twins: [], rivals: [] };
  const terms = queryTerms(statement.text).filter((term) => !STOP_WORDS.has(term));
  const near = store.find.near(terms, { kinds, statuses: EVERY_STATUS, limit: MAX_NEIGHBOURS });
  const topics = topicCues(statement.text).map((cue) => store.find.byCue(cue, MAX_NEIGHBOURS));
  const onTopic = topics.flat();
  // Reading a neighbour is what costs, and a rule can repeat or contradict only a rule or note that shares a topic.
  const areRulesKnown =
    statement.kind !== "decision" && topics.length > 0 && topics.every(({ length }) => length < MAX_NEIGHBOURS);
  const mayRelate = ({ ref, kind }: Memory): boolean =>
    kind !== "rule" || !areRulesKnown || onTopic.some((rule) => rule.ref === ref);
  const found = [...near.filter(mayRelate), ...onTopic];
  const neighbours = [...new Map(found.map((memory) => [memory.ref, memory])).values()];
  const relations = neighbours.map((memory) => compare(statement, memory));
  return {
    twins: neighbours.filter((_, index) => relations[index] === "same"),
    rivals: neighbours.filter((_, index) => relations[index] === "conflict"),
  };
}
