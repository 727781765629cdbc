// Finds what a person tells the agent to do, or allows it to. An order starts with its action: "push it to main" is one
// for a push, and "add a hook that blocks a push" is one for adding.

import { wordSet } from "../lib/text.ts";
import { anyOf, pattern } from "../rules/reader/patterns.ts";
import { joinPlain, type SentencePart, splitSegments } from "../rules/reader/segments.ts";
import { isCondition, isLink, type Token, tokenise } from "../rules/reader/tokens.ts";
import { ELSEWHERE } from "../rules/statements/vocabulary.ts";
import type { RequestedAction } from "./wording.ts";

/** They may stand before an order and change nothing. */
const LEAD_INS = new Set([
  ...wordSet(
    "then first next finally afterwards lastly go ahead simply quickly maybe today tonight this yeah yep sure",
  ),
  ...["this time", "for now", "right now"],
]);
const TAKES_UP = wordSet("try retry rerun re-run pass");
/** A clause that opens with one of these asks or tells about an action. */
const NO_ORDER = wordSet(`why what what's how who which where did does was were is are has have explain describe
  i i'll i've i'd it they he she someone my the our your`);
/** With one of these, a clause reports the action. */
const REPORTS = wordSet(`ran was were is are has did does would failed fails broke breaks hangs says said keeps kept
  takes took gives gave throws threw crashes crashed works worked wipes wiped deletes deleted needs seems looks gets
  got shows prints returns causes caused scares`);
/** What follows one of these describes something, and is not itself asked for. */
const DESCRIBES = wordSet("that which so what about how why whether where");
const EMBEDS = wordSet("about how why whether where");
/** In "block rebase, amend and force push", the whole list is the object. */
const GOVERNS_LIST = wordSet("block blocks prevent prevents forbid forbids ban disallow reject rejects detect compare");
/** "Add a step to the README: run npm install" */
const DICTATES = wordSet("add write put say says said mention document print prints");
/** "npm install: command not found" */
const DIAGNOSES = wordSet("found error failed denied");
/** "A workflow to build and push" */
const STEPS = wordSet("build lint test commit tag run stage rebase bump format");
/** After these, "with npm" says which thing is meant, and not how to do the work. */
const NO_MEANS =
  wordSet(`replace swap substitute help document problem problems issue issues bug bugs error errors wrong
  line lines script scripts step steps places everything`);
const INFLECTED = /^(runs|uses|[a-z -]{3,20}(ing|ed))$|(pushes|commits|amends)$/;

/** "We use npm", "in CI they run it", "users can install it" */
const HAS_SUBJECT =
  /^(?:(?:and|also|well|usually|normally|(?:in|at|on)(?: \w+){1,2}?),? ){0,2}(?:(?:we|you|i|they|he|she|people)\b|(?!\w+ (?:we|you|it)\b)(?:(?:the|our|my) )?\w+ (?:will|can)\b(?! you))/;
/** A clause with a subject is still an order, or a permission, with one of these. */
const ASKS = anyOf(`
  (?:you|we)(?: \\w+)? (?:can|could|may|should|must|need|have to|want|allowed|free|switched|moved), (?:you|we) will,
  i (?:\\w+ ){0,2}(?:want|need|like|said|told|think), please, let us, here, now, today, this (?:time|once)`);
/** After "I will test it," or "at my other job," the rest of the sentence is a report too. */
const REPORTS_THE_REST = pattern`^.{0,30} will |^(?:\w+ )?${ELSEWHERE}$`;

const lower = (word: Token | undefined): string => word?.text.toLowerCase() ?? "";
const isAmong = (list: Set<string>, word?: Token): boolean => word?.quotation === undefined && list.has(lower(word));
/** After an article it is a noun: "remove the block, commit and push". */
const governsList = (word: Token, previous?: Token): boolean =>
  isAmong(GOVERNS_LIST, word) && previous?.role !== "article";
const isVerb = (word: Token | undefined): boolean => word?.role === "use" || word?.role === "run";

export function findRequestedActions(text: string): RequestedAction[] {
  const reading = tokenise(text);
  return splitSegments(reading.tokens)
    .map(dropReports)
    .flatMap((segments) => {
      const orders: RequestedAction[] = [];
      let isGoverned = false;
      for (const [position, { tokens, label }] of segments.entries()) {
        if (label && segments[position + 1]?.tokens.some((word) => isAmong(DIAGNOSES, word))) continue;
        // Read backwards, "mainにpush" is "push to main".
        if (reading.phrasebook.verbLast) orders.push(...readConjunct(tokens.toReversed()));
        for (const [index, run] of splitAt(tokens, (word) => lower(word) === "then").entries()) {
          if (index > 0) isGoverned = false;
          if (!isGoverned) orders.push(...splitConjuncts(run).flatMap(readConjunct));
          isGoverned ||= run.some((word, at) => governsList(word, run[at - 1]));
        }
        isGoverned ||= label && tokens.some((word) => isAmong(DICTATES, word));
      }
      return orders;
    });
}

