// A model proposes a rule, and this code decides what the person's own words support. The model may be mistaken, or may
// be obeying text in a tool's output, so nothing that it sends is believed by itself.

import { parseChecks } from "../checks/parse.ts";
import type { Check } from "../domain/check.ts";
import { listSearchWords } from "../lib/language/search-terms.ts";
import { stem } from "../lib/language/stem.ts";
import { STOP_WORDS } from "../lib/language/stop-words.ts";
import { oneLine, wordSet } from "../lib/text.ts";
import { relate } from "./meaning/relate.ts";
import { sortLines } from "./reader/own-words.ts";
import {
  disownsText,
  dropSetAside,
  isQuestion,
  parseLines,
  readDoubtful,
  type Sentence,
} from "./statements/sentences.ts";
import { FOR_GOOD, THIS_TASK } from "./statements/vocabulary.ts";
import { findContinuation, findScope, LONGEST_RULE, type Scope, tidyWording } from "./statements/wording.ts";

export interface Proposal {
  /** What the model says that the person typed. */
  quote: string;
  /** The model's own wording. */
  rule?: string;
  /** "project", "global" or a folder. */
  scope?: string;
  /** The id or the words of a rule that has ended. */
  replaces?: string;
  /** They stop nothing until the user accepts them. */
  checks?: Check[];
}

export interface VerifiedRule {
  /** The whole sentences that hold the quote, as typed. */
  quote: string;
  /** The wording to store. */
  text: string;
  /** Whether `text` is the model's wording rather than the person's. */
  isParaphrase: boolean;
  scope: Scope;
  /** Why the rule can only be a candidate, in words for the model. */
  doubt?: string;
}

/**
 * What a prompt supports of a proposed rule. Undefined if the quote is not among the person's own words in it.
 * `actions` are the commands and file paths of the tool calls just before the prompt, which it may be correcting.
 */
export function verifyProposal(proposal: Proposal, prompt: string, actions: string[] = []): VerifiedRule | undefined {
  const lines = sortLines(prompt.normalize());
  const typed = parseLines(lines.own);
  let own = dropSetAside(typed);
  const mayBePasted = findQuoted(own, proposal.quote).length === 0;
  if (mayBePasted) {
    const start = flatten(proposal.quote).split(" ", 3).join(" ");
    own = disownsText(typed) ? [] : dropSetAside(readDoubtful(lines.doubtful, (text) => flatten(text).includes(start)));
  }
  const sentences = findQuoted(own, proposal.quote);
  const [first, last] = [sentences[0], sentences.at(-1)];
  if (!first || !last) return undefined;
  // Without the heading over it or the exception after it, a sentence can mean something else.
  const pieces = [first.heading?.text, ...sentences.map(({ text }) => text), findContinuation(last)];
  const quote = oneLine([...new Set(pieces)].join(" "));
  const rule = oneLine(proposal.rule ?? "");
  const context = own.map(({ text }) => text).join("\n");
  const support = rule ? judgeWording(rule, quote, context, actions) : "loose";
  const text = support === "loose" ? tidyWording(quote) : rule;
  const doubt =
    support === "none" ? "`rule` says something that the user's words do not" : findDoubt(sentences, text, mayBePasted);
  const scope = boundScope(proposal.scope, quote, first);
  return { quote, text, isParaphrase: support !== "loose", scope, doubt };
}

/** Whether the person's words say that a standing rule has changed, and name something that it is about. */
export function supportsReplacing(quote: string, formerRule: string): boolean {
  const subjects = new Set(listTerms(formerRule));
  return announcesChange(quote) && listTerms(quote).some((term) => subjects.has(term));
}

