// Keeps the index in line with the facts: after an upgrade that derives more from them, and after a database was lost.
import { type Deadline, sleepSync, startDeadline } from "../lib/clock.ts";
import type { Project } from "../project/project.ts";
import { type MemoryWriter, writeMemories } from "./writer.ts";

/** Raise it whenever the same facts should give other memories or cues, as when a new kind of check is added. */
export const INDEX_VERSION = 1;

/** How long a batch of writes may hold the lock. Deriving conflicts and committing come on top. */
export const BATCH_MS = 40;
/** Between batches, so that a hook which waits for the lock gets its turn. */
const PAUSE_MS = 3;

/** Derives stale memories again, a batch at a time. Until then, readers see them as they were. True when none is left. */
export function rebuildIndex(project: Project, expired: Deadline): boolean {
  const { index, copy } = project.memories;
  while (index.isStale(INDEX_VERSION) || !copy.isInStep()) {
    writeMemories(project, (writer) => {
      const isBatchFull = startDeadline(BATCH_MS);
      for (
        let id = index.takeStale(INDEX_VERSION);
        id;
        id = isBatchFull() ? undefined : index.takeStale(INDEX_VERSION)
      ) {
        writer.derive(id, true);
      }
    });
    if (!index.isStale(INDEX_VERSION)) break;
    if (expired()) return false;
    sleepSync(PAUSE_MS);
  }
  return true;
}

/** Writes any number of items, without holding the lock for long. */
export function writeInBatches<Item>(
  project: Project,
  items: Item[],
  write: (writer: MemoryWriter, item: Item) => void,
): void {
  for (let next = 0; next < items.length; sleepSync(PAUSE_MS)) {
    writeMemories(project, (writer) => {
      const isBatchFull = startDeadline(BATCH_MS);
      do write(writer, items[next++] as Item);
      while (next < items.length && !isBatchFull());
    });
  }
}
