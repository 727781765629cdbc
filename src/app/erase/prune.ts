// Erases old messages from every byte that lcm wrote, and keeps what was learned from them.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { eraseMessages } from "../../archive/maintain.ts";
import { writeDurableFile } from "../../lib/files.ts";
import type { Project } from "../../project/project.ts";
import { addTombstones, notePruned } from "../../project/purges.ts";
import { wipeDeletedBytes } from "../../store/database/erase.ts";
import { isRecovered, setAsideCopies } from "../../store/database/set-aside.ts";
import { deleteEventsBefore } from "../../store/sidecar/retention.ts";
import { requireSwept } from "../upkeep/sweep.ts";
import { listCopies } from "./purge.ts";

/**
 * Returns how many messages went, and the damaged databases that were kept because they may hold the only copy of a
 * memory. Stopped half way, it can be run again.
 */
export function pruneMessages(project: Project, before: number): { messages: number; notErased: string[] } {
  // What still waits in the queue is learned first.
  requireSwept([project]);
  const { archive, files, sidecar } = project;
  project.transaction(() => notePruned(files.pruned, before - 1));
  const sessions = archive.sessions().filter(({ startedAt }) => startedAt < before);
  // Rewriting a large database locks it for seconds, so it is done only while this marker file exists.
  const owed = join(files.folder, "prune-unfinished.txt");
  if (sessions.length) writeDurableFile(owed, "");
  let messages = 0;
  for (const { id } of sessions) {
    project.transaction(() => {
      const ids = eraseMessages(project, id, ({ at }) => at < before).map((message) => message.id);
      addTombstones(files.purgedMessages, ids);
      messages += ids.length;
    });
  }
  deleteEventsBefore(sidecar, before);
  wipeDeletedBytes(sidecar.db);
  if (existsSync(owed)) wipeDeletedBytes(archive.db);
  rmSync(owed, { force: true });
  const notErased = setAsideCopies(project.mainFile).filter((copy) => !isRecovered(copy));
  for (const copy of listCopies(project))
    if (!notErased.some((kept) => copy.startsWith(kept))) rmSync(copy, { force: true, recursive: true });
  return { messages, notErased };
}
