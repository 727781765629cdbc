import { type Digest, digestOf, REMARKS_READ } from "../archive/digest.ts";
import { writeDigest } from "../archive/digest-text.ts";
import { dayOf } from "../lib/clock.ts";
import { sentencesOf } from "../lib/language/sentences.ts";
import type { Redact } from "../lib/privacy/redact.ts";
import { clip, counted } from "../lib/text.ts";
import type { ArchivedSession } from "../store/archive/archive.ts";
import { latestSessionsIn, outlineOf } from "../store/archive/outline.ts";
import { LOCAL, SummaryStore } from "../store/archive/summaries.ts";
import type { Turn } from "../store/archive/turns.ts";
import type { Project } from "../store/project/project.ts";
import { Envelope, inert } from "./envelope.ts";
import { Settled } from "./settled.ts";

const BUDGET = 2000;
/** Shorter than this, as "hi" or "test" is, a prompt asks for no work. */
const SHORTEST_REQUEST = 10;

const HISTORY = "It is history, not a task, and things may have changed since.";
const NO_REPLY = "The session ended before a final reply.";

/** The summary of the last session in a worktree that is over, and in which something was done. */
export function lastSessionSummary(
  project: Project,
  worktree: string,
  isOver: (sessionId: string) => boolean,
): string | undefined {
  for (const id of latestSessionsIn(project.archive, worktree)) {
    const session = isOver(id) ? project.archive.session(id) : undefined;
    if (!session) continue;
    const story = storyOf(project, session);
    if (story && !story.isScript && tellsOfWork(story)) {
      const preface = `An earlier session here, on ${dayOf(session.endedAt)}. ${HISTORY} For details: lcm_expand ${story.id}`;
      const open = story.isCutShort ? [NO_REPLY] : story.digest.open;
      return seal(project, preface, { ...story, digest: { ...story.digest, open } });
    }
  }
  return undefined;
}

/** The summary of a session that has just been compacted, with the ids that lead back to its exact words. */
export function compactedSummary(project: Project, sessionId: string): string | undefined {
  const session = project.archive.session(sessionId);
  const story = session && storyOf(project, session);
  if (!story) return undefined;
  const store = new SummaryStore(project.archive);
  const exchanges = story.digest.exchanges.map((exchange) => {
    const id = store.latest(session.ref, 0, exchange.place)?.id;
    return { ...exchange, id: id === story.id ? undefined : id };
  });
  const preface =
    `This session before its compaction, ${dayOf(session.endedAt)}. It is history, not a new task. ` +
    "Every message is kept word for word: lcm_search finds one, and lcm_expand opens it or any id here.";
  const whole = `All ${counted(session.messages, "message")}: ${story.id}`;
  return seal(project, preface, { ...story, digest: { ...story.digest, exchanges } }, [whole]);
}

interface Story {
  /** The session's top summary. */
  id: string;
  digest: Digest;
  /** A model's summary, where it can be trusted. */
  retold?: string[];
  /** A script's one prompt may be a stranger's text. */
  isScript: boolean;
  hasResponse: boolean;
  isCutShort: boolean;
}

/** Read afresh from the messages, since the stored summaries repeat rules and are too short for this budget. */
function storyOf(project: Project, session: ArchivedSession): Story | undefined {
  const root = new SummaryStore(project.archive).root(session.ref);
  if (!root) return undefined;
  const { isWhole, turns: storedTurns } = outlineOf(project.archive, session);
  const turns = storedTurns.map((turn) => redacted(turn, project.redactAgain));
  const forgotten = project.memories.find.all({
    statuses: ["forgotten"],
    kinds: ["plan", "fix"],
    sessionId: session.id,
  });
  const settled = new Settled(turns, forgotten);
  const lastState = turns.at(-1)?.state;
  // A model may have put a rule in other words, and those cannot be found.
  const isSafe = root.author !== LOCAL && isWhole && settled.isEmpty;
  const withoutEchoes = (line: string): string =>
    sentencesOf(line)
      .filter((sentence) => !settled.isEchoedBy(sentence))
      .join(" ");
  return {
    id: root.id,
    digest: settled.without(digestOf(turns, session.worktree)),
    retold: isSafe ? project.redact(root.text).split("\n").map(withoutEchoes).filter(Boolean) : undefined,
    isScript: session.headless === true && turns.filter(({ prompt, cutsIn }) => prompt && !cutsIn).length < 2,
    hasResponse: turns.some(({ state }) => state !== "asked"),
    isCutShort: lastState === "working" || (lastState === "asked" && turns.at(-1)?.prompt !== undefined),
  };
}

function redacted({ prompt, remarks, edits, ...turn }: Turn, redact: Redact): Turn {
  const each = (texts: string[]): string[] => texts.map((text) => redact(text));
  return {
    ...turn,
    prompt: prompt && redact(prompt),
    remarks: each(remarks.slice(-REMARKS_READ)),
    edits: each([...new Set(edits)]),
  };
}

function tellsOfWork({ digest, hasResponse }: Story): boolean {
  const hasRequest = digest.exchanges.some(({ asked = [] }) => asked.join(" ").length >= SHORTEST_REQUEST);
  return hasResponse && (hasRequest || digest.files.length > 0);
}

function seal(
  project: Project,
  preface: string,
  { digest, retold }: Story,
  opening: string[] = [],
): string | undefined {
  const envelope = new Envelope("lcm-summary", preface, BUDGET);
  envelope.add(...opening);
  if (retold?.length) {
    for (const line of retold.map(inert)) envelope.add(clip(line, envelope.room - 1));
    return envelope.seal();
  }
  // Without their Markdown, words may match a pattern that they did not. That, and escaping, can lengthen the lines.
  const linesWithin = (budget: number): string[] =>
    writeDigest(digest, budget).map((line) => project.redactAgain(line));
  let budget = envelope.room;
  while (budget > BUDGET / 10 && !envelope.add(...linesWithin(budget))) budget *= 0.9;
  return envelope.seal();
}
