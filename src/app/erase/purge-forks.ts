import { getAgent } from "../../agents/index.ts";
import { eraseOpening } from "../../archive/maintain.ts";
import { purgeSessionMemories } from "../../learn/erase.ts";
import type { Project } from "../../project/project.ts";
import { addTombstones, notePurged } from "../../project/purges.ts";
import { listForks } from "../../store/archive/forks.ts";
import { messageId } from "../../store/archive/message-id.ts";
import { deleteEvents } from "../../store/sidecar/retention.ts";
import { noteForksReadFirst } from "../import/forks.ts";
import { planImport } from "../import/import.ts";

/** Erases a session's words from the forks that repeat them, and adds tombstones for those that lcm has not read in any session. */
export function purgeFromForks(project: Project, sessionId: string): void {
  const { archive, files } = project;
  const listed = planImport(project.home).transcripts;
  const unread: string[] = [];
  for (const transcript of listed.filter((each) => each.sessionId === sessionId)) {
    for (const { entries } of getAgent(transcript.agent).history.read(transcript)) {
      const keys = entries.map(({ message }) => message.key);
      noteForksReadFirst(archive, transcript, keys, listed);
      for (const key of keys) if (archive.findPlace(key) === undefined) unread.push(messageId(key));
    }
  }
  project.transaction(() => {
    addTombstones(files.purgedMessages, unread);
    archive.addTombstones(unread);
    for (const { fork, lastKey } of listForks(archive).filter(({ parent }) => parent === sessionId)) {
      const erased = eraseOpening(project, fork, lastKey);
      const until = erased.find(({ id }) => id === messageId(lastKey))?.at;
      if (until === undefined) continue;
      addTombstones(
        files.purgedMessages,
        erased.map(({ id }) => id),
      );
      notePurged(files.purges, [fork], until);
      const period = { from: 0, to: until };
      for (const key of deleteEvents(project.sidecar, fork, period)) project.memories.ledger.enter(key);
      purgeSessionMemories(project, fork, period);
    }
  });
}
