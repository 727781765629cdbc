import type { Hit } from "../hit.ts";

/** What each kind of evidence adds to a hit's score, per unit of the weight of the terms that give it. */
export const WEIGHT = {
  /** Terms in the passage itself. */
  passage: 0.4,
  /** Terms that only the passages around it have. */
  neighbours: 0.2,
  /** Terms close together. */
  proximity: 1.5,
  /** Terms anywhere in its session. */
  session: 0.5,
  /** A session at the date that the query names. */
  date: 6,
  /** Every term in one passage. */
  complete: 0.3,
  /** The query's words in a row; and again for its very characters. */
  exact: 2,
};

/** What was said comes before what was run, and both before anything that only quotes them. */
export const ROLE_FACTOR: Record<Hit["role"], number> = {
  user: 1,
  assistant: 1,
  tool: 0.8,
  output: 0.8,
  system: 0.8,
  compaction: 0.5,
  summary: 0.5,
};

/** Each further hit from one session counts this much of the one before, so that one session cannot fill the list. */
export const REPEAT_FACTOR = 0.7;

/** BM25's constants. A session goes on gaining from repeats for longer, and loses less by its length. */
export const PASSAGE_BM25 = { k: 1.2, b: 0.5 };
export const SESSION_BM25 = { k: 3, b: 0.3 };
