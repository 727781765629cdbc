import { type Kind, type Memory, renderBody, shortId } from "../../domain/memory.ts";
import { normalised } from "../../learn/compare.ts";
import { findRelatives } from "../../learn/deduplicate.ts";
import { storeNote } from "../../learn/note.ts";
import { LcmError } from "../../lib/errors.ts";
import type { Project } from "../../project/project.ts";
import { GLOBAL } from "../../project/registry.ts";
import type { Recalled } from "../../recall/recalled.ts";
import { findTopics, relate } from "../../rules/meaning/relate.ts";
import { everyProject } from "../import/open-project.ts";
import { requireStatus } from "./lookup.ts";
import { rule } from "./rulings.ts";

const PROJECTS_TO_SUGGEST = 3;
/** Of each project, the most recent. */
const RULES_COMPARED = 1000;
const PORTABLE_KINDS: Kind[] = ["rule", "role", "note"];
const IN_FORCE: Memory["status"][] = ["active", "candidate"];

/** Whether `lift` would accept it. */
export function isLiftable({ memory, store }: Recalled): boolean {
  return store.path !== GLOBAL && PORTABLE_KINDS.includes(memory.kind) && IN_FORCE.includes(memory.status);
}

/** Makes a memory hold in every project, and returns the global copy. Only the user does this. */
export function lift({ memory, store }: Recalled): Memory {
  requireStatus(memory, IN_FORCE);
  if (store.path === GLOBAL) throw new LcmError(`Memory ${shortId(memory.id)} holds in every project already.`);
  const { kind, body } = memory;
  if (!PORTABLE_KINDS.includes(kind)) {
    throw new LcmError(`A ${kind} belongs to its project. To make a rule of it, use \`lcm store --global\`.`);
  }
  const lifted = storeNote(store.global, { kind, text: renderBody(body), origin: "user" }).memory;
  rule({ memory, store }, ["lift"]);
  return lifted;
}

/** The global memories that say the same as a project's, and so go on holding when that is forgotten. */
export function findGlobalDuplicates({ memory, store }: Recalled): Memory[] {
  if (store.path === GLOBAL || !store.global.exists) return [];
  return findRelatives(store.global.memories, memory.body).duplicates.filter(({ status }) => status === "active");
}

/** This project's rules that the user has stated in three projects or more, and that are not global yet. */
export function liftSuggestions(project: Project): { memory: Memory; projects: number }[] {
  const rulesOf = ({ memories }: Project): Memory[] =>
    memories.find.all({ kinds: ["rule"], statuses: ["active"], origin: "user", limit: RULES_COMPARED });
  const keysOf = (text: string): string[] => [normalised(text), ...findTopics(text)];
  const own = (project.exists ? rulesOf(project) : []).map((memory) => ({ memory, projects: 1 }));
  const byKey = new Map<string, typeof own>();
  for (const rule of own) for (const key of keysOf(rule.memory.text)) byKey.set(key, [...(byKey.get(key) ?? []), rule]);

  for (const other of own.length ? everyProject(project.home) : []) {
    if (other.path === project.path || other.path === GLOBAL) continue;
    const shared = rulesOf(other).flatMap(({ text }) =>
      keysOf(text)
        .flatMap((key) => byKey.get(key) ?? [])
        .filter(({ memory }) => normalised(memory.text) === normalised(text) || relate(memory.text, text) === "same"),
    );
    for (const rule of new Set(shared)) rule.projects++;
  }
  // A forgotten duplicate counts: the user has said no to it once.
  const isGlobal = (memory: Memory): boolean =>
    project.global.exists && findRelatives(project.global.memories, memory.body).duplicates.length > 0;
  return own.filter(({ memory, projects }) => projects >= PROJECTS_TO_SUGGEST && !isGlobal(memory));
}
