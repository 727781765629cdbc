// Picks the passages and summaries that are worth reading, from the index alone.

import { toFtsExpression } from "../../lib/language/query.ts";
import { memoize } from "../../lib/memoize.ts";
import { sessionAt } from "../../store/archive/passages.ts";
import type { Collection } from "./collection.ts";
import type { Evidence } from "./evidence.ts";
import { WEIGHT } from "./weights.ts";

interface Estimate {
  place: number;
  /** The score that comes from its neighbours and its session. */
  context: number;
  /** Its whole score, as far as the index can tell. */
  expected: number;
}

/** How many passages on each side are neighbours. */
const REACH = 2;
/** How many matches among summaries one query reads, shared among its terms. */
const SUMMARY_BUDGET = 3000;
/** A set of terms is a bit mask, whose last bit stands for the whole phrase. */
const BITS = 32;
const PHRASE_BIT = 30;

/** Every passage that has a term, by session, the last archived first. */
export function estimatePassages(evidence: Evidence, sessionScores: Map<number, number>): Estimate[][] {
  const { places, masks } = mergeMatches(evidence);
  const weighMask = createMaskWeigher(evidence);
  const everyTerm = 2 ** evidence.terms.length - 1;
  const sessions: Estimate[][] = [];
  let session = { ref: -1, score: 0, estimates: [] as Estimate[] };
  for (let index = places.length - 1; index >= 0; index--) {
    const place = places[index] ?? 0;
    const mask = masks[index] ?? 0;
    if (sessionAt(place) !== session.ref) {
      session = { ref: sessionAt(place), score: sessionScores.get(sessionAt(place)) ?? 0, estimates: [] };
      sessions.push(session.estimates);
    }
    let around = 0;
    for (let other = Math.max(index - REACH, 0); other <= index + REACH && other < places.length; other++) {
      if (Math.abs((places[other] ?? 0) - place) <= REACH) around |= masks[other] ?? 0;
    }
    const context = session.score + WEIGHT.neighbours * weighMask(around & ~mask);
    const complete = (mask & everyTerm) === everyTerm ? WEIGHT.complete : 0;
    const exact = mask >> PHRASE_BIT ? WEIGHT.exact : 0;
    session.estimates.push({
      place,
      context,
      expected: context + weighMask(mask) + (complete + exact) * evidence.total,
    });
  }
  return sessions;
}

/** The `count` passages most worth reading. A larger count only adds to the end, so that pages never overlap. */
export function shortlistPassages(sessions: Estimate[][], count: number): Estimate[] {
  const findTop = (session: Estimate[] = []): number =>
    session.reduce((most, { expected }) => Math.max(most, expected), 0);
  const leading = best(sessions, count, findTop);
  // With enough sessions, their top passages alone fill the list, so nothing below the last of those needs sorting.
  const least = findTop(leading[count - 1]);
  const spread = leading.flatMap((session) =>
    best(
      session.filter(({ expected }) => expected >= least),
      count,
      ({ expected }) => expected,
    ).map((estimate, rank) => ({
      estimate,
      // A session's later passages are marked down less than in the results, since only reading them shows the best.
      priority: estimate.expected / (1 + rank / 20),
    })),
  );
  return best(spread, count, ({ priority }) => priority).map(({ estimate }) => estimate);
}

/** The refs of the summaries that have a term, those with the most weight first. */
export function shortlistSummaries(collection: Collection, { terms, phrase, total }: Evidence): number[] {
  const weights = new Map<number, number>();
  const limit = Math.ceil(SUMMARY_BUDGET / terms.length);
  const matching = memoize((expression) => collection.summariesMatching(expression, limit), Infinity);
  for (const term of phrase ? [...terms, { ...phrase, weight: total }] : terms) {
    for (const ref of matching(toFtsExpression(term))) {
      weights.set(ref, (weights.get(ref) ?? 0) + term.weight);
    }
  }
  return [...weights].sort((a, b) => b[1] - a[1]).map(([ref]) => ref);
}

/** The places that have any term, in order, each with its set of terms. */
function mergeMatches({ terms, phrasePlaces }: Evidence): { places: number[]; masks: number[] } {
  const lists = [...terms.map(({ places }, bit) => ({ places, bit })), { places: phrasePlaces, bit: PHRASE_BIT }];
  const entries = new Float64Array(lists.reduce((sum, list) => sum + list.places.length, 0));
  let filled = 0;
  for (const { places, bit } of lists) for (const place of places) entries[filled++] = place * BITS + bit;

  const places: number[] = [];
  const masks: number[] = [];
  for (const entry of entries.sort()) {
    const place = Math.floor(entry / BITS);
    const mask = 1 << (entry - place * BITS);
    if (places.at(-1) === place) masks.push((masks.pop() ?? 0) | mask);
    else {
      places.push(place);
      masks.push(mask);
    }
  }
  return { places, masks };
}

function createMaskWeigher({ terms }: Evidence): (mask: number) => number {
  const known = new Map<number, number>();
  return (mask) => {
    let weight = known.get(mask);
    if (weight === undefined) {
      weight = terms.reduce((sum, term, bit) => sum + ((mask >> bit) & 1) * term.weight, 0);
      known.set(mask, weight);
    }
    return weight;
  };
}

/** The `count` items of highest value, in order; equals keep their order. Only those are sorted as objects. */
function best<Item>(items: Item[], count: number, value: (item: Item) => number): Item[] {
  if (items.length === 1) return items;
  const values = items.map(value);
  const cutoff = items.length > count ? (new Float64Array(values).sort().at(-count) ?? 0) : -Infinity;
  const kept: { item: Item; value: number }[] = [];
  values.forEach((value, index) => {
    if (value >= cutoff) kept.push({ item: items[index] as Item, value });
  });
  return kept
    .sort((a, b) => b.value - a.value)
    .slice(0, count)
    .map(({ item }) => item);
}
