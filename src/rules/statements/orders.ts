// Finds the clauses of a sentence that give an order, leaving out questions and limits on the task in hand.
import type { Clause } from "./clauses.ts";
import type { Order, Setting } from "./evidence/order.ts";
import { formOf } from "./forms.ts";
import { anyOf, pattern } from "./phrases.ts";
import type { Sentence } from "./reading.ts";
import { STANDING, THIS_TASK } from "./vocabulary.ts";

const ASKS = /(?<!\b(?:ok|okay|got it|understood|understand|clear))[?？]\W{0,3}$|^¿/i;
const OPENS_QUESTION = pattern`^${anyOf(`
  why, what, how(?! many times), which, should (?:we|i|it), (?:do|did|are|have) (?:we|you|i|they), does,
  is (?:it|there|this|that)`)}`;
const POLITE_REQUEST = /\b(?:can|could|would|will) (?:you(?! prefer| like| rather)|we (?=add|note|update|put|please))/;

/** "when you add a route, …", "in this repo, …" */
const SETS_THE_SCENE = /^(?:if|when|whenever|while|before|after|for|in|on|every|each|any|as a|from|unless|next)\b/;
const STANDS_ALONE =
  /^(?:(?:and|but) )?(?:so|now|how about|what about|the(?!.* (?:each|every) time)|it|this|that|there|they|i)\b/;

/** "Can you always…?" is an order, not a question. */
export function isQuestion({ text, words }: Sentence): boolean {
  return ASKS.test(text) && !POLITE_REQUEST.test(words);
}

export function isForThisTask(words: string): boolean {
  return THIS_TASK.test(words) && !STANDING.test(words);
}

export function ordersIn({ text, words, clauses, previous, next, heading }: Sentence, setting: Setting): Order[] {
  // "for now use npm, never pnpm" limits the whole sentence.
  if (THIS_TASK.exec(words)?.index === 0 && !/\bbut\b/.test(words)) return [];

  const forms = clauses.map(({ core }) => formOf(core));
  const phrases = clauses.map((clause, position) => (forms[position] ? undefined : clause));
  const nearby = [heading, previous, next].map((sentence) => sentence?.words ?? "").join(". ");
  const asked = ASKS.test(text) ? startOfQuestion(clauses) : clauses.length;

  const orders: Order[] = [];
  let isAsking = false;
  for (const [position, clause] of clauses.entries()) {
    const form = forms[position];
    isAsking ||= OPENS_QUESTION.test(clause.core);
    // "why npm, always use pnpm" has moved on from its question.
    if (isAsking && form?.name !== "absolute") continue;
    if (!form?.action || (position >= asked && !POLITE_REQUEST.test(clause.lead))) continue;

    let [start, end] = [position, position + 1];
    while (leadsUpTo(phrases[start - 1], clause)) start--;
    while (trails(phrases[end])) end++;
    const scope = wordsOf(clauses.slice(start, end));
    const [before, after] = [wordsOf(clauses.slice(0, position)), wordsOf(clauses.slice(position + 1))];
    if (!isForThisTask(scope))
      orders.push({ form, clause, scope, before, after, previous: previous?.words, nearby, setting });
  }
  return orders;
}

/** A question mark belongs to the last question or request that opens, or else to the whole sentence. */
function startOfQuestion(clauses: Clause[]): number {
  const last = clauses.findLastIndex(({ core, lead }) => OPENS_QUESTION.test(core) || POLITE_REQUEST.test(lead));
  return Math.max(0, last);
}

function leadsUpTo(phrase: Clause | undefined, order: Clause): boolean {
  if (!phrase || order.words.startsWith("but ")) return false;
  return !phrase.core || SETS_THE_SCENE.test(phrase.core) || isForThisTask(phrase.words);
}

function trails(phrase: Clause | undefined): boolean {
  return phrase !== undefined && (!STANDS_ALONE.test(phrase.words) || isForThisTask(phrase.words));
}

function wordsOf(clauses: Clause[]): string {
  return clauses.map(({ words }) => words).join(", ");
}
