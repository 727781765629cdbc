// A fork repeats its parent's messages, and the archive stores them once, with the session that it read first. When
// that was the fork, the archive notes it, so that purging the parent finds them.
import { existsSync } from "node:fs";
import type { Transcript } from "../../agents/agent.ts";
import { getAgent } from "../../agents/index.ts";
import type { Archive } from "../../store/archive/archive.ts";
import { findHolders, noteFork } from "../../store/archive/forks.ts";

/**
 * Notes the forks that hold any of these messages of a transcript. `listed` are transcripts as their agent orders them,
 * parents first; by default the two in question are looked up.
 */
export function noteForksReadFirst(
  archive: Archive,
  { agent, location, sessionId }: Transcript & { agent: string },
  keys: string[],
  listed?: Transcript[],
): void {
  const { history } = getAgent(agent);
  for (const holder of findHolders(archive, keys)) {
    if (holder.id === sessionId) continue;
    const paths = [holder.location ?? "", location]
      .map((each) => history.getFile?.(each) ?? each)
      .filter((path) => existsSync(path));
    const order = (listed ?? history.find(paths).transcripts).map((each) => each.sessionId);
    // If the transcript of the session that holds the message is gone, that session is assumed to be the parent.
    const isFork = order.includes(sessionId) && order.indexOf(sessionId) < order.indexOf(holder.id);
    if (isFork) noteFork(archive, { parent: sessionId, fork: holder.id, lastKey: holder.lastKey });
  }
}
