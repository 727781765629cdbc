import { setFlagsFromString } from "node:v8";

/**
 * Left to V8's defaults, an import holds some 70 MB of garbage in each thread. Starting a thread
 * undoes this for all of them, so the new one calls it again.
 */
export function collectGarbageEarly(): void {
  // The young generation would grow to 48 MB.
  setFlagsFromString("--semi-space-growth-factor=1");
  // It then stays as it starts. A new thread's 1 MB would be collected so often that an import took a fifth longer.
  setFlagsFromString("--min-semi-space-size=8");
  // Both cores are busy, so a collection that waits for helper threads takes twice as long.
  setFlagsFromString("--no-parallel-scavenge");
  // After each full collection, the old generation's limit then follows what is in use.
  setFlagsFromString("--heap-growing-percent=20");
  // Inlining doubles what the compiler takes, of memory and of two busy cores, and never earns that back.
  setFlagsFromString("--no-turbo-inlining");
  // Hundreds of functions are warm and few are hot, so optimising them all would take a quarter of the CPU time.
  // Later versions of Node lack this flag, and would complain of it.
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=1000000");
}
