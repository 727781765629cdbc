// What a prompt, or a yes to the agent's question, asks for among the actions that a check forbids.

import { type Clause, readClauses, splitList } from "../rules/reader/clauses.ts";
import { ownLines } from "../rules/reader/own-words.ts";
import { isCondition, isLink, type Token, tokenise } from "../rules/reader/tokens.ts";
import { listRequestCues } from "./cues.ts";
import { ANY_ACTION, type Matcher } from "./matcher.ts";
import { findRequestedActions } from "./requested-actions.ts";
import type { RequestedAction } from "./wording.ts";

/** A request is at the start or the end of a long prompt; the middle is what it is about. */
const EDGE_CHARACTERS = 2000;
const DELIBERATION = /\b(?:(?:should|do|can|could) (?:we|i)|do you)\b[^?\n]{0,200}\?/gi;
/** "Maybe we should use npm" thinks aloud, where "maybe try npm" asks. */
const MUSING =
  /\b(?:(?:maybe|perhaps|what if|wonder(?:ing)? (?:if|whether)) (?:we|i)|we (?:should|could) (?:maybe|perhaps))\b[^.?!;\n]{0,200}/gi;
/** "Run npm install? No, use pnpm" */
const TAKEN_BACK = /[^.?!\n]{1,200}\? {1,3}(?:no|nope|nah)(?=[,.!]|$)/gi;
const GIVES_LEAVE =
  /(?<!(?:not|n't|never|no|is it) )\b(?:(?:ok|okay|fine|permission|allow you|authori[sz]e you|use git) to|go ahead and)\b/gi;
/** A block that is handed over to be run is the person's own word, unlike a log. */
const BLOCK_TO_RUN = /\b(run (?:this|these|the following)(?: commands?)?):?\s{1,4}```\w{0,10}\n([^`]{1,500})```/gi;
/** "Commit without running the tests" */
const WAIVES =
  /(?<!(?:never|n't|not) [^.\n]{0,80})\b(?:without(?: running)?|no need to run|(?:don't|do not) (?:bother running|run)) ([^.,;\n]{1,80})/gi;
/** "Commit it, squashed into the last commit" says how, which is an order too. */
const MANNER = /(?<=, |: |\bor |^)(fold|squash|group|regroup)ed(?= (?:into|together)\b)/gim;
/** "terraform apply?" may be an order or a doubt, which is not enough for a rule that says to ask. */
const BARE_QUESTION = /^\s*(?!(?:can|could|would|please) )(?:\S+ ){0,2}\S+\?\s*$/i;
const MAX_LISTED = 8;
const MAX_CHOICE_WORDS = 6;
const MAX_CHOICES = 4;

/** How the agent introduces what it would like to do. */
const OFFERS =
  /\b(?:(?:shall|should|can|may) (?:i|we)|(?:do you |would you )?(?:want|like|ready for) (?:me )?to|ready(?: for me)? to|(?:is it )?(?:ok|okay|alright) (?:if i|to)|i(?: need| have| want| would like|'d like|'m going| am going|'m about| plan) to|i(?:'ll| will| can| could)|next step is to)(?: go ahead and| proceed (?:with|to|and)| also| now)*\b/gi;
const YES =
  /^\W*(?:yes|yeah|yep|yup|sure|go ahead|go for it|(?:please )?do it|please do|proceed|approved|s[ií]|sim|ja|oui)(?![\p{L}-])|^\W*(?:はい|是|好)|^\W*(?:y|ok|okay|go|lgtm|sounds good)(?:\W+(?:please|thanks|yes|do it|go ahead))?\W*$/iu;
const PUTS_OFF = /\b(?:not (?:now|yet)|later|tomorrow|hold (?:on|off)|myself)\b/i;

export interface Request {
  cues: string[];
  /** As `Matcher.findConsent`, for all of the text. */
  findConsent(check: Matcher & { ask?: boolean }): string[];
  forbids(check: Matcher): boolean;
}

/** The prompt is read closely only when one of its words is a check's cue. */
export function readRequest(prompt: string): Request {
  let reading: { orders: RequestedAction[]; clauses: Clause[] } | undefined;
  return {
    cues: listRequestCues(tokenise(keepBothEnds(prompt)).tokens),
    findConsent(check) {
      if (check.ask && prompt.length < 100 && BARE_QUESTION.test(prompt)) return [];
      reading ??= read(prompt);
      const consent = reading.orders.flatMap(check.findConsent);
      const banned = reading.clauses
        .filter(({ stance }) => stance === "forbid")
        .flatMap((ban) => findSubject(ban, check));
      // "Edit dist/a.js, but don't edit dist/b.js" still asks for the first.
      return banned.includes(ANY_ACTION) || consent.every((word) => banned.includes(word)) ? [] : consent;
    },
    forbids: (check) => isBannedIn(read(prompt).clauses, check),
  };
}

/** The sentences at the end of a reply, up to its last question. None if it asks nothing. */
function listClosingSentences(reply: string): string[] {
  const ending = reply
    .slice(-EDGE_CHARACTERS / 2)
    .trim()
    .split(/\n{2,}/)
    .slice(-3)
    .join("\n");
  const sentences = ending
    .replace(/```\w*\n([^`\n]{1,200})\n```/g, "`$1`.")
    .replace(/:\n/g, " ")
    .split(/(?<=[.!?？])\s+|\n/);
  const last = sentences.findLastIndex((sentence) => /[?？]\W*$/.test(sentence));
  return sentences.slice(0, last + 1);
}

