// Erases old messages from every byte that lcm wrote, and keeps what was learned from them.
import { rmSync } from "node:fs";
import { eraseMessages } from "../../archive/maintain.ts";
import { LcmError } from "../../lib/errors.ts";
import type { Project } from "../../project/project.ts";
import { addTombstones, notePruned } from "../../project/purges.ts";
import { leaveNoTrace } from "../../store/database/erase.ts";
import { isRecovered, setAsideCopies } from "../../store/database/set-aside.ts";
import { deleteEventsBefore } from "../../store/queue/retention.ts";
import { sweep } from "../import/sweep.ts";
import { listCopies } from "./purge.ts";

/**
 * Returns how many messages went, and the damaged databases that were kept because they may hold the only copy of a
 * memory. Stopped half way, it can be run again.
 */
export function pruneMessages(project: Project, before: number): { messages: number; notErased: string[] } {
  // What still waits in the queue is learned first.
  const [failure] = sweep([project]).failures;
  if (failure) throw new LcmError(failure);
  const { archive, files, sidecar } = project;
  project.transaction(() => notePruned(files.pruned, before - 1));
  let messages = 0;
  for (const { id } of archive.sessions().filter(({ startedAt }) => startedAt < before)) {
    project.transaction(() => {
      const ids = eraseMessages(project, id, ({ at }) => at < before).map((message) => message.id);
      addTombstones(files.purgedMessages, ids);
      messages += ids.length;
    });
  }
  deleteEventsBefore(sidecar, before);
  leaveNoTrace(sidecar.db);
  leaveNoTrace(archive.db);
  const notErased = setAsideCopies(project.mainFile).filter((copy) => !isRecovered(copy));
  for (const copy of listCopies(project))
    if (!notErased.some((kept) => copy.startsWith(kept))) rmSync(copy, { force: true, recursive: true });
  return { messages, notErased };
}
