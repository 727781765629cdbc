import { renderMessage } from "../domain/message.ts";
import { formatIso } from "../lib/clock.ts";
import type { MatchRange, TextMatcher } from "../lib/language/matcher.ts";
import { makeSnippet } from "../lib/language/snippet.ts";
import type { Archive, ArchivedSession } from "../store/archive/archive.ts";
import { type Filter, type Hit, overlaps } from "./hit.ts";

interface Entry extends Pick<Hit, "id" | "role" | "isAbandoned"> {
  at: number;
  text: string;
}

/** What matches, by session from the last active one: its messages from the newest, then its summaries. */
export function grepArchive(archive: Archive, matcher: TextMatcher, filter: Filter): Hit[] {
  const { limit, scope } = filter;
  const hits: Hit[] = [];
  for (const session of archive.sessions(filter.sessionId)) {
    if (!overlaps(filter, session.startedAt, session.endedAt)) continue;
    const collect = (entries: Iterable<Entry>): void => {
      for (const { id, role, at, isAbandoned, text, span } of findLastMatches(entries, matcher, limit - hits.length)) {
        hits.push({
          id,
          sessionId: session.id,
          role,
          at: formatIso(at),
          ...makeSnippet(text, [span]),
          score: 1,
          isAbandoned,
        });
      }
    };
    if (scope !== "summaries") collect(readMessages(archive, session, filter));
    if (scope !== "messages" && hits.length < limit) collect(readSummaries(archive, session, filter));
    if (hits.length >= limit) break;
  }
  return hits;
}

/** The last `count` entries that match, the last first. */
function findLastMatches(
  entries: Iterable<Entry>,
  matcher: TextMatcher,
  count: number,
): (Entry & { span: MatchRange })[] {
  const matches: (Entry & { span: MatchRange })[] = [];
  for (const entry of entries) {
    const span = matcher.find(entry.text);
    if (span) matches.push({ ...entry, span });
    if (matches.length > count) matches.shift();
  }
  return matches.reverse();
}

function* readMessages(archive: Archive, session: ArchivedSession, filter: Filter): Generator<Entry> {
  for (const message of archive.messages(session.id)) {
    if (overlaps(filter, message.at)) yield { ...message, text: renderMessage(message) };
  }
}

function readSummaries(archive: Archive, session: ArchivedSession, filter: Filter): Entry[] {
  const rows = archive.db.all<Entry & { startedAt: number }>(
    `SELECT id, 'summary' AS role, started_at AS startedAt, ended_at AS at, text FROM summaries
     WHERE session = ? ORDER BY ref`,
    session.ref,
  );
  return rows.filter((row) => overlaps(filter, row.startedAt, row.at));
}
