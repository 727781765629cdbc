// Takes in what teammates share. It is untrusted, so only its words are used: ids, times and origin are made here.

import * as z from "zod";
import { MEMBER, NO_SESSION, type Saying } from "../../domain/fact.ts";
import { type Body, parseBody, shortId } from "../../domain/memory.ts";
import { findRelatives } from "../../learn/deduplicate.ts";
import { findLastEdit } from "../../learn/derive.ts";
import { categoryTag } from "../../learn/lesson.ts";
import { writeInBatches } from "../../learn/rebuild.ts";
import type { MemoryWriter } from "../../learn/writer.ts";
import { MAX_NOTE_CHARACTERS } from "../../lib/limits.ts";
import { isRooted } from "../../lib/paths.ts";
import { fingerprint, oneLine, printable } from "../../lib/text.ts";
import type { Project } from "../../project/project.ts";
import { newId } from "../../store/memory/fact-log.ts";
import { MAX_SHARES, type Member, type Share } from "../../store/sync/team-server.ts";
import { HAS_TRACES } from "../segments.ts";
import { SHAREABLE_KINDS } from "./outgoing.ts";

const wordsSchema = z.object({
  kind: z.enum(SHAREABLE_KINDS),
  text: z.string().max(MAX_NOTE_CHARACTERS),
  folder: z
    .string()
    .max(1000)
    .refine((folder) => folder === oneLine(folder) && !isRooted(folder) && !folder.split(/[\\/]/).includes(".."))
    .nullable(),
});

/** Applies the shares of a member that are later than those seen before. Returns how many that were. */
export function receiveShares(project: Project, member: Member, shares: Share[]): number {
  const log = project.memories.syncLog;
  const prefix = `share:${member.role}:`;
  let room = MAX_SHARES - log.countNotes(prefix);
  const arrivals = shares.flatMap((share): Arrival[] => {
    const { id, revision } = share;
    const key = fingerprint(member.role, id);
    // A server that was restored from a backup offers old revisions again.
    const seen = log.getNote(prefix + key);
    if (seen === undefined ? room-- <= 0 : revision <= Number(seen)) return [];
    return [{ name: member.name, key, revision, body: readBody(project, share) }];
  });
  let received = 0;
  writeInBatches(project, arrivals, (writer, arrival) => {
    log.setNote(prefix + arrival.key, String(arrival.revision));
    if (replaceShare(project, writer, arrival)) received++;
  });
  return received;
}

/** Undefined for a share that was taken back, or is not one that lcm would have sent. */
function readBody(project: Project, share: Share): Body | undefined {
  const { data } = wordsSchema.safeParse(share);
  const text = data && project.redact(printable(data.text)).trim();
  if (!data || !text) return undefined;
  const { kind, folder } = data;
  return kind === "rule" && folder ? { kind, text, folder: project.redact(folder) } : parseBody(kind, text);
}

interface Arrival {
  name: string;
  /** The same for every revision of a share. */
  key: string;
  revision: number;
  body?: Body;
}

/** Each wording is a memory of its own, so a confirmation never carries over to words that the user has not seen. */
function replaceShare(project: Project, writer: MemoryWriter, arrival: Arrival): boolean {
  const { name, key, body } = arrival;
  const { facts, find } = writer.store;
  const held = facts.fromEvent(key);
  if (JSON.stringify(held[0]?.content.body) === JSON.stringify(body)) return false;
  for (const { id, memory } of held) {
    // If the user has reworded it, those words are their own, and stay.
    const reworded = findLastEdit(facts.about(memory))?.content?.body;
    if (reworded) {
      const content = { body: reworded, origin: "user", trust: "firm", tags: ["source:user"] } satisfies Saying;
      writer.record({ type: "said", memory, key: newId(), session: NO_SESSION, content });
    }
    const wasConfirmed = find.get(memory)?.origin === "user" && facts.sources(memory).length === 1;
    if (wasConfirmed) {
      const what = body
        ? "changed a memory that you had confirmed. See `lcm review`."
        : `took back memory ${shortId(memory)}.`;
      project.notify(`${name} ${what}`);
    }
    project.memories.syncLog.setNote(HAS_TRACES, "yes");
    writer.add({ ...facts.stamp({ type: "erased", memory, target: id }), author: MEMBER + name });
    writer.derive(memory);
  }
  if (body) addShare(project, writer, { ...arrival, body });
  return true;
}

/** It is never merged with another memory, where it could lend its words to the user's authority. */
function addShare(project: Project, writer: MemoryWriter, { name, key, revision, body }: Required<Arrival>): void {
  const { duplicates, conflicts } = findRelatives(writer.store, body);
  if (duplicates.some(({ status, origin }) => status === "active" && origin === "user")) return;
  // The same on each of the user's machines, so that confirming it on one holds on all.
  const memory = fingerprint(key, revision, JSON.stringify(body)).slice(0, 16);
  const globals = project.global.exists ? findRelatives(project.global.memories, body).conflicts : [];
  // Memories in different stores cannot be linked, so one that contradicts a global rule waits as a candidate.
  const trust = globals.some(({ status }) => status === "active") ? "passing" : "firm";
  const content = { body, origin: "team", trust, tags: ["source:team", categoryTag(body.kind)] } satisfies Saying;
  const said = writer.store.facts.stamp({ type: "said", memory, key, session: NO_SESSION, content });
  writer.add({ ...said, id: fingerprint("said", memory), author: MEMBER + name });
  for (const { id, status } of conflicts) {
    if (status === "active") writer.record({ type: "linked", memory, target: id, relation: "conflict" });
  }
  writer.derive(memory);
}
