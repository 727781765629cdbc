// Keeps the index in line with the facts: after an upgrade that derives more from them, and after a database was lost.
import { type Deadline, NO_DEADLINE, sleepSync, startDeadline } from "../lib/clock.ts";
import type { Project } from "../project/project.ts";
import { type MemoryWriter, writeMemories } from "./writer.ts";

/** Raise it whenever the same facts should give other memories or cues, as when a new kind of check is added. */
export const INDEX_VERSION = 2;

/** How long a batch of writes may hold the lock. Deriving conflicts and committing come on top. */
export const BATCH_MS = 40;
/** Between batches, so that a hook which waits for the lock gets its turn. */
const PAUSE_MS = 3;

/** Derives stale memories again, a batch at a time. Until then, readers see them as they were. True when none is left. */
export function rebuildIndex(project: Project, expired: Deadline): boolean {
  const { index, copy } = project.memories;
  if (!index.isStale(INDEX_VERSION) && copy.isInStep()) return true;
  return writeUntilDone(project, expired, (writer) => {
    const id = index.takeStale(INDEX_VERSION);
    if (id) writer.derive(id, true);
    return !id;
  });
}

/** Writes any number of items, without holding the lock for long. */
export function writeInBatches<Item>(
  project: Project,
  items: Item[],
  write: (writer: MemoryWriter, item: Item) => void,
): void {
  if (items.length === 0) return;
  let next = 0;
  writeUntilDone(project, NO_DEADLINE, (writer) => {
    write(writer, items[next++] as Item);
    return next === items.length;
  });
}

/** Repeats a step, in short transactions, until it returns true. False if the deadline came first. */
function writeUntilDone(project: Project, expired: Deadline, step: (writer: MemoryWriter) => boolean): boolean {
  for (let isDone = false; ; sleepSync(PAUSE_MS)) {
    writeMemories(project, (writer) => {
      const isBatchFull = startDeadline(BATCH_MS);
      do isDone = step(writer);
      while (!isDone && !isBatchFull());
    });
    if (isDone || expired()) return isDone;
  }
}
