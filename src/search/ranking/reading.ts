import { saturateFrequency } from "../../lib/language/bm25.ts";
import { createMatcher, type MatchRange } from "../../lib/language/matcher.ts";
import { createHighlighter, createTermFinder, type Occurrence } from "../../lib/language/query.ts";
import { listSearchWords } from "../../lib/language/search-terms.ts";
import type { Evidence, FoundTerm } from "./evidence.ts";
import { PASSAGE_BM25, WEIGHT } from "./weights.ts";

export interface Reader {
  /** Scores a passage by its own text. */
  score(text: string): number;
  /** What matches in it, in order. */
  highlight(text: string): MatchRange[];
}

/** Terms further apart than this many words earn nothing for proximity. */
const NEAR = 20;
/** What another form of a word counts for. A stem also joins unrelated words, such as `publication` and `public`. */
const OTHER_FORM = 0.3;

export function createReader(query: string, evidence: Evidence, averageLength: number): Reader {
  const { terms, phrase, total } = evidence;
  const sought = phrase ? [...terms, phrase] : terms;
  const find = createTermFinder(sought);
  const findSpans = createHighlighter(sought);
  const literal = createMatcher(query.trim());
  const score = (text: string): number => {
    const all = find(listSearchWords(text));
    const occurrences = all.filter(({ term }) => term < terms.length);
    const counts = terms.map(() => 0);
    for (const { term, asTyped } of occurrences) counts[term] = (counts[term] ?? 0) + (asTyped ? 1 : OTHER_FORM);
    const length = text.length / averageLength;
    const frequency = terms.reduce(
      (sum, { weight }, index) => sum + weight * saturateFrequency(counts[index] ?? 0, length, PASSAGE_BM25),
      0,
    );
    const exactness = Number(all.length > occurrences.length) + Number(literal.find(text) !== undefined);
    const completeness = Number(counts.every((count) => count > 0));
    return (
      WEIGHT.passage * frequency +
      WEIGHT.proximity * proximity(occurrences, terms) +
      (WEIGHT.complete * completeness + WEIGHT.exact * exactness) * total
    );
  };
  const highlight = (text: string): MatchRange[] => {
    const verbatim = phrase && literal.find(text);
    return verbatim ? [verbatim, ...findSpans(text)].sort((a, b) => a[0] - b[0]) : findSpans(text);
  };
  return { score, highlight };
}

/** For each pair of terms, the lesser weight over their least distance. */
function proximity(occurrences: Occurrence[], terms: FoundTerm[]): number {
  const closeness = new Map<number, number>();
  const lastSeen = new Map<number, number>();
  for (const { term, position } of occurrences) {
    for (const [other, seenAt] of lastSeen) {
      const distance = position - seenAt;
      if (other === term || distance === 0 || distance > NEAR) continue;
      const pair = Math.min(term, other) * terms.length + Math.max(term, other);
      const weight = Math.min(terms[term]?.weight ?? 0, terms[other]?.weight ?? 0);
      closeness.set(pair, Math.max(closeness.get(pair) ?? 0, weight / distance));
    }
    lastSeen.set(term, position);
  }
  return [...closeness.values()].reduce((sum, value) => sum + value, 0);
}
