// Whether a prompt asks for the very action that a check forbids.

import { type Clause, readClauses, splitList } from "../rules/reader/clauses.ts";
import { ownLines } from "../rules/reader/own-words.ts";
import { isCondition, type Token, tokenise } from "../rules/reader/tokens.ts";
import type { Check } from "./check.ts";
import { cuesOfRequest } from "./cues.ts";
import { findOrders } from "./orders.ts";
import type { Order } from "./wording.ts";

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

interface Request {
  cues: string[];
  asksFor(check: Check): boolean;
}

/** The prompt is read closely only when one of its words is a check's cue. */
export function requestIn(prompt: string): Request {
  let reading: { orders: Order[]; clauses: Clause[] } | undefined;
  return {
    cues: cuesOfRequest(tokenise(keepBothEnds(prompt)).tokens),
    asksFor(check) {
      reading ??= read(prompt);
      return reading.orders.some(check.isAskedBy) && !isBannedIn(reading.clauses, check);
    },
  };
}

/** What typing a slash command asks for: `/commit`, `/git:force-push`, `/commit-push-pr`. */
export function wordsOfCommand(name: string): string {
  const words = name.slice(name.lastIndexOf(":") + 1).replace(/[-_]/g, " ");
  return words.replace(/^commit push/, "commit and push").replace(/push pr$/, "push and open a pr");
}

function read(prompt: string): { orders: Order[]; clauses: Clause[] } {
  const own = ownLines(prompt.replace(BLOCK_TO_RUN, "$1\n$2")).join("\n");
  const text = keepBothEnds(own)
    .replace(TAKEN_BACK, "\n")
    .replace(DELIBERATION, "\n")
    .replace(MUSING, "\n")
    .replace(GIVES_LEAVE, "you can");
  return { orders: findOrders(text), clauses: readClauses(text) };
}

function keepBothEnds(text: string): string {
  if (text.length <= 2 * EDGE_CHARACTERS) return text;
  return `${text.slice(0, EDGE_CHARACTERS)}\n${text.slice(-EDGE_CHARACTERS)}`;
}

/** "Use `uv run pytest`, never `pytest`" restates the rule. */
export function isBannedIn(clauses: Clause[], check: Check): boolean {
  return clauses.some((clause) => clause.stance === "forbid" && isAbout(clause, check));
}

/** Whether a clause, whatever its stance, is about the action that a check forbids. */
export function isAbout({ core, phrases }: Clause, check: Check): boolean {
  const places = phrases.filter(({ link }) => !isCondition(link));
  const scope = places.flatMap(({ link, words }): Token[] =>
    link === "directly" ? [] : [{ text: link, plain: link, start: 0, key: link, role: link }, ...words],
  );
  const means = places.filter(({ link }) => link === "with").map(({ words }) => words);
  const deeds = [core, ...splitList(core)].map((words) => [...words, ...scope]);
  return [...deeds, ...means].some((words) => check.isAskedBy({ words, isExplicit: true }));
}
