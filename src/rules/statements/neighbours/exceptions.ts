// A sentence that narrows the rule beside it, which is false without it: "Never push to main. Docs are fine though."
import { isQuestion } from "../orders.ts";
import { anyOf, pattern } from "../phrases.ts";
import type { Sentence } from "../reading.ts";
import { markTools, THIS_TASK, TOOL } from "../vocabulary.ts";

export const QUALIFIER = anyOf(`
  unless, except, (?:the )?(?:only |one )?exceptions?(?= is| are|:), (?:the )?only exception, only (?:if|when|until),
  but (?:not|only|if|when), until`);
const QUALIFIES = pattern`^\(?${QUALIFIER}|^(?:use .{1,60} instead$|instead\b)`;

const THE_RULE = /(?:but )?(?:that|this|it)(?: rule)?/;
const PLACE = /(?:in|on|for|to|when|while|if|during|inside|under|outside|about)/;
const HOLDS_ONLY = /(?:is (?:only|just)|(?:only|just) (?:applies|goes|holds|matters)|(?:applies|goes|holds) only)/;
const ONLY_THERE = pattern`^\(?(?:${THE_RULE} ${HOLDS_ONLY} ${PLACE} |(?:only|at least|i mean(?: only)?) ${PLACE} [^,]{1,40}$|${PLACE} [^,]{1,40} only\)?$)`;
const NOT_THERE = pattern`^\(?${THE_RULE} does not apply `;

const IS_ALLOWED = /(?:is|are) (?:still |always )?(?:fine|ok|okay|allowed|acceptable)\b/;
const IS_EXEMPT = /\b(?:is|are) (?:exempt|(?:an|the|the only|the one) exception)\b/;
const MAY =
  /\b(?:(?:you|we) (?:can|may)(?! not| start| continue| proceed| see)|feel free to|can (?:still )?go|no need|do not (?:need|have) to)\b/;
const CONTRASTS = /^\(?(?:but|however|although|though|that said)\b|\b(?:though|tho|however)\)?$/;
/** "The rest is fine" judges the work, and "pnpm is fine" names what to use instead. */
const NO_CASE = pattern`(?:the|this|that|everything|all|otherwise|either|both|my|your|tests|ci|things)\b|it is \w+$|${TOOL} is`;
const ALLOWS_A_CASE = pattern`^\(?(?!${NO_CASE})(?:\S+ ){1,6}(?:${IS_ALLOWED}(?! now|, so)|can (?:still )?go (?:straight|directly))|^\(?(?:fine|ok|okay) ${PLACE} `;
const ALLOWS_THERE = pattern`^\(?${PLACE} .{1,50}${MAY}`;
const JUDGES_THE_WORK = /^(?:but |however,? )?(?:the rest|everything|your|the (?:code|change|fix|diff))\b/;
/** Every rule is for this project only. */
const WHOLE_PROJECT = /^(?:\w+ ){0,4}(?:in|for|to) this (?:repo|repository|project|codebase)(?: only)?$/;
const GIVES_REASON = /^(?:it|that|this|they|because|otherwise)\b/;
/** A word from each of the patterns, so that other sentences are spared them. */
const HINT =
  /unless|exce|exempt|only|just|least|mean|but|until|instead|apply|fine|ok|allowed|acceptable|can|may|free|need|have to/;

/** The sentence that qualifies a rule: the next one, or the one after its reason. */
export function exceptionAfter({ next }: Sentence): Sentence | undefined {
  if (!next || qualifies(next)) return next;
  return next.next && GIVES_REASON.test(next.words) && qualifies(next.next) ? next.next : undefined;
}

/** "This only applies to prod. Never run the seed script." */
export function scopeBefore({ previous }: Sentence): Sentence | undefined {
  const opensPrompt = previous && !previous.previous;
  if (!opensPrompt || !HINT.test(previous.words)) return undefined;
  return ONLY_THERE.test(previous.words) && !WHOLE_PROJECT.test(previous.words) ? previous : undefined;
}

function qualifies(sentence: Sentence): boolean {
  const { words } = sentence;
  if (!HINT.test(words)) return false;
  if (QUALIFIES.test(words)) return true;
  // An exception for today leaves the rule as it is.
  if (isQuestion(sentence) || THIS_TASK.test(words) || JUDGES_THE_WORK.test(words)) return false;
  if (WHOLE_PROJECT.test(words)) return false;
  if (CONTRASTS.test(words) && (IS_ALLOWED.test(words) || MAY.test(words))) return true;
  const marked = markTools(words);
  return [ONLY_THERE, NOT_THERE, IS_EXEMPT, ALLOWS_A_CASE, ALLOWS_THERE].some((shape) => shape.test(marked));
}
