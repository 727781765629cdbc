// Which sessions were purged, and when. It is a file of its own, so that losing a database does not undo a purge.
import { readJsonObject, writePrivateFile } from "../../lib/files.ts";

/** What a session said up to its time here is never to be read, even from a part of its transcript that is new to lcm. */
export type Purges = Map<string, number>;

export function readPurges(file: string): Purges {
  return new Map(Object.entries(readJsonObject(file)) as [string, number][]);
}

/** Call it under the main database's lock, since two purges may run at once. */
export function notePurged(file: string, sessionIds: string[]): void {
  const purges = readPurges(file);
  for (const id of sessionIds) purges.set(id, Date.now());
  writePrivateFile(file, `${JSON.stringify(Object.fromEntries(purges))}\n`);
}
