// Takes in facts that were recorded in another store, which knew nothing of this one's memories.
import { type Fact, isSource, type Source } from "../domain/fact.ts";
import type { Project } from "../project/project.ts";
import { findMatches } from "./deduplicate.ts";
import { writeInBatches } from "./rebuild.ts";
import type { MemoryWriter } from "./writer.ts";

/**
 * Adds the facts that are new, and returns how many they were. With `compare`, it links each new memory to those that
 * it repeats or contradicts. It can be repeated.
 */
export function addForeignFacts(project: Project, facts: Fact[], { compare = true } = {}): number {
  const judged = new Set(facts.flatMap((fact) => (fact.type === "linked" ? fact.memory + fact.target : [])));
  let added = 0;
  writeInBatches(project, facts, (writer, fact) => {
    if (!writer.add(fact)) return;
    added++;
    if (!isSource(fact) || writer.store.find.get(fact.memory)) return;
    if (compare) linkToRelatives(writer, fact, judged);
    writer.derive(fact.memory);
  });
  return added;
}

/** `judged` has the pairs of ids that the other store has linked already. */
function linkToRelatives(writer: MemoryWriter, { memory, at, content }: Source, judged: Set<string>): void {
  const { duplicates, conflicts } = findMatches(writer.store, content.body);
  for (const { id } of conflicts) {
    if (!judged.has(memory + id)) writer.record({ type: "linked", memory, at, target: id, relation: "conflict" });
  }
  if (duplicates[0]) writer.record({ type: "linked", memory, at, target: duplicates[0].id, relation: "same" });
}
