// Which sessions were purged, and when. It is a file of its own, so that losing a database does not undo a purge.
import { readJsonObject, writeDurableFile } from "../lib/files.ts";

/** What a session said up to its time here is never to be read, even from a part of its transcript that is new to lcm. */
export type Purges = Map<string, number>;

export function readPurges(file: string): Purges {
  return new Map(Object.entries(readJsonObject(file)) as [string, number][]);
}

/** Call it under the main database's lock, since two purges may run at once. */
export function notePurged(file: string, sessionIds: string[], until = Date.now()): void {
  const purges = readPurges(file);
  for (const id of sessionIds) purges.set(id, Math.max(until, purges.get(id) ?? 0));
  writeDurableFile(file, `${JSON.stringify(Object.fromEntries(purges))}\n`);
}
