import type { Memory } from "../domain/memory.ts";
import { inverseDocumentFrequency } from "../lib/language/bm25.ts";
import { createMatcher, type MatchRange, type TextMatcher } from "../lib/language/matcher.ts";
import { createHighlighter, lookUpTerm, parsePhrase, parseQuery, toFtsExpression } from "../lib/language/query.ts";
import { memoize } from "../lib/memoize.ts";
import type { MemoryFilter, MemoryFinder } from "../store/memory/memory-finder.ts";

export interface MemoryMatch {
  memory: Memory;
  /** From 0 to 2, and comparable between stores. */
  score: number;
  /** Where the matches are in its text. */
  highlights: MatchRange[];
}

type LimitedMemoryFilter = MemoryFilter & { limit: number };

/** How many matches one query reads, shared among its terms. */
const MATCH_BUDGET = 2000;

/**
 * Scores memories by the share of the query's weight that they hold, and as much again for its words in a row. They
 * are a sentence or two, so repeats and length say little.
 */
export function searchMemories(find: MemoryFinder, query: string, filter: LimitedMemoryFilter): MemoryMatch[] {
  const asked = parseQuery(query);
  if (asked.length === 0) return grepMemories(find, createMatcher(query.trim()), filter);

  const limit = Math.ceil(MATCH_BUDGET / asked.length);
  // A path or a name is asked for as a term, and again as the whole query.
  const holding = memoize((expression) => find.refsMatching(expression, { ...filter, limit }), Infinity);
  const total = find.everStored();
  const terms = asked.map((term) => lookUpTerm(term, holding));
  const whole = terms.reduce(
    (sum, { emphasis, matches }) => sum + emphasis * inverseDocumentFrequency(matches.length, total),
    0,
  );
  // A common term was read only in part, so the memories that have every term are asked for by themselves.
  const complete = terms.some(({ matches }) => matches.length === limit)
    ? holding(terms.map(toFtsExpression).join(" AND "))
    : [];

  const scores = new Map<number, number>();
  const mostEmphasis = Math.max(...terms.map(({ emphasis }) => emphasis));
  for (const { emphasis, matches } of terms.toSorted((a, b) => b.emphasis - a.emphasis)) {
    const share = (emphasis * inverseDocumentFrequency(matches.length, total)) / whole;
    for (const ref of new Set([...matches, ...complete])) {
      // A vague word alone finds nothing, unless the query has no other.
      if (emphasis === mostEmphasis || scores.has(ref)) scores.set(ref, (scores.get(ref) ?? 0) + share);
    }
  }
  const phrase = parsePhrase(query);
  for (const ref of phrase ? holding(toFtsExpression(phrase)) : []) scores.set(ref, (scores.get(ref) ?? 0) + 1);

  const highlight = createHighlighter(terms);
  return find.pickBest(scores, filter.limit).map(({ memory, score }) => ({
    memory,
    score,
    highlights: highlight(memory.text),
  }));
}

/** The last confirmed first. */
export function grepMemories(find: MemoryFinder, matcher: TextMatcher, filter: LimitedMemoryFilter): MemoryMatch[] {
  return find
    .passing((text) => matcher.find(text) !== undefined, filter)
    .map((memory) => ({ memory, score: 1, highlights: [matcher.find(memory.text) ?? [0, 0]] }));
}