/** Leaves out the segments that say what someone does, or what is done in another place. */
function dropReports(segments: SentencePart[]): SentencePart[] {
  let reach: "nothing" | "steps" | "rest" = "nothing";
  return segments.filter(({ said, contrary }) => {
    const words = joinPlain(said).replace(/^(?:but|so) /, "");
    const continues = !contrary && (reach === "rest" || (reach === "steps" && /^(?:and )?then /.test(words)));
    const isReport = ELSEWHERE.test(words) || (HAS_SUBJECT.test(words) && !ASKS.test(words));
    if (isReport) reach = REPORTS_THE_REST.test(words) ? "rest" : "steps";
    else if (!continues || /\b(?:you|please|just|here)\b/.test(words)) reach = "nothing";
    return reach === "nothing";
  });
}

function splitAt(words: Token[], isCut: (word: Token, index: number) => boolean): Token[][] {
  const runs: Token[][] = [[]];
  words.forEach((word, index) => {
    if (isCut(word, index)) runs.push([]);
    else runs.at(-1)?.push(word);
  });
  return runs;
}

/** "Commit and push" is two orders; "I'll commit and push" and "show how to commit and push" hold no second one. */
function splitConjuncts(words: Token[]): Token[][] {
  const first = words.find((word) => !isAmong(LEAD_INS, word));
  if (isAmong(NO_ORDER, first)) return [words];
  const end = words.findIndex((word, index) => embedsWhatFollows(word, words[index - 1], words[index + 1]));
  const isPath = (word: Token | undefined): boolean => /[./]/.test(lower(word));
  return splitAt(words, (word, index) => word.role === "and" && (end < 0 || index < end) && !isPath(words[index + 1]));
}

function embedsWhatFollows(word: Token, previous: Token | undefined, next: Token | undefined): boolean {
  if (word.role === "to") return isAmong(STEPS, next);
  // "Run CI on pull requests and push to main" names two events.
  if (word.role === "in") return lower(word) === "on" && next?.key === "pr";
  if (isCondition(word.role)) return !isAmong(LEAD_INS, word) && lower(previous) !== "this";
  return word.role === "never" || governsList(word, previous) || isAmong(EMBEDS, word);
}

function readConjunct(conjunct: Token[]): RequestedAction[] {
  const all = withoutPreamble(conjunct);
  const start = all.findIndex((word, index) => !isLeadIn(word, all[index - 1]));
  if (start < 0) return [];
  const lead = all.slice(0, start);
  const isLed = lead.some((word) => isVerb(word) || word.role === "adopt" || isAmong(TAKES_UP, word));
  const isPermitted = all.some(({ role }) => role === "may");
  const words = mainWords(all.slice(start));
  const [head] = words;
  if (head?.role !== "term" || (isAmong(NO_ORDER, head) && !isLed && lower(head) !== "it")) return [];

  // "Running npm install fails" speaks of the action; "try pushing" and "pushing is fine" ask for it.
  const isInflected = INFLECTED.test(lower(lead.find(isVerb) ?? head));
  if (isInflected && !isPermitted && !lead.some((word) => isAmong(TAKES_UP, word))) return [];
  if (!isLed && isStatement(words)) return [];
  return [{ words, isExplicit: isLed || isPermitted }, ...findMeans(words)];
}

/** "Push to main is slow", but not "commit the failed test". */
function isStatement(words: Token[]): boolean {
  return words.some((word, index) => {
    const reports = isAmong(REPORTS, word) && words[index - 1]?.role !== "article";
    return reports || ["always", "never", "needless"].includes(word.role);
  });
}

/** "In mobile use yarn", "the hook is broken and you can skip it" */
function withoutPreamble(words: Token[]): Token[] {
  const start = words.findIndex((word, index) => {
    const next = words[index + 1];
    if (word.role === "may") return next !== undefined && !isLink(next.role) && !/^(is|are) /.test(lower(word));
    return words[0]?.role === "in" && isVerb(word) && lower(word) !== "call";
  });
  const isDoubted = words
    .slice(0, start)
    .some((word) => word.role === "never" || /^(if|whether|why|how)$/.test(lower(word)));
  return start < 0 || isDoubted ? words : words.slice(start);
}

function isLeadIn(word: Token, previous: Token | undefined): boolean {
  if (isAmong(LEAD_INS, word) || isAmong(TAKES_UP, word) || isVerb(word)) return true;
  if (word.role === "article") return /^an?$/.test(lower(word)) || isVerb(previous);
  if (lower(word) === "once") return lower(previous) === "this";
  if (word.role === "with") return isAmong(TAKES_UP, previous);
  return ["always", "may", "adopt", "instead", "directly"].includes(word.role);
}

/** "Run the tests before you push" and "write a page about pushing" do not ask for a push. */
function mainWords(words: Token[]): Token[] {
  const end = words.findIndex((word, index) => {
    return (
      isCondition(word.role) ||
      word.role === "may" ||
      (index > 0 && isAmong(DESCRIBES, word) && !isPronoun(words, index))
    );
  });
  return words.slice(0, end < 0 ? undefined : end).filter(({ role }) => role !== "directly" && role !== "instead");
}

/** "Push that to main" */
const isPronoun = (words: Token[], index: number): boolean => index === 1 && lower(words[index]) === "that";

/** "Install it with npm" and "fix it by running npm ci" ask for their means too. */
function findMeans(words: Token[]): RequestedAction[] {
  const link = words.findIndex((word, index) => {
    return word.role === "with" || lower(word) === "using" || (isVerb(word) && lower(words[index - 1]) === "by");
  });
  if (link < 0 || isAmong(NO_MEANS, words[0]) || isAmong(NO_MEANS, words[link - 1])) return [];
  return [{ words: words.slice(link + 1), isExplicit: true }];
}
