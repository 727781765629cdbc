import { type Memory, shortId } from "../../domain/memory.ts";
import { LcmError } from "../../lib/errors.ts";
import { clip, oneLine } from "../../lib/text.ts";
import { Project } from "../../project/project.ts";
import { knownProjects } from "../../project/registry.ts";
import type { StoredMemory } from "../../recall/recalled.ts";

const MAX_NEAR_MATCHES = 8;

/** The memory whose id starts with what was typed: here, among the global ones, or else in any other project. */
export function lookUpMemory(project: Project, typed: string): StoredMemory {
  const prefix = typed.trim().toLowerCase();
  if (!prefix) throw new LcmError("The id is empty. `lcm list` shows the ids.");
  const here = matches(project.stores, prefix);
  const found = here.length ? here : elsewhere(project, prefix);
  const [only] = found;
  if (only && found.length === 1) return only;
  const name = JSON.stringify(clip(oneLine(typed), 40));
  if (only)
    throw new LcmError(`More than one memory has an id that starts with ${name}. Give more of it:${listed(found)}`);

  for (let length = Math.min(prefix.length - 1, 16); length >= 0; length--) {
    const near = matches(project.stores, prefix.slice(0, length)).filter(({ memory }) => memory.status !== "forgotten");
    if (near.length)
      throw new LcmError(`No memory has the id ${name}. The nearest:${listed(near)}\n\`lcm list\` shows all.`);
  }
  throw new LcmError(`No memory has the id ${name}. \`lcm list --all-projects\` shows what there is.`);
}

function matches(stores: Project[], prefix: string): StoredMemory[] {
  return stores.flatMap((store) =>
    store.memories.find.byId(prefix, MAX_NEAR_MATCHES).map((memory) => ({ memory, store })),
  );
}

function elsewhere({ home, stores }: Project, prefix: string): StoredMemory[] {
  const others = knownProjects(home).filter(({ id }) => !stores.some((store) => store.id === id));
  return others.flatMap((record) => {
    const other = new Project(home, record);
    try {
      return matches([other], prefix);
    } finally {
      other.close(); // It opens again if it is the one.
    }
  });
}

function listed(found: StoredMemory[]): string {
  const line = ({ id, status, text }: Memory): string =>
    `\n  ${id}  ${status === "forgotten" ? "(forgotten)" : clip(oneLine(text), 60)}`;
  return found.map(({ memory }) => line(memory)).join("");
}

/** Refuses to act on a memory that is no longer in force. */
export function requireStatus({ id, status }: Memory, allowed: Memory["status"][]): void {
  if (allowed.includes(status)) return;
  const state = status === "candidate" ? "a candidate" : status;
  throw new LcmError(`Memory ${shortId(id)} is ${state}. \`lcm confirm ${shortId(id)}\` makes it active.`);
}
