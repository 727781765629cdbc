// What was purged, pruned or forgotten, and must not come back. Files hold this, so that losing a database undoes none of it.
import { appendFileSync } from "node:fs";
import { readJsonObject, readText, writeDurableFile } from "../lib/files.ts";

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

/** The time up to which messages were pruned; 0 if they never were. */
export function readPruned(file: string): number {
  return Number(readText(file)) || 0;
}

export function notePruned(file: string, until: number): void {
  writeDurableFile(file, `${Math.max(until, readPruned(file))}\n`);
}

/** Tombstones are keys that must never count again: of purged messages, forgotten memories' events or exported lines. */
export function addTombstones(file: string, keys: string[]): void {
  // A line break comes first, in case the last write was cut short.
  if (keys.length) appendFileSync(file, `\n${keys.join("\n")}`, { mode: 0o600, flush: true });
}

export function readTombstones(file: string): string[] {
  return readText(file)?.split("\n").filter(Boolean) ?? [];
}