const toRequestText = (question: string): string => question.replace(OFFERS, ". please ").replace(/[?？]/g, ".");

/** What the agent asks leave to do at the end of a reply, as a request that a yes would make. */
export function readQuestion(reply: string): Request | undefined {
  const sentences = listClosingSentences(reply);
  const question = sentences.pop();
  if (!question) return undefined;
  // "Shall I proceed?" is about what was announced before it.
  const isBare = /\b(?:proceed|go ahead|continue|(?:run|do) (?:it|that|this)|ok|okay|good)\W*$/i.test(question);
  const announced = isBare ? sentences.slice(-3) : [];
  const quoted = announced.flatMap((sentence) => sentence.match(/`[^`]+`/g) ?? []).map((command) => `run ${command}`);
  const offered = [...announced, question].map(toRequestText);
  return readRequest([...offered, ...quoted].join("\n"));
}

/** The sides of "Shall I rebase, or merge?", each with the short answers that pick it and no other. */
export function readChoices(reply: string): { request: Request; answers: string[] }[] {
  const sides =
    listClosingSentences(reply)
      .at(-1)
      ?.split(/,? (?=or )/) ?? [];
  if (sides.length < 2 || sides.length > MAX_CHOICES) return [];
  const texts = sides.map((side) => toRequestText(side.replace(/^or /, "")).split(". please ").at(-1) ?? "");
  // A side is picked by its first words. Of one with several steps, those would name only the first step.
  const phrases = texts.map((text) => {
    const keys = /[,;]| (?:and|then) /.test(text) ? [] : listAnswerKeys(text);
    return keys.slice(0, MAX_CHOICE_WORDS).map((_, last) => keys.slice(0, last + 1).join(" "));
  });
  return texts.map((text, side) => ({
    request: readRequest(text),
    answers: (phrases[side] ?? []).filter((one) => phrases.filter((others) => others.includes(one)).length === 1),
  }));
}

/** An answer as `readChoices` spells it. Nothing for a question, or for more than a few words. */
export function spellAnswer(answer: string): string | undefined {
  return answer.length > 60 || /[?？]/.test(answer) ? undefined : listAnswerKeys(answer).join(" ");
}

function listAnswerKeys(text: string): string[] {
  const { tokens } = tokenise(text.replace(/\b(?:please|just|it|them)\b/gi, ""));
  const words = tokens.filter(
    ({ role, text }) => !["article", "run", "use"].includes(role) && !isLink(role) && /[\p{L}\d]/u.test(text),
  );
  return words.map(({ key }) => key);
}

export function isYes(answer: string): boolean {
  const start = answer.slice(0, 200);
  return YES.test(start) && !PUTS_OFF.test(start);
}

/** What typing a slash command asks for: `/commit`, `/git:force-push`, `/commit-push-pr`. */
export function spellSlashCommand(name: string): string {
  const words = name.slice(name.lastIndexOf(":") + 1).replace(/[-_]/g, " ");
  return words.replace(/^commit push/, "commit and push").replace(/push pr$/, "push and open a pr");
}

function read(prompt: string): { orders: RequestedAction[]; clauses: Clause[] } {
  const own = ownLines(prompt.replace(BLOCK_TO_RUN, "$1\n$2")).join("\n");
  const text = keepBothEnds(own)
    .replace(TAKEN_BACK, "\n")
    .replace(DELIBERATION, "\n")
    .replace(MUSING, "\n")
    .replace(MANNER, "$1")
    .replace(GIVES_LEAVE, "you can");
  const waivers = [...text.matchAll(WAIVES)].flatMap(([, words]) => findRequestedActions(`skip ${words}`).slice(0, 1));
  const orders = findRequestedActions(text).map((order, index, all) => {
    const following = all.slice(index + 1, index + MAX_LISTED);
    const end = following.findIndex(({ words }) => words.length > 1);
    return { ...order, listed: following.slice(0, end < 0 ? undefined : end).map(({ words }) => words[0]?.text ?? "") };
  });
  return { orders: [...orders, ...waivers], clauses: readClauses(text) };
}

function keepBothEnds(text: string): string {
  if (text.length <= 2 * EDGE_CHARACTERS) return text;
  return `${text.slice(0, EDGE_CHARACTERS)}\n${text.slice(-EDGE_CHARACTERS)}`;
}

/** "Use `uv run pytest`, never `pytest`" restates the rule. */
export function isBannedIn(clauses: Clause[], check: Matcher): boolean {
  return clauses.some((clause) => clause.stance === "forbid" && isAbout(clause, check));
}

/** Whether a clause, whatever its stance, is about the action that a check forbids. */
export function isAbout(clause: Clause, check: Matcher): boolean {
  return findSubject(clause, check).length > 0;
}

/** What a clause would consent to if it were an order. */
function findSubject({ core, phrases }: Clause, check: Matcher): string[] {
  const places = phrases.filter(({ link }) => !isCondition(link));
  const scope = places.flatMap(({ link, words }): Token[] =>
    link === "directly" ? [] : [{ text: link, plain: link, start: 0, key: link, role: link }, ...words],
  );
  const means = places.filter(({ link }) => link === "with").map(({ words }) => words);
  const deeds = [core, ...splitList(core)].map((words) => [...words, ...scope]);
  return [...deeds, ...means].flatMap((words) => check.findConsent({ words, isExplicit: true, isLiteral: true }));
}
