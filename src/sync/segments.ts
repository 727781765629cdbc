// Moves one store's facts to and from the remote, as segments: encrypted files that are never changed and whose names
// are never reused. A store reads each segment that it does not know, and sends each fact that is in none. With no
// cursor to go wrong, it does not matter in what order files arrive, how often, or whether the remote was rolled back.
import { randomBytes } from "node:crypto";
import { DEVICE, type Fact, SELF } from "../domain/fact.ts";
import { redactFact } from "../learn/erase.ts";
import { addForeignFacts } from "../learn/foreign-facts.ts";
import { asArray } from "../lib/json.ts";
import type { Project } from "../project/project.ts";
import type { Remote } from "../store/sync/remote.ts";
import { isFact } from "./fact-schema.ts";
import type { SyncKey } from "./key.ts";

/** Channel, time, device and a random part. Anything else, such as a file-sharing program's draft, is ignored. */
const SEGMENT_NAME = /^[\da-f]{16}-[\da-f]{12}-[\da-f]{16}-[\da-f]{8}$/;
const SEGMENT_FACTS = 2000;
/** A device writes a small segment at most syncs. Merging them keeps the remote's listing short. */
const MAX_SMALL_SEGMENTS = 32;
/** Set from before an erasure blanks a fact here until its words have left the files, so that a kill cannot skip that. */
export const HAS_TRACES = "has-traces";

/** One sync's view of the remote. */
export interface SyncRun {
  remote: Remote;
  key: SyncKey;
  device: string;
  /** The remote's files, kept up to date with this sync's own changes. */
  names: Set<string>;
  /** Segments that some device has reported as damaged. */
  reported: Set<string>;
  /** What this sync could not read: damaged segments, and those with facts of a later version. */
  damaged: Set<string>;
  partial: Set<string>;
}

/** Takes in the segments of some channels that are new to a store. Returns how many facts were new. */
export async function pull(run: SyncRun, project: Project, channels: string[]): Promise<number> {
  const log = project.memories.syncLog;
  const segments = log.listSegments();
  for (const { name } of segments) if (!run.names.has(name)) log.removeSegment(name);
  const known = new Set(segments.filter(({ isPartial }) => !isPartial).map(({ name }) => name));
  const unread = listSegments(run, channels).filter((name) => !known.has(name));
  const authors = new Set(unread.length ? log.listAuthors() : []);
  if (unread.length > MAX_SMALL_SEGMENTS) project.memories.db.expectBulk();
  let added = 0;
  for (const name of unread) {
    const bytes = (await run.remote.read([name])).get(name);
    const content = bytes && run.key.decrypt(name, bytes);
    if (bytes && !content) run.damaged.add(name);
    if (!content) continue;
    const facts = asArray(content).filter(isFact);
    const isPartial = !Array.isArray(content) || facts.length < content.length;
    if (isPartial) run.partial.add(name);
    if (facts.some((fact) => fact.type === "erased" && log.hasWords(fact.target))) log.setNote(HAS_TRACES, "yes");
    for (const { type, author } of facts) if (type === "said") authors.add(author);
    // A device has compared its own memories with each other already, and comparing is most of the cost.
    added += addForeignFacts(project, prepareToStore(project, facts), { compare: authors.size > 1 });
    log.addSegment(name, facts, isPartial);
  }
  return added;
}

/** Sends the facts that a channel lacks, and replaces the segments that need it. Returns how many facts it lacked. */
export async function push(run: SyncRun, project: Project, channel: string): Promise<number> {
  const log = project.memories.syncLog;
  const unsent = log.findUnsent(channel);
  await writeSegments(run, project, channel, unsent);

  const segments = log.listSegments();
  const damaged = segments.map(({ name }) => name).filter((name) => run.reported.has(name));
  for (const name of new Set([...log.findSegmentsToBlank(), ...damaged])) await replaceSegments(run, project, [name]);

  const small = log
    .listSegments()
    .filter(({ name, size }) => name.startsWith(channel) && name.includes(run.device) && size < SEGMENT_FACTS / 2)
    .map(({ name }) => name);
  if (small.length > MAX_SMALL_SEGMENTS) await replaceSegments(run, project, small);
  return unsent.length;
}

/** The oldest first. */
export function listSegments({ names }: SyncRun, channels: string[]): string[] {
  return [...names].filter((name) => channels.includes(getChannel(name)) && SEGMENT_NAME.test(name)).sort();
}

function getChannel(name: string): string {
  return name.slice(0, name.indexOf("-"));
}

/** Erased words are dropped first, so that they are not written even for a moment. */
function prepareToStore(project: Project, facts: Fact[]): Fact[] {
  const erased = new Set(facts.flatMap((fact) => (fact.type === "erased" ? fact.target : [])));
  return facts.map((fact) => {
    if (!("content" in fact)) return fact;
    if (!erased.has(fact.id) && !project.memories.facts.isErased(fact.id)) return redactFact(fact, project.redactAgain);
    const { content, session, ...blank } = { session: undefined, ...fact };
    return blank;
  });
}

/** Writes the facts of some segments again as they are now, without any erased words, and then deletes those segments. */
async function replaceSegments(run: SyncRun, project: Project, names: string[]): Promise<void> {
  const log = project.memories.syncLog;
  await writeSegments(run, project, getChannel(names[0] as string), log.findContents(names));
  await run.remote.remove(names);
  for (const name of names) {
    run.names.delete(name);
    log.removeSegment(name);
  }
}

async function writeSegments(run: SyncRun, project: Project, channel: string, seqs: number[]): Promise<void> {
  const { remote, key, device } = run;
  for (let start = 0; start < seqs.length; start += SEGMENT_FACTS) {
    const facts = project.memories.facts.bySeq(seqs.slice(start, start + SEGMENT_FACTS)).map((fact) => ({
      ...redactFact(fact, project.redactAgain),
      author: fact.author === SELF ? DEVICE + device : fact.author,
    }));
    const name = [channel, Date.now().toString(16).padStart(12, "0"), device, randomBytes(4).toString("hex")].join("-");
    await remote.write(name, key.encrypt(name, facts));
    run.names.add(name);
    project.memories.syncLog.addSegment(name, facts);
  }
}
