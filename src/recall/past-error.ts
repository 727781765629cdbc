// Points from an error that is met again to what an earlier session concluded about it.
import { renderLine } from "../archive/digest-text.ts";
import { quoteReport } from "../archive/excerpts.ts";
import { findErrorWords, hashWords, isDistinctive } from "../capture/error-lines.ts";
import { formatDay } from "../lib/clock.ts";
import type { Project } from "../project/project.ts";
import { readEnd } from "../store/archive/outline.ts";
import { firstPlace, lastPlace, type Passage, sessionAt } from "../store/archive/passages.ts";
import { groupTurns, type Turn } from "../store/archive/turns.ts";
import { Envelope } from "./envelope.ts";
import { type Context, noteReminded, type RecallText, wasReminded } from "./recalled.ts";

const BUDGET = 600;
const READ = { sessions: 4, messages: 150, turns: 3 };
/** A reply this few messages after an error may be about it, even if it uses other words. */
const NEARBY_MESSAGES = 12;
const EXPLAINS =
  /\b(?:fix(?:ed|es)|the fix|caused?|because|resolved|solved|the (?:problem|issue|culprit)|(?:works?|pass(?:es)?) now|now (?:works?|pass))/i;
const ONLY_ASKS = /^[^.!]*\?$/;
const UNSOLVED =
  /\b(?:still (?:fail|broken|get|see|happen|the same|not|does)|(?:could|can|did)(?:n't|not|'t| not) (?:fix|find|reproduce|resolve|work|help|figure|tell)|(?:unable|not able) to (?:fix|find|reproduce|resolve)|not sure|unresolved|same (?:error|problem)|no luck)/i;

/** `text` is a prompt, or the output of a command that failed. Each conclusion is given once in a context. */
export function recallPastError(project: Project, context: Context, text: string): RecallText | undefined {
  const errors = text ? findErrorWords(text, project.redact) : [];
  if (errors.length === 0 || !project.exists) return undefined;
  // In a prompt, the user's own words may follow the error on its line, so each of its beginnings is tried.
  const beginnings = errors.flatMap((words) => words.map((_, index) => words.slice(0, index + 1)));
  const wordsByHash = new Map(beginnings.map((words) => [hashWords(words), words]));
  const { archive, memories } = project;
  for (const { hash, sessionId, place } of archive.findErrors(
    [...wordsByHash.keys()],
    context.sessionId,
    READ.sessions,
  )) {
    // Its reply would teach again what the user has had forgotten.
    if (memories.find.all({ statuses: ["forgotten"], kinds: ["fix", "finding"], sessionId }).length) continue;
    const reply = findCure(project, place, wordsByHash.get(hash) ?? []);
    const said = reply ? quoteReport(project.redactAgain(reply.text)) : [];
    if (!reply?.id || said.length === 0) continue;
    if (wasReminded(project, context, { id: reply.id })) return undefined;
    noteReminded(project, context, { id: reply.id });
    const preface = `A session on ${formatDay(reply.at)} met this error. This is history; for all of it: lcm_expand ${reply.id}`;
    const envelope = new Envelope("lcm-recall", preface, BUDGET);
    envelope.add(project.redactAgain(renderLine("Concluded", said, envelope.room * 0.9)));
    const sealed = envelope.seal();
    return sealed === undefined ? undefined : { text: sealed, shown: [] };
  }
  return undefined;
}

/** The reply that closed the matter, after the last place at which a session met an error. */
function findCure({ archive }: Project, place: number, errorWords: string[]): Passage | undefined {
  const session = sessionAt(place);
  const messages = readEnd(archive, { first: place, last: lastPlace(session) }, "ASC", READ.messages);
  const closing = findLastWord(groupTurns(messages));
  const position = messages.findLastIndex(({ role, text }) => role === "assistant" && text === closing);
  const quoted = quoteReport(closing ?? "")
    .join(" ")
    .toLowerCase();
  // At the end of what was read, a remark on the way looks like a closing reply.
  if (!closing || position === READ.messages - 1 || ONLY_ASKS.test(quoted)) return undefined;

  // Most errors are met in passing, while checking other work, and the reply is then about that work.
  const before = groupTurns(
    readEnd(archive, { first: firstPlace(session), last: place }, "DESC", READ.messages).reverse(),
  );
  const { prompt = "", edits = [] } = before.at(-1) ?? {};
  const telling = [...new Set(errorWords.filter(isDistinctive))];
  const namesError = (text: string): boolean => {
    const words = new Set(text.toLowerCase().match(/[\p{L}\d_]+/gu));
    return telling.filter((word) => words.has(word)).length >= Math.max(2, telling.length / 2);
  };
  const isNear = position <= NEARBY_MESSAGES;
  const explains = EXPLAINS.test(quoted);
  const isAboutError = namesError(prompt)
    ? isNear || explains || namesError(quoted)
    : explains && (namesError(quoted) || (isNear && edits.length === 0));
  return isAboutError ? messages[position] : undefined;
}

/** The first closing reply that nobody says left the problem open. A turn on any other matter ends the search. */
function findLastWord(turns: Turn[]): string | undefined {
  for (const [index, { state, remarks }] of turns.slice(0, READ.turns).entries()) {
    const isUnsolved = UNSOLVED.test(`${remarks.at(-1)}\n${turns[index + 1]?.prompt}`);
    if (!isUnsolved) return state === "replied" ? remarks.at(-1) : undefined;
  }
  return undefined;
}
