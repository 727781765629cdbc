import type { PastTranscript } from "../../agents/agent.ts";
import { getAgent } from "../../agents/index.ts";
import type { Place } from "../../domain/activity.ts";
import { locate } from "../../project/locate.ts";
import type { Project } from "../../project/project.ts";
import { type Batch, readSession } from "./read-transcript.ts";

/**
 * In characters of JSON. A commit rewrites most pages of the tables whose keys are hashes, so groups grow with those,
 * as far as memory allows. The first are small, so that the thread that stores them need not wait.
 */
const GROUP_SIZE = { first: 80_000, growth: 1.25, most: 900_000 };
/** What is read and not kept counts a little too, so that progress is still reported. */
const BYTES_TO_A_CHARACTER = 100;

export type Group = string[];

export interface PlannedTranscript extends PastTranscript {
  agent: string;
  project: string;
}

/**
 * Reads transcripts into groups of batches, each for one transaction: most are too short to be worth their own.
 * A batch waits as JSON, which the garbage collector need not look into, and which crosses between threads quickly.
 */
export function* readGroups(project: Project, transcripts: PlannedTranscript[]): Generator<Group> {
  const places = new Map<string, Place>();
  let group: Group = [];
  let size = 0;
  let limit = GROUP_SIZE.first;
  for (const session of groupBySession(transcripts)) {
    const [{ agent, folder }] = session;
    const place = places.get(folder) ?? locate(project.home, folder);
    places.set(folder, place);
    for (const batch of readSession({ project, place }, getAgent(agent), session)) {
      const json = JSON.stringify(batch);
      group.push(json);
      size += json.length + batch.load.bytes / BYTES_TO_A_CHARACTER;
      if (size < limit && mayReadAhead(project)) continue;
      yield group;
      group = [];
      size = 0;
      limit = Math.min(limit * GROUP_SIZE.growth, GROUP_SIZE.most);
    }
  }
  if (group.length) yield group;
}

/** Each session's transcript, followed by its subagents'. */
function groupBySession(transcripts: PlannedTranscript[]): Iterable<[PlannedTranscript, ...PlannedTranscript[]]> {
  const sessions = new Map<string, [PlannedTranscript, ...PlannedTranscript[]]>();
  for (const transcript of transcripts) {
    const key = `${transcript.sessionId} ${transcript.folder}`;
    if (!sessions.get(key)?.push(transcript)) sessions.set(key, [transcript]);
  }
  return sessions.values();
}

export function* unpackGroup(group: Group): Generator<Batch> {
  for (const json of group) yield JSON.parse(json);
}

/**
 * False once lcm has been paused. To tell whether a compaction summary covers a pause, the session's earlier messages
 * must be stored first.
 */
export function mayReadAhead(project: Project): boolean {
  return project.pauses.length === 0;
}
