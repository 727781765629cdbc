// What the user can rule about one memory. The terminal and the dashboard both come here.

import type { Memory } from "../../domain/memory.ts";
import { compare } from "../../learn/compare.ts";
import { identityCue, relativesOf } from "../../learn/deduplicate.ts";
import { cleanNote, storeNote } from "../../learn/note.ts";
import { reword, settle } from "../../learn/settle.ts";
import type { Recalled } from "../../recall/recalled.ts";
import type { Project } from "../../store/project/project.ts";
import { addTombstones } from "../../store/project/tombstones.ts";
import { requireStanding } from "./lookup.ts";

export interface Ruled {
  memory: Memory;
  /** Other memories that it superseded, or that hold again. */
  others: Memory[];
}

/** Stores the user's own words. */
export function addByHand(store: Project, text: string, tags?: string[]): Ruled {
  const { memory, changes } = storeNote(store, { text, tags, voice: "user" });
  return { memory, others: changes.map((change) => change.memory).filter(({ id }) => id !== memory.id) };
}

/** Vouches for a memory: a candidate becomes active, a superseded one holds again, an imported rule is checked. */
export function confirm({ memory, store }: Recalled): Ruled {
  requireStanding(memory, ["active", "candidate", "superseded"]);
  return rule(store, memory, "confirmed", (now) => store.memories.rule(memory.ref, "confirmedAt", now));
}

/** A pinned memory is in the block however old it is. Pinning a candidate confirms it. */
export function pin({ memory, store }: Recalled): Ruled {
  requireStanding(memory, ["active", "candidate"]);
  return rule(store, memory, "pinned", (now) => {
    store.memories.rule(memory.ref, "pinnedAt", now);
    if (memory.status === "candidate") store.memories.rule(memory.ref, "confirmedAt", now);
  });
}

export function unpin({ memory, store }: Recalled): Ruled {
  return rule(store, memory, "unpinned", () => store.memories.rule(memory.ref, "pinnedAt", undefined));
}

/** Takes a memory out of recall, search and checks. What it superseded stays superseded, unless `restore` is set. */
export function forget({ memory, store }: Recalled, { restore = false } = {}): Ruled {
  const { memories } = store;
  const keys = memories.sources.of(memory.ref).map(({ key }) => key);
  addTombstones(store.files.forgottenEvents, keys);
  return rule(store, memory, undefined, (now) => {
    // Never before it was said, whatever the clock of the machine that wrote the transcript.
    memories.rule(memory.ref, "forgottenAt", Math.max(now, memory.lastAt));
    memories.rule(memory.ref, "pinnedAt", undefined);
    memories.rule(memory.ref, "withdrawnAt", restore ? now : undefined);
  });
}

/** Gives a memory the user's own wording, which confirms it. */
export function edit({ memory, store }: Recalled, wording: string): Ruled {
  requireStanding(memory, ["active", "candidate"]);
  const { memories } = store;
  const { ref, kind } = memory;
  const edited = { kind, text: cleanNote(store, wording) };
  return rule(store, memory, undefined, (now) => {
    memories.journal.record(ref, { at: now, change: "edited", detail: memory.text });
    memories.rule(ref, "editedAt", now);
    memories.rule(ref, "confirmedAt", now);
    // The old words, if they are said again, are no longer this memory.
    const formerly = [memory, ...memories.sources.of(ref)].map(({ text }) => identityCue({ kind, text }));
    memories.cues.remove(ref, formerly);
    memories.cues.add(ref, [identityCue(edited)]);
    reword(memories, memory, edited.text);

    for (const rival of memories.rivals(ref).flatMap((known) => memories.get(known.ref) ?? [])) {
      const stillHolds = rival.supersededBy === memory.id || compare(edited, rival) === "conflict";
      if (!stillHolds) memories.removeRivals(ref, rival.ref);
    }
    // A twin is overruled too, so that the same rule is not given twice.
    const { twins, rivals } = relativesOf(memories, edited);
    for (const other of [...twins, ...rivals]) if (other.ref !== ref) memories.addRivals(ref, other.ref);
  });
}

function rule(store: Project, { ref }: Memory, change: string | undefined, apply: (now: number) => void): Ruled {
  return store.transaction(() => {
    const now = Date.now();
    if (change) store.memories.journal.record(ref, { at: now, change });
    apply(now);
    const others = settle(store, [ref]).filter(({ memory }) => memory.ref !== ref);
    return { memory: store.memories.get(ref) as Memory, others: others.map(({ memory }) => memory) };
  });
}
