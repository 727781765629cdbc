import { isSource } from "../../domain/fact.ts";
import { type Kind, type Memory, renderBody, shortId } from "../../domain/memory.ts";
import { normalised } from "../../learn/compare.ts";
import { findRelatives } from "../../learn/deduplicate.ts";
import { storeNote } from "../../learn/note.ts";
import { findConflicts } from "../../learn/writer.ts";
import { LcmError } from "../../lib/errors.ts";
import type { Home } from "../../lib/home.ts";
import { readEveryProject } from "../../project/open.ts";
import { GLOBAL, knownProjects } from "../../project/registry.ts";
import type { StoredMemory } from "../../recall/recalled.ts";
import { findTopics, relate } from "../../rules/meaning/relate.ts";
import { requireStatus } from "./lookup.ts";
import { quote, type RulingResult, recordRulings, reportRuling } from "./rulings.ts";

const PROJECTS_TO_SUGGEST = 3;
/** Of each project, the most recent. */
const RULES_COMPARED = 1000;
const PORTABLE_KINDS: Kind[] = ["rule", "role", "note"];
const IN_FORCE: Memory["status"][] = ["active", "candidate"];

/** Whether `lift` would accept it. */
export function isLiftable({ memory, store }: StoredMemory): boolean {
  return store.path !== GLOBAL && PORTABLE_KINDS.includes(memory.kind) && IN_FORCE.includes(memory.status);
}

/** Makes a memory hold in every project, and reports on the global copy. Only the user does this. */
export function lift({ memory, store }: StoredMemory): RulingResult {
  requireStatus(memory, IN_FORCE);
  if (store.path === GLOBAL) throw new LcmError(`Memory ${shortId(memory.id)} holds in every project already.`);
  const { kind, body } = memory;
  if (!PORTABLE_KINDS.includes(kind)) {
    throw new LcmError(`A ${kind} belongs to its project. To make a rule of it, use \`lcm store --global\`.`);
  }
  const { global } = store;
  const sessions = findSpeakers({ memory, store });
  const { memory: lifted, changes } = storeNote(global, { kind, text: renderBody(body), origin: "user", sessions });
  recordRulings("Lifted", { memory, store }, ["lift"]);
  // A rule that is contradicted only in part is not superseded.
  const stillActive = findConflicts(global.memories, lifted.id).filter(({ status }) => status === "active");
  return {
    ...reportRuling("Lifted to every project as", { memory: lifted, store: global }, changes),
    caveats: stillActive.map((other) => `It contradicts a global rule, which still holds too: ${quote(other)}`),
    copies: stillActive.map((other) => ({ memory: other, store: global })),
  };
}

/** The sessions whose words a copy would hold, so that purging them erases it too. An edit belongs to them all. */
function findSpeakers({ memory, store }: StoredMemory): { id: string; agent?: string }[] {
  const sources = store.memories.facts.about(memory.id).filter(isSource);
  const verbatim = sources.filter(({ content }) => renderBody(content.body) === renderBody(memory.body));
  const speakers = (verbatim.length ? verbatim : sources).map(({ session, agent }) => ({ id: session, agent }));
  return [...new Map(speakers.map((speaker) => [speaker.id, speaker])).values()];
}

/** The rules that the user has stated in three projects or more and that are not global yet, each with its copies. */
export function findRepeatedRules(home: Home): StoredMemory[][] {
  if (knownProjects(home).length < PROJECTS_TO_SUGGEST) return [];
  const filter = { kinds: ["rule"], statuses: ["active"], origin: "user", limit: RULES_COMPARED } as const;
  const rules = readEveryProject(home, (store) =>
    store.path === GLOBAL ? [] : store.memories.find.all(filter).map((memory) => ({ memory, store })),
  );
  const groupsByKey = new Map<string, StoredMemory[][]>();
  for (const stated of rules) {
    const { text } = stated.memory;
    const keys = [normalised(text), ...findTopics(text)];
    const isRepeat = (group: StoredMemory[]): boolean =>
      group.at(-1)?.store !== stated.store &&
      group.some(({ memory }) => normalised(memory.text) === keys[0] || relate(memory.text, text) === "same");
    const group = keys.flatMap((key) => groupsByKey.get(key) ?? []).find(isRepeat);
    const begun = [stated];
    if (group) group.push(stated);
    else for (const key of keys) groupsByKey.set(key, [...(groupsByKey.get(key) ?? []), begun]);
  }
  const repeated = [...new Set([...groupsByKey.values()].flat())].filter(({ length }) => length >= PROJECTS_TO_SUGGEST);
  // The user has said no once if any copy was declined, or if a global duplicate was forgotten.
  const declined = readEveryProject(home, (store) =>
    repeated.filter((group) =>
      group.some(({ memory, store: { id } }) =>
        store.path === GLOBAL
          ? findRelatives(store.memories, memory.body).duplicates.length > 0
          : id === store.id && wasDeclined({ memory, store }, "lift"),
      ),
    ),
  );
  return repeated.filter((group) => !declined.includes(group));
}

/** Whether the user has said no to a suggestion about a memory. */
export function wasDeclined({ memory, store }: StoredMemory, suggestion: "lift" | "enforce"): boolean {
  const facts = store.memories.facts.about(memory.id);
  return facts.some((fact) => fact.type === "ruled" && fact.ruling === "decline" && fact.key === suggestion);
}
