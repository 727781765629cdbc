import { setTimeout as sleep } from "node:timers/promises";
import { LcmError } from "../lib/errors.ts";
import type { Home } from "../lib/home.ts";
import { Database } from "../store/database/database.ts";
import { isFault } from "../store/database/database-fault.ts";
import { ensurePrivateFile } from "../store/database/database-file.ts";
import { getSyncFile } from "./background.ts";

const RETRY_MS = 50;
const MAX_WAIT_MS = 120_000;

/** Runs `work` while no other sync runs in this data folder. The lock is SQLite's, so a killed process frees it. */
export async function withSyncLock<T>(home: Home, work: () => Promise<T>): Promise<T> {
  ensurePrivateFile(getSyncFile(home, "lock"));
  const lock = new Database(getSyncFile(home, "lock"));
  try {
    for (let waited = 0; !tryToLock(lock); waited += RETRY_MS) {
      if (waited > MAX_WAIT_MS) throw new LcmError("Another `lcm sync` is still running. Try again when it has ended.");
      await sleep(RETRY_MS);
    }
    return await work();
  } finally {
    lock.close();
  }
}

function tryToLock(lock: Database): boolean {
  try {
    lock.exec("BEGIN IMMEDIATE");
    return true;
  } catch (error) {
    if (isFault(error, "locked")) return false;
    throw error;
  }
}
