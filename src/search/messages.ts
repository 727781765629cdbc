// Ranked search in two steps: the index picks a shortlist, and reading its text decides the order.

import { renderMessage } from "../domain/message.ts";
import { formatIso } from "../lib/clock.ts";
import { createMatcher } from "../lib/language/matcher.ts";
import { findPeriodsInText } from "../lib/language/periods.ts";
import { queryTerms } from "../lib/language/search-terms.ts";
import { makeSnippet } from "../lib/language/snippet.ts";
import type { Archive } from "../store/archive/archive.ts";
import { grepArchive } from "./grep.ts";
import type { ArchiveFilter, Hit } from "./hit.ts";
import { type Candidate, loadPassages, loadSummaries } from "./ranking/candidates.ts";
import { Collection } from "./ranking/collection.ts";
import { gatherEvidence } from "./ranking/evidence.ts";
import { createReader, type Reader } from "./ranking/reading.ts";
import { scoreSessions } from "./ranking/sessions.ts";
import { estimatePassages, shortlistPassages, shortlistSummaries } from "./ranking/shortlist.ts";
import { REPEAT_FACTOR, ROLE_FACTOR } from "./ranking/weights.ts";

type Scored = Candidate & Pick<Reader, "highlight"> & { score: number };

/** How many are read in the first round. Each further round, which only a deep page needs, doubles the total. */
const FIRST_PASSAGES = 200;
const FIRST_SUMMARIES = 20;

/** The messages and summaries that best answer a query, best first. */
export function searchArchive(archive: Archive, query: string, filter: ArchiveFilter): Hit[] {
  // Symbols alone, such as `=>`, are not in the index.
  if (queryTerms(query).length === 0)
    return query.trim() ? grepArchive(archive, createMatcher(query.trim()), filter) : [];

  const found = new Map<string, Scored>();
  for (const round of scoreInRounds(archive, query, filter, found)) {
    for (const hit of spreadOverSessions(round)) found.set(hit.id, hit);
    if (found.size >= filter.limit) break;
  }
  return [...found.values()].slice(0, filter.limit).map((scored) => toHit(archive, withoutCutMatch(archive, scored)));
}

/** Each round scores the next part of the shortlist. It skips messages already `found`, since a huge one has many passages. */
function* scoreInRounds(
  { db }: Archive,
  query: string,
  filter: ArchiveFilter,
  found: ReadonlyMap<string, Scored>,
): Generator<Scored[]> {
  const collection = Collection.of(db, filter);
  const evidence = gatherEvidence(collection, query);
  const sessionScores = scoreSessions(collection, evidence.terms, findPeriodsInText(query, Date.now()));
  const sessions = filter.scope === "summaries" ? [] : estimatePassages(evidence, sessionScores);
  const summaries = filter.scope === "messages" ? [] : shortlistSummaries(collection, evidence);
  const { score, highlight } = createReader(query, evidence, collection.characters / collection.passages || 1);
  const scored = (candidate: Candidate, context: number): Scored => ({
    highlight,
    score: (score(candidate.text) + context) * ROLE_FACTOR[candidate.role],
    ...candidate,
  });

  for (let done = 0, next = 1; ; done = next, next *= 2) {
    const shortlist = shortlistPassages(sessions, next * FIRST_PASSAGES).slice(done * FIRST_PASSAGES);
    const refs = summaries.slice(done * FIRST_SUMMARIES, next * FIRST_SUMMARIES);
    if (shortlist.length + refs.length === 0) return;
    const contexts = new Map(shortlist.map(({ place, context }) => [place, context]));
    const passages = [...loadPassages(db, [...contexts.keys()])].filter(([, { id }]) => !found.has(id));
    yield [
      ...passages.map(([place, passage]) => scored(passage, contexts.get(place) ?? 0)),
      ...loadSummaries(db, refs).map((summary) => scored(summary, sessionScores.get(summary.session) ?? 0)),
    ];
  }
}

/** Best first, with each message once, and with a session's later hits marked down. */
function spreadOverSessions(hits: Scored[]): Scored[] {
  const bestFirst = (a: Scored, b: Scored): number => b.score - a.score || b.at - a.at;
  const repeats = new Map<number, number>();
  const spread = new Map<string, Scored>();
  for (const hit of hits.toSorted(bestFirst)) {
    if (spread.has(hit.id)) continue;
    const earlier = repeats.get(hit.session) ?? 0;
    repeats.set(hit.session, earlier + 1);
    spread.set(hit.id, { ...hit, score: hit.score * REPEAT_FACTOR ** earlier });
  }
  return [...spread.values()].sort(bestFirst);
}

/** A passage may hold only part of what a user's pattern hides in its message. The message is then shown instead. */
function withoutCutMatch(archive: Archive, hit: Scored): Scored {
  const [message] = archive.db.currentMask() && hit.role !== "summary" ? archive.messagesWithPrefix(hit.id) : [];
  const text = message && renderMessage(message);
  return text && !text.includes(hit.text) ? { ...hit, text } : hit;
}

function toHit(archive: Archive, { id, session, role, at, isAbandoned, text, highlight, score }: Scored): Hit {
  const sessionId = archive.findSessionId(session) ?? "";
  const rounded = Number(score.toPrecision(4));
  return { id, sessionId, role, at: formatIso(at), ...makeSnippet(text, highlight(text)), score: rounded, isAbandoned };
}
