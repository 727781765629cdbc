import { saturated } from "../../lib/language/bm25.ts";
import { createMatcher, type MatchRange } from "../../lib/language/matcher.ts";
import { type Occurrence, termFinder } from "../../lib/language/query.ts";
import type { Evidence, FoundTerm } from "./evidence.ts";
import { PASSAGE_BM25, WEIGHT } from "./weights.ts";

export interface Reading {
  score: number;
  /** What matched, in order. */
  spans: MatchRange[];
}

/** Terms further apart than this many words earn nothing for proximity. */
const NEAR = 20;
/** What another form of a word counts for. A stem also joins unrelated words, such as `publication` and `public`. */
const OTHER_FORM = 0.3;

/** Makes a function that scores a passage by its own text. */
export function createScorer(query: string, evidence: Evidence, averageLength: number): (text: string) => Reading {
  const { terms, phrase, total } = evidence;
  const find = termFinder(phrase ? [...terms, phrase] : terms);
  const literal = createMatcher(query.trim());
  return (text) => {
    const all = find(text);
    const occurrences = all.filter(({ term }) => term < terms.length);
    const counts = terms.map(() => 0);
    for (const { term, asTyped } of occurrences) counts[term] = (counts[term] ?? 0) + (asTyped ? 1 : OTHER_FORM);
    const length = text.length / averageLength;
    const frequency = terms.reduce(
      (sum, { weight }, index) => sum + weight * saturated(counts[index] ?? 0, length, PASSAGE_BM25),
      0,
    );
    const spans = all.map(({ span }) => span);
    const verbatim = literal.find(text);
    const exactness = Number(all.length > occurrences.length) + Number(verbatim !== undefined);
    const completeness = Number(counts.every((count) => count > 0));
    const score =
      WEIGHT.passage * frequency +
      WEIGHT.proximity * proximity(occurrences, terms) +
      (WEIGHT.complete * completeness + WEIGHT.exact * exactness) * total;
    return { score, spans: verbatim && phrase ? [verbatim, ...spans].sort((a, b) => a[0] - b[0]) : spans };
  };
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
