import { renderMessage } from "../domain/message.ts";
import { formatIso } from "../lib/clock.ts";
import type { MatchRange, TextMatcher } from "../lib/language/matcher.ts";
import { makeSnippet } from "../lib/language/snippet.ts";
import type { Archive, ArchivedSession } from "../store/archive/archive.ts";
import { firstPlace, lastPlace, ROLES } from "../store/archive/passages.ts";
import { type ArchiveFilter, type Hit, overlaps } from "./hit.ts";

const MAX_JOINED_CHARACTERS = 10_000_000;

interface Entry extends Pick<Hit, "id" | "role" | "isAbandoned"> {
  at: number;
  text: string;
}

/** What matches, by session from the last active one: its messages from the newest, then its summaries. */
export function grepArchive(archive: Archive, matcher: TextMatcher, filter: ArchiveFilter): Hit[] {
  const { limit, scope } = filter;
  const hits: Hit[] = [];
  for (const session of archive.sessions(filter.sessionId)) {
    if (!overlaps(filter, session.startedAt, session.endedAt)) continue;
    if (matcher.isLiteral && !mayHold(archive, session, matcher)) continue;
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

/** Most sessions hold no match, and reading one as a single text is ten times quicker than message by message. */
function mayHold({ db }: Archive, { ref }: ArchivedSession, matcher: TextMatcher): boolean {
  // Redaction patterns, and the tool calls of the first format, make the shown text differ from the stored one.
  if (db.currentMask()) return true;
  const text = db.value<string>(
    `SELECT concat(group_concat(concat_ws(' ', action, text), ''), (SELECT group_concat(text) FROM summaries WHERE session = ?1))
     FROM passages WHERE place BETWEEN ?2 AND ?3 AND (SELECT characters FROM sessions WHERE ref = ?1) < ${MAX_JOINED_CHARACTERS}
     HAVING max(role = ${ROLES.indexOf("tool")} AND key NOTNULL AND action ISNULL) = 0`,
    ...[ref, firstPlace(ref), lastPlace(ref)],
  );
  return !text || matcher.find(text) !== undefined;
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

function* readMessages(archive: Archive, session: ArchivedSession, filter: ArchiveFilter): Generator<Entry> {
  for (const message of archive.messages(session.id)) {
    if (overlaps(filter, message.at)) yield { ...message, text: renderMessage(message) };
  }
}

function readSummaries(archive: Archive, session: ArchivedSession, filter: ArchiveFilter): Entry[] {
  const rows = archive.db.all<Entry & { startedAt: number }>(
    `SELECT id, 'summary' AS role, started_at AS startedAt, ended_at AS at, text FROM summaries
     WHERE session = ? ORDER BY ref`,
    session.ref,
  );
  return rows.filter((row) => overlaps(filter, row.startedAt, row.at));
}
