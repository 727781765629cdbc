// What the user can rule about one memory. The terminal and the dashboard both come here.

import type { Ruled as RuledFact } from "../../domain/fact.ts";
import { type Body, getFolder, type Memory, parseBody } from "../../domain/memory.ts";
import { compare } from "../../learn/compare.ts";
import { findRelatives } from "../../learn/deduplicate.ts";
import { namesFolder } from "../../learn/folders.ts";
import { cleanNote, storeNote } from "../../learn/note.ts";
import { type Change, findConflicts, type MemoryWriter, writeMemories } from "../../learn/writer.ts";
import type { Project } from "../../project/project.ts";
import type { Recalled } from "../../recall/recalled.ts";
import { requireStatus } from "./lookup.ts";

export interface Ruled {
  memory: Memory;
  /** Other memories that it superseded, or that hold again. */
  others: Memory[];
}

/** Stores the user's own words. */
export function addByHand(store: Project, text: string, tags?: string[]): Ruled {
  const { memory, changes } = storeNote(store, { text, tags, origin: "user" });
  return summarise(memory, changes);
}

/** Vouches for a memory: a candidate becomes active, a superseded or forgotten one holds again, an imported rule is checked. */
export function confirm(found: Recalled): Ruled {
  // A candidate's checks wait for a second word, since its receipt did not show them.
  const hasProposal = found.memory.status === "active" && "proposedChecks" in found.memory.body;
  return hasProposal ? answerProposal(found, true) : rule(found, ["confirm"]);
}

/** Accepts or drops the checks that a model has proposed for a rule. */
export function answerProposal(found: Recalled, accepts: boolean): Ruled {
  const { id, body } = found.memory;
  if (!("proposedChecks" in body)) return summarise(found.memory, []);
  const { proposedChecks, ...rest } = body;
  const content = { body: accepts ? { ...rest, checks: proposedChecks } : rest };
  return write(found, (writer) => writer.record({ type: "ruled", memory: id, ruling: "edit", content }));
}

/** A pinned memory is in the block however old it is. Pinning a candidate confirms it. */
export function pin(found: Recalled): Ruled {
  requireStatus(found.memory, ["active", "candidate"]);
  return rule(found, found.memory.status === "candidate" ? ["confirm", "pin"] : ["pin"]);
}

export function unpin(found: Recalled): Ruled {
  return rule(found, ["unpin"]);
}

/** Takes a memory out of recall, search and checks. What it superseded stays superseded, unless `restore` is set. */
export function forget(found: Recalled, { restore = false } = {}): Ruled {
  return rule(found, [restore ? "withdraw" : "forget"]);
}

/** Gives a memory the user's own wording, which confirms it. */
export function edit({ memory, store }: Recalled, wording: string): Ruled {
  requireStatus(memory, ["active", "candidate"]);
  const { id } = memory;
  const text = cleanNote(store, wording);
  const folder = getFolder(memory.body);
  // The old wording's folder goes only if the new wording leaves out the name that the old one gave.
  const keepsFolder = folder && (namesFolder(text, folder) || !namesFolder(memory.text, folder));
  const body: Body = keepsFolder ? { kind: "rule", text, folder } : parseBody(memory.kind, text);
  return write({ memory, store }, (writer) => {
    writer.record({ type: "ruled", memory: id, ruling: "edit", content: { body } });
    for (const other of findConflicts(store.memories, id)) {
      if (other.supersededBy === id || compare(body, other.body) === "conflict") continue;
      writer.record({ type: "linked", memory: id, target: other.id, relation: "unrelated" });
    }
    // A duplicate is overruled too, so that the same rule is not given twice.
    const { duplicates, conflicts } = findRelatives(store.memories, body);
    for (const other of [...duplicates, ...conflicts]) {
      if (other.id !== id) writer.record({ type: "linked", memory: id, target: other.id, relation: "conflict" });
    }
  });
}

export function rule(found: Recalled, rulings: RuledFact["ruling"][]): Ruled {
  return write(found, (writer) => {
    for (const ruling of rulings) writer.record({ type: "ruled", memory: found.memory.id, ruling });
  });
}

function write({ memory, store }: Recalled, work: (writer: MemoryWriter) => void): Ruled {
  const changes = writeMemories(store, work);
  return summarise(store.memories.find.get(memory.id) ?? memory, changes);
}

function summarise(memory: Memory, changes: Change[]): Ruled {
  return { memory, others: changes.map((change) => change.memory).filter(({ id }) => id !== memory.id) };
}
