import type { Extractor } from "../extractor.ts";

/** Counts a headless session's prompts: one alone is a script, and its text may be a stranger's. */
export const extract: Extractor = (activity) =>
  activity.kind === "prompt" && activity.headless && !activity.isOneShot ? [{ type: "turn" }] : [];
