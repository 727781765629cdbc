// The build lock is a folder holding one file, named after its owner. Renaming a folder over one that is not empty
// fails, and clearing a dead owner's file cannot remove a newer owner's, so two processes never both take it over.
import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DIST } from "./builds.cjs";
import { isRunning } from "./leases.cjs";

const LOCK = join(DIST, "lock");
/** No build takes this long, so the owner's process id now belongs to something else. */
const LONGEST_BUILD_MS = 15 * 60_000;

export async function withBuildLock(work) {
  mkdirSync(DIST, { recursive: true });
  while (!take()) {
    clearOwners(isAbandoned);
    await sleep(50);
  }
  try {
    return await work();
  } finally {
    clearOwners((owner) => owner === String(process.pid));
  }
}

export function isLocked() {
  try {
    return !readdirSync(LOCK).every(isAbandoned);
  } catch {
    return false;
  }
}

function take() {
  const claim = mkdtempSync(`${LOCK}-`);
  writeFileSync(join(claim, String(process.pid)), "");
  try {
    renameSync(claim, LOCK);
    return true;
  } catch {
    rmSync(claim, { recursive: true });
    return false;
  }
}

function isAbandoned(owner) {
  return !isRunning(Number(owner)) || Date.now() - statSync(join(LOCK, owner)).mtimeMs > LONGEST_BUILD_MS;
}

function clearOwners(shouldGo) {
  try {
    for (const owner of readdirSync(LOCK).filter(shouldGo)) rmSync(join(LOCK, owner));
    rmdirSync(LOCK);
  } catch (error) {
    // The lock is held, or changed hands just now.
    if (!["ENOTEMPTY", "EEXIST", "ENOENT"].includes(error.code)) throw error;
  }
}
