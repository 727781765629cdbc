// A server lives as long as its session, and several sessions are often open. Left to V8's defaults, it settles at
// 140 MB, nearly all of it garbage that nobody is in a hurry to collect.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** With the launcher's flags, it costs the main thread about a quarter more CPU time. */
export function keepHeapSmall(): void {
  // The old generation's limit starts far off. After a first full collection, it follows what is in use.
  setFlagsFromString("--optimize-for-size");
  setFlagsFromString("--expose-gc");
  runInNewContext("gc()");
}

/** The launcher has switched V8's optimising compiler off. Ranking a search is JavaScript's work, and is worth it. */
export function allowOptimising(): void {
  setFlagsFromString("--opt --no-optimize-for-size");
}
