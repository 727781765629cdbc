// A sentence that says only how long its neighbour holds: "Never use npm. Just for today."
import { anyOf, pattern } from "../phrases.ts";
import type { Sentence } from "../reading.ts";
import { THIS_TASK } from "../vocabulary.ts";
import { passagesAfter } from "./passages.ts";

const PADDING = anyOf(`
  but, and, well, ok, only, just, at least, i mean, though, please, anyway, that, this, it, both, these, those, all, of,
  the, rule, rules, following, is, are, applies, apply, goes, holds, for, to, note`);
const SHORT_WHILE = anyOf(`
  temporary, (?:an? )?(?:one[ -]off|one[ -]time thing|temporary \\w+), for a (?:bit|while), today's \\w+, the duration of this \\w+,
 
  this (?:week|sprint|morning|afternoon|evening|task|pr|session|branch),
  (?:for )?the (?:next|rest of (?:the|this)) (?:few |couple of |\\w+ )?(?:hour|day|week|task|session)s?,
  until (?:tomorrow|tonight|(?:mon|tues|wednes|thurs|fri)day), while (?:we|i) (?:are |am )?(?:debug|test|fix)\\w*(?: \\w+)?`);
const LIMIT = pattern`^\W?(?:${PADDING}[,:]? ){0,7}(?:${THIS_TASK}|${SHORT_WHILE})(?:,? ${PADDING}){0,3}\W{0,2}$`;
const SIGNS_OFF = /\bis (?:all|it) for /;
/** A word from each limit, so that other sentences are spared the pattern. */
const HINT = /for|now|yet|today|tonight|th(?:is|at)|current|once|moment|tempor|one|next|rest|until|while/;
const LONGEST_LIMIT = 70;
/** Between two sentences, "Just this once." is an afterthought, while "For this task only." may go with either. */
const AFTERTHOUGHT = /^\W?(?:just|that|it|but|at least|i mean|well)\b/;
const COVERS_SEVERAL = /\b(?:both|these|those|all)\b/;

/** The sentences that a neighbour limits to the task in hand. */
export function limitedByNeighbours(sentences: Sentence[]): Sentence[] {
  const limits = new Set(sentences.filter(isLimit));
  const looksAhead = (sentence: Sentence): boolean =>
    limits.has(sentence) && (!sentence.previous || !AFTERTHOUGHT.test(sentence.words));
  const looksBack = (sentence: Sentence | undefined): boolean =>
    sentence !== undefined && limits.has(sentence) && !sentence.text.endsWith(":");
  const lastOfSeveral = sentences.findLastIndex((each) => looksBack(each) && COVERS_SEVERAL.test(each.words));
  const before = sentences.filter(({ next }, position) => looksBack(next) || position < lastOfSeveral);
  return [...before, ...passagesAfter(sentences, looksAhead)];
}

function isLimit({ words }: Sentence): boolean {
  return words.length <= LONGEST_LIMIT && HINT.test(words) && LIMIT.test(words) && !SIGNS_OFF.test(words);
}
