// What the index alone says about a query, within a fixed budget whatever the archive's size.

import { inverseDocumentFrequency } from "../../lib/language/bm25.ts";
import { lookUpTerm, parsePhrase, parseQuery, type Term, toFtsExpression } from "../../lib/language/query.ts";
import { sessionAt } from "../../store/archive/passages.ts";
import type { Collection } from "./collection.ts";

export interface FoundTerm extends Term {
  /** Passages that have it. For a common term, only some of them. */
  places: number[];
  /** How many passages have it: an estimate, for a common term. */
  frequency: number;
  /** How many passages of each session have it. Empty for a common term, which does not distinguish sessions. */
  sessions: Map<number, number>;
  /** Its emphasis, times how well it marks a subject. */
  strength: number;
  /** Its strength, times its rarity among passages. */
  weight: number;
}

export interface Evidence {
  terms: FoundTerm[];
  /** The weight of all the terms. */
  total: number;
  /** The whole query as words in a row, and the passages that may have it. */
  phrase?: Term;
  phrasePlaces: number[];
}

/** How many matches one query reads, shared among its terms. */
const MATCH_BUDGET = 30_000;
const MAX_MATCHES_OF_A_TERM = 10_000;
const MAX_EXACT_MATCHES = 150;
const RAREST_WORDS = 4;
const FEW_ENOUGH_TO_READ = 50;

export function gatherEvidence(collection: Collection, query: string): Evidence {
  const asked = parseQuery(query);
  const limit = Math.min(MAX_MATCHES_OF_A_TERM, Math.floor(MATCH_BUDGET / asked.length));
  const terms = asked.map((term) => weighTerm(collection, term, isWord(term) ? limit : MAX_EXACT_MATCHES));

  // Only some matches of a common word were read, so a separate query finds the passages with all the rarest words.
  const rarest = terms
    .filter(isWord)
    .toSorted((a, b) => a.frequency - b.frequency)
    .slice(0, RAREST_WORDS);
  const withRarest =
    rarest.length > 0 ? collection.passagesMatching(rarest.map(toFtsExpression).join(" AND "), MAX_EXACT_MATCHES) : [];
  for (const term of rarest) if (term.frequency > term.places.length) term.places = term.places.concat(withRarest);

  // A phrase query walks every match of each of its words. If few passages can hold the phrase, reading them is cheaper.
  const phrase = parsePhrase(query);
  const phrasePlaces =
    phrase && withRarest.length > FEW_ENOUGH_TO_READ ? findPhrase(phrase, terms, collection) : withRarest;
  return { terms, total: terms.reduce((sum, term) => sum + term.weight, 0), phrase, phrasePlaces };
}

/** A query that is one path or name has been asked for already, as a term. */
function findPhrase(phrase: Term, terms: FoundTerm[], collection: Collection): number[] {
  const expression = toFtsExpression(phrase);
  const asked = terms.find((term) => toFtsExpression(term) === expression);
  return asked?.places ?? collection.passagesMatching(expression, MAX_EXACT_MATCHES);
}

function weighTerm(collection: Collection, asked: Term, limit: number): FoundTerm {
  const { matches: places, ...term } = lookUpTerm(asked, (expression) =>
    collection.passagesMatching(expression, limit),
  );
  const sessions = new Map<number, number>();
  const cutAt = places[limit - 1];
  if (cutAt !== undefined) {
    const frequency = (limit * collection.passages) / collection.passagesFrom(cutAt);
    const weight = term.emphasis * inverseDocumentFrequency(frequency, collection.passages);
    return { ...term, places, frequency, sessions, strength: term.emphasis, weight };
  }

  const frequency = places.length;
  for (const place of places) sessions.set(sessionAt(place), (sessions.get(sessionAt(place)) ?? 0) + 1);
  // A subject comes up again and again in the sessions that have it at all; an incidental word does not.
  const recurrence = Math.min(4, (frequency + 1) / (sessions.size + 1));
  const strength = term.emphasis * recurrence ** 0.25;
  // One long session may hold most passages, and that must not make its subject worthless.
  const rare = Math.max(
    inverseDocumentFrequency(frequency, collection.passages),
    inverseDocumentFrequency(sessions.size, collection.sessions.size),
  );
  return { ...term, places, frequency, sessions, strength, weight: strength * rare };
}

function isWord({ forms }: Term): boolean {
  return forms[0]?.length === 1;
}
