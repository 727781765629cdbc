// What the user can rule about one memory. The terminal and the dashboard both come here, and show the words returned.

import { findEnforcement } from "../../checks/enforcement.ts";
import { isSource, type Ruled as RuledFact } from "../../domain/fact.ts";
import { type Body, getFolder, type Memory, parseBody, shortId } from "../../domain/memory.ts";
import { compare } from "../../learn/compare.ts";
import { findRelatives } from "../../learn/deduplicate.ts";
import { namesFolder } from "../../learn/folders.ts";
import { cleanNote, guessKind, storeNote } from "../../learn/note.ts";
import { type Change, findConflicts, type MemoryWriter, writeMemories } from "../../learn/writer.ts";
import { LcmError } from "../../lib/errors.ts";
import { clip, oneLine } from "../../lib/text.ts";
import { readEveryProject } from "../../project/open.ts";
import type { Project } from "../../project/project.ts";
import { GLOBAL } from "../../project/registry.ts";
import type { StoredMemory } from "../../recall/recalled.ts";
import { requireStatus } from "./lookup.ts";

const MAX_QUOTED_LENGTH = 400;

/** A memory after a ruling, and what happened in words. */
export interface RulingResult extends StoredMemory {
  /** What was done, as in "Forgot 1a2b3c4d: …", and then what that did to other memories. */
  lines: string[];
  /** What the user may expect to have happened, and did not. */
  caveats: string[];
  /** The memories in other stores that the caveats name. */
  copies: StoredMemory[];
}

/** Stores the user's own words. */
export function addByHand(store: Project, text: string, tags?: string[]): RulingResult {
  const { memory, changes } = storeNote(store, { text, tags, origin: "user" });
  return reportRuling(`Stored ${store.path === GLOBAL ? "global " : ""}${memory.kind}`, { memory, store }, changes);
}

/** Vouches for a memory: a candidate becomes active, a superseded or forgotten one holds again, an imported rule is checked. */
export function confirm(found: StoredMemory): RulingResult {
  // Confirming a candidate does not accept its proposed checks, which the user has not seen. A second confirm does.
  const hasProposal = found.memory.status === "active" && "proposedChecks" in found.memory.body;
  return hasProposal ? answerProposal(found, true) : recordRulings("Confirmed", found, ["confirm"]);
}

/** Accepts or drops the checks that a model has proposed for a rule. */
export function answerProposal(found: StoredMemory, accepts: boolean): RulingResult {
  const { id, body } = found.memory;
  if (!("proposedChecks" in body)) throw new LcmError(`No check is proposed for memory ${shortId(id)} any more.`);
  // Not an edit, which would count as confirming the rule's wording.
  if (!accepts) return recordRulings("Kept", found, ["decline"], "enforce");
  const { proposedChecks, ...rest } = body;
  const content = { body: { ...rest, checks: proposedChecks } };
  return writeAndReport("Confirmed", found, (writer) =>
    writer.record({ type: "ruled", memory: id, ruling: "edit", content }),
  );
}

/** A pinned memory is in the block however old it is. Pinning a candidate confirms it. */
export function pin(found: StoredMemory): RulingResult {
  requireStatus(found.memory, ["active", "candidate"]);
  return recordRulings("Pinned", found, found.memory.status === "candidate" ? ["confirm", "pin"] : ["pin"]);
}

export function unpin(found: StoredMemory): RulingResult {
  return recordRulings("Unpinned", found, ["unpin"]);
}

/** Takes a memory out of recall, search and checks. What it superseded stays superseded, unless `restore` is set. */
export function forget(found: StoredMemory, { restore = false } = {}): RulingResult {
  return addCopies(recordRulings("Forgot", found, [restore ? "withdraw" : "forget"]), found.memory.body, "forget");
}

/** Undoes `forget`. Unlike `confirm` it vouches for nothing, so a candidate is a candidate again. */
export function undoForget(found: StoredMemory): RulingResult {
  if (found.memory.status !== "forgotten") throw new LcmError(`Memory ${shortId(found.memory.id)} is not forgotten.`);
  return recordRulings("Restored", found, ["restore"]);
}