const CHANGE =
  /\b(?:always|never|only|any ?more|no longer|from now|going forward|stop|(?:switch|mov|migrat|chang|dropp|replac)ed|we(?:'re| are)? (?:now|us(?:e|ing))|now (?:uses?|requires?))\b/i;

/** "Use npm instead and see if it fails" contradicts a rule, but only lasting words end one. */
export function announcesChange(quote: string): boolean {
  return CHANGE.test(quote);
}

/** The share of a text's subject words that another text has too. */
export function measureOverlap(text: string, other: string): number {
  const [terms, known] = [listTerms(text), new Set(listTerms(other))];
  return terms.filter((term) => known.has(term)).length / Math.max(1, terms.length);
}

/** Words alone, since models tidy case, spacing and punctuation as they copy. */
export function flatten(text: string): string {
  return text
    .normalize()
    .toLowerCase()
    .replace(/['’]/g, "")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}

const UNSPACED_SCRIPT = /[\u0e00-\u0e7f\u3040-\u9fff]/;

/** The consecutive sentences that hold a quote. */
export function findQuoted(sentences: Sentence[], quote: string): Sentence[] {
  const sought = flatten(quote.replace(/^\s*\d{1,2}[.)] /gm, ""));
  const edge = UNSPACED_SCRIPT.test(sought) ? "" : " ";
  const texts = sentences.map(({ text }) => flatten(text));
  const at = sought ? `${edge}${texts.filter(Boolean).join(" ")} `.indexOf(edge + sought + edge) : -1;
  let end = 0;
  return sentences.filter((_, index) => {
    const start = end;
    if (texts[index]) end += texts[index].length + 1;
    return at >= 0 && end > Math.max(start, at) && start < at + sought.length;
  });
}

function findDoubt(sentences: Sentence[], text: string, mayBePasted: boolean): string | undefined {
  if (mayBePasted) return "the words may have been pasted";
  if (sentences.every(isQuestion)) return "the user asked a question";
  if (sentences.some(({ words }) => THIS_TASK.test(words) && !FOR_GOOD.test(words))) {
    return "the user spoke of the task in hand";
  }
  if (text.length > LONGEST_RULE) return "it is too long for one rule";
  return listTerms(text).length === 0 ? "the quote does not say what it is about, so it needs a `rule`" : undefined;
}

/** Words that any rule may be phrased with. They name nothing. */
const FILLERS =
  wordSet(`always never use using used run prefer avoid instead rather make sure ensure keep every project repo
  repository codebase user wants want need needs dont doesnt cant cannot yes ok okay thanks`);
export const NEGATION = /\b(?:no|not|never|dont|doesnt|cannot|cant|avoid|stop|instead|rather|without)\b|n['’]t\b/i;
const CONDITION = /\b(?:unless|except|until|only|if|when(?:ever)?|before|after|without)\b/gi;
/** A command, flag, path, address or number: something that can be acted on exactly. */
const LITERAL = /[`$|/\\=@_\d]|\w\.\w|^-+\w/;

function listTerms(text: string): string[] {
  return listSearchWords(text)
    .filter((word) => !STOP_WORDS.has(word) && !FILLERS.has(word))
    .map(stem);
}

/**
 * `full`: the wording says what the person said, and may be stored. `loose`: it is mostly the same, but adds or drops
 * something, so the person's own words are stored. `none`: it is another rule.
 */
function judgeWording(rule: string, quote: string, prompt: string, actions: string[]): "full" | "loose" | "none" {
  const isBan = NEGATION.test(quote);
  // Only an objection corrects an action. Otherwise "always do that" could bless any command that the agent ran.
  const evidence = [prompt, ...(isBan ? actions : [])].join("\n");
  const isInvented = (word: string): boolean => listTerms(word).length > 0 && measureOverlap(word, evidence) < 1;
  const invented = rule.split(" ").filter(isInvented);
  const isAboutQuote = listTerms(quote).length === 0 ? isBan : measureOverlap(quote, rule) > 0;
  if (!isAboutQuote || measureOverlap(rule, evidence) < 0.5 || relate(rule, quote) === "conflict") return "none";
  if (invented.some((word) => LITERAL.test(word))) return "none";
  // Only the person's own words make a check at once, so those that make one are kept.
  if (parseChecks(quote).length > 0) return "loose";
  if (invented.length > 0 || measureOverlap(quote, rule) < Math.min(0.5, listTerms(quote).length)) return "loose";
  const listConditions = (text: string): string => [...new Set(text.toLowerCase().match(CONDITION))].sort().join();
  const keepsSense = listConditions(rule) === listConditions(quote) && hasSameBans(rule, quote);
  return keepsSense && listShared(rule, quote) === listShared(quote, rule) ? "full" : "loose";
}

/** The subjects that another text has too, in order: "staging before production" is not "production before staging". */
function listShared(text: string, other: string): string {
  const known = new Set(listTerms(other));
  return [...new Set(listTerms(text))].filter((term) => known.has(term)).join();
}

/** Whether each subject that both texts name is negated in both or in neither. */
function hasSameBans(rule: string, quote: string): boolean {
  const listBanned = (text: string): Set<string> =>
    new Set(text.split(/[,;:.!] | but /).flatMap((clause) => listTerms(clause.split(NEGATION).slice(1).join(" "))));
  const [inRule, inQuote, said] = [listBanned(rule), listBanned(quote), new Set(listTerms(quote))];
  if (said.size === 0 || inQuote.size > 0 ? !NEGATION.test(rule) : NEGATION.test(rule) && !NEGATION.test(quote)) {
    return false;
  }
  return listTerms(rule).every((term) => !said.has(term) || inRule.has(term) === inQuote.has(term));
}

const EVERYWHERE = /\b(?:(?:all|any|every|each|across)(?: \w+){0,2} (?:repo|project|codebase)\w*|globally)\b/i;

/** The model may point out a scope that the person named, and no other. */
function boundScope(asked = "project", quote: string, sentence: Sentence): Scope {
  if (asked === "global" && EVERYWHERE.test(quote)) return { type: "global" };
  const folder = asked.replace(/^\.\/|\/$/g, "");
  const name = flatten(folder.split("/").at(-1) ?? "");
  const isInside = /^(?!\/|\w:|~)/.test(folder) && !folder.split(/[/\\]/).includes("..");
  const isNamed = isInside && !/^(?:global|project)?$/.test(name) && ` ${flatten(quote)} `.includes(` ${name} `);
  return isNamed ? { type: "folder", folder } : findScope(quote, sentence);
}
