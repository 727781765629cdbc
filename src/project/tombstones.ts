// Keys that must never count again: of purged messages, or of forgotten memories' events. The main database enforces
// them, and this copy is for the day that it is lost.
import { appendFileSync } from "node:fs";
import { readText } from "../lib/files.ts";

export function addTombstones(file: string, keys: string[]): void {
  // A line break comes first, in case the last write was cut short.
  if (keys.length) appendFileSync(file, `\n${keys.join("\n")}`, { mode: 0o600, flush: true });
}

export function readTombstones(file: string): string[] {
  return readText(file)?.split("\n").filter(Boolean) ?? [];
}