/** Gives a memory the user's own wording, which confirms it. A note that now reads as a rule becomes one. */
export function edit({ memory, store }: StoredMemory, wording: string): RulingResult {
  requireStatus(memory, ["active", "candidate"]);
  const { id } = memory;
  const text = cleanNote(store, wording);
  const kind = ["note", "role"].includes(memory.kind) && guessKind(text) === "rule" ? "rule" : memory.kind;
  const folder = getFolder(memory.body);
  // The rule keeps its folder, unless the old wording named it and the new one does not.
  const keepsFolder = folder && (namesFolder(text, folder) || !namesFolder(memory.text, folder));
  const body: Body = keepsFolder ? { kind: "rule", text, folder } : parseBody(kind, text);
  const edited = writeAndReport(kind === memory.kind ? "Edited" : "Edited into rule", { memory, store }, (writer) => {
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
  if (folder && !keepsFolder && kind === "rule")
    edited.lines.push(`It now holds in the whole project. To keep it to ${oneLine(folder)}/, name that folder.`);
  return text === memory.text ? edited : addCopies(edited, memory.body, "edit");
}

/** Records rulings that have no wording of their own. `verb` opens the report. */
export function recordRulings(
  verb: string,
  found: StoredMemory,
  rulings: RuledFact["ruling"][],
  key?: string,
): RulingResult {
  return writeAndReport(verb, found, (writer) => {
    for (const ruling of rulings) writer.record({ type: "ruled", memory: found.memory.id, ruling, key });
  });
}

export function reportRuling(verb: string, { memory, store }: StoredMemory, changes: Change[] = []): RulingResult {
  const others = changes.map((change) => change.memory).filter(({ id }) => id !== memory.id);
  const state = ["candidate", "superseded"].includes(memory.status) ? memory.status : findEnforcement(memory, store);
  const lines = [
    `${verb} ${quote(memory)}${state ? ` (${state})` : ""}`,
    ...others.map((other) => `${other.status === "active" ? "Restored" : "Superseded"} ${quote(other)}`),
  ];
  return { memory, store, lines, caveats: [], copies: [] };
}

export function quote({ id, text }: Memory): string {
  return `${shortId(id)}: ${clip(oneLine(text), MAX_QUOTED_LENGTH)}`;
}

/** The active memories of a store that say the same as any of some bodies. */
function findCopies(store: Project, bodies: Body[]): StoredMemory[] {
  const duplicates = bodies.flatMap((body) => findRelatives(store.memories, body).duplicates);
  const distinct = new Map(duplicates.map((memory) => [memory.id, memory]));
  return [...distinct.values()].filter(({ status }) => status === "active").map((memory) => ({ memory, store }));
}

/** A lifted rule and its global copy are two memories, and a ruling on one leaves the other as it is. */
function addCopies(ruled: RulingResult, body: Body, command: "forget" | "edit"): RulingResult {
  const isGlobal = ruled.store.path === GLOBAL;
  // A copy keeps the wording that it was lifted with, so earlier wordings are searched for too.
  const facts = ruled.store.memories.facts.about(ruled.memory.id);
  const edits = facts.flatMap((fact) => (fact.type === "ruled" && fact.content?.body) || []);
  const earlier = edits.length ? [facts.find(isSource)?.content.body ?? [], edits.slice(0, -1)].flat() : [];
  const copies = readEveryProject(ruled.store.home, (store) =>
    (store.path === GLOBAL) === isGlobal ? [] : findCopies(store, [body, ...earlier]),
  );
  const caveats = copies.map(({ memory, store }) => {
    const what = command === "edit" || compare(body, memory.body) !== "same" ? "The earlier wording" : "The same";
    const where = isGlobal ? oneLine(store.path) : "every project";
    return `${what} still holds in ${where}. To ${command} that too: \`lcm ${command} ${shortId(memory.id)}\``;
  });
  return { ...ruled, caveats, copies };
}

function writeAndReport(
  verb: string,
  { memory, store }: StoredMemory,
  work: (writer: MemoryWriter) => void,
): RulingResult {
  const changes = writeMemories(store, work);
  return reportRuling(verb, { memory: store.memories.find.get(memory.id) ?? memory, store }, changes);
}
