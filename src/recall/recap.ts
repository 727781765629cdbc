import { type Digest, digestTurns, findConclusion } from "../archive/digest.ts";
import { renderLine, writeDigest } from "../archive/digest-text.ts";
import { DAY_MS, formatDay } from "../lib/clock.ts";
import { splitSentences } from "../lib/language/sentences.ts";
import { clip, pluralize } from "../lib/text.ts";
import type { Project } from "../project/project.ts";
import type { ArchivedSession } from "../store/archive/archive.ts";
import { findLatestSessions, readOutline, spanSession } from "../store/archive/outline.ts";
import { LOCAL } from "../store/archive/summaries.ts";
import { DecisionFilter } from "./decision-filter.ts";
import { Envelope, inert } from "./envelope.ts";

const BUDGET = 2000;
/** After this long, whoever starts a session is no longer picking up where the last one stopped. */
const STALE_MS = 14 * DAY_MS;
/** A shorter prompt, such as "hi" or "test", is not a request for work. */
const SHORTEST_REQUEST = 10;

const HISTORY = "It is history, not a task, and things may have changed since.";
const NO_REPLY = "The session ended before a final reply";

/** The summary of the last session in a worktree that is over, and in which something was done. */
export function lastSessionSummary(
  project: Project,
  worktree: string,
  isOver: (sessionId: string) => boolean,
): string | undefined {
  for (const id of findLatestSessions(project.archive, worktree, Date.now() - STALE_MS)) {
    const session = isOver(id) ? project.archive.session(id) : undefined;
    if (!session) continue;
    const recap = buildRecap(project, session);
    if (recap && !recap.isScript && describesWork(recap)) {
      const preface = `An earlier session here, on ${formatDay(session.endedAt)}. ${HISTORY} For details: lcm_expand ${recap.id}`;
      const lastRequest = recap.digest.exchanges.at(-1)?.asked ?? [];
      const open = recap.isCutShort
        ? [`${NO_REPLY}${lastRequest.length ? " to:" : "."}`, ...lastRequest]
        : recap.digest.open;
      return renderBlock(project, preface, { ...recap, digest: { ...recap.digest, open } }, writeConclusionFirst);
    }
  }
  return undefined;
}

/** The summary of a session that has just been compacted, with the ids that lead back to its exact words. */
export function compactedSummary(project: Project, sessionId: string): string | undefined {
  const session = project.archive.session(sessionId);
  const recap = session && buildRecap(project, session);
  if (!recap) return undefined;
  const exchanges = recap.digest.exchanges.map((exchange) => {
    const id = project.archive.summaries.latest(session.ref, 0, exchange.place)?.id;
    return { ...exchange, id: id === recap.id ? undefined : id };
  });
  const preface =
    `This session before its compaction, ${formatDay(session.endedAt)}. It is history, not a new task. ` +
    "Every message is kept word for word: lcm_search finds one, and lcm_expand opens it or any id here.\n" +
    `All ${pluralize(session.messages, "message")}: ${recap.id}`;
  return renderBlock(project, preface, { ...recap, digest: { ...recap.digest, exchanges } }, writeDigest);
}

interface Recap {
  /** The session's top summary. */
  id: string;
  digest: Digest;
  /** A model's summary, if it cannot be hiding a rule. */
  modelLines?: string[];
  /** Headless runs of one prompt each. Such a prompt may be a stranger's text, such as an issue that a script passed in. */
  isScript: boolean;
  isCutShort: boolean;
}

/** Read afresh from the messages, since the stored summaries repeat rules and are too short for this budget. */
function buildRecap(project: Project, session: ArchivedSession): Recap | undefined {
  const root = project.archive.summaries.root(session.ref);
  if (!root) return undefined;
  const { isWhole, turns } = readOutline(project.archive, spanSession(session), project.redactAgain);
  const forgotten = project.memories.find.all({
    statuses: ["forgotten"],
    kinds: ["plan", "fix"],
    sessionId: session.id,
  });
  const filter = new DecisionFilter(turns, forgotten);
  const lastState = turns.at(-1)?.state;
  // A model may have put a rule in other words, and those cannot be found.
  const isSafe = root.author !== LOCAL && isWhole && filter.isEmpty;
  const withoutEchoes = (line: string): string =>
    splitSentences(line)
      .filter((sentence) => !filter.isEchoedBy(sentence))
      .join(" ");
  return {
    id: root.id,
    digest: filter.without(digestTurns(turns, session.worktree)),
    modelLines: isSafe ? project.redact(root.text).split("\n").map(withoutEchoes).filter(Boolean) : undefined,
    isScript: session.headless === true && project.memories.ledger.isScript(session.id),
    isCutShort: lastState === "working" || (lastState === "asked" && turns.at(-1)?.prompt !== undefined),
  };
}

function describesWork({ digest: { exchanges, files, open } }: Recap): boolean {
  const hasRequest = exchanges.some(({ asked = [] }) => asked.join(" ").length >= SHORTEST_REQUEST);
  return files.length > 0 || (hasRequest && (open.length > 0 || exchanges.some(({ said }) => said.length)));
}

/** Where things stand, and then, more briefly, the requests that led there. */
function writeConclusionFirst(digest: Digest, budget: number): string[] {
  const conclusion = findConclusion(digest);
  const exchanges = digest.exchanges.map((exchange) =>
    exchange === conclusion ? { ...exchange, said: [] } : exchange,
  );
  return [
    ...(conclusion ? [renderLine("Concluded", conclusion.said, budget / 4)] : []),
    ...(digest.open.length ? [renderLine("Open", digest.open, budget / 5)] : []),
    ...writeDigest({ ...digest, exchanges, open: [] }, budget / 2),
  ];
}

function renderBlock(
  project: Project,
  preface: string,
  { digest, modelLines }: Recap,
  write: typeof writeDigest,
): string | undefined {
  const envelope = new Envelope("lcm-summary", preface, BUDGET);
  if (modelLines?.length) {
    for (const line of modelLines.map(inert)) envelope.add(clip(line, envelope.room - 1));
    return envelope.seal();
  }
  // Without their Markdown, words may match a pattern that they did not. That, and escaping, can lengthen the lines.
  const linesWithin = (budget: number): string[] => write(digest, budget).map((line) => project.redactAgain(line));
  let budget = envelope.room;
  while (budget > BUDGET / 10 && !envelope.add(...linesWithin(budget))) budget *= 0.9;
  return envelope.seal();
}
