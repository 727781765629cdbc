import type { Archive } from "./archive.ts";
import { sessionAt } from "./passages.ts";

/** A fork whose stored messages, from its first to the one with `lastKey`, are really its parent's. */
interface Fork {
  parent: string;
  fork: string;
  lastKey: string;
}

interface Holder {
  id: string;
  location: string | null;
  lastKey: string;
}

/** The sessions that hold the messages with these keys, each with the last such key. */
export function findHolders(archive: Archive, keys: string[]): Holder[] {
  const lastKeys = new Map(keys.map((key) => [sessionAt(archive.findPlace(key) ?? 0), key]));
  const sql = "SELECT id, location, ? AS lastKey FROM sessions WHERE ref = ?";
  return [...lastKeys].flatMap(([ref, lastKey]) => archive.db.all<Holder>(sql, lastKey, ref));
}

export function noteFork({ db }: Archive, { parent, fork, lastKey }: Fork): void {
  db.run("REPLACE INTO forks VALUES (?, ?, ?)", parent, fork, lastKey);
}

export function listForks({ db }: Archive): Fork[] {
  return db.all("SELECT parent, fork, last_key AS lastKey FROM forks");
}
