import { normalise } from "./normalise.ts";
import { anyOf, Pattern, pattern } from "./phrases.ts";

export interface Clause {
  /** Where it starts in its sentence. */
  start: number;
  /** Normalised. */
  words: string;
  /** Without the fillers, courtesies and condition that lead up to its point. */
  core: string;
  /** What `core` leaves out. */
  lead: string;
}

const OPENS_AN_ORDER = anyOf(`
  always, never, do not, don['’]?t, please, make sure, ensure, remember, keep in mind, avoid, stop, from now on, we, you,
  i (?:want|prefer), also, let['’]?s, use, only, as (?:usual|always), in (?:the )?future, (?:going|moving) forward, next time`);
const PUNCTUATION = /(?<!remember|in mind)[,;:](?! ever\b)(?: +|$)| [-–—]{1,2} |—|\.{2,5}|(?<=[a-z]{2})\.(?=i )| \(/;
const CONJUNCTION = pattern` (?=(?:and|but|so|then|(?<!\b(?:it|they|this|that) )also) ${OPENS_AN_ORDER})`;
// "that is wrong we should never guess", but not "I doubt that we should always retry".
const EMBEDS = anyOf(
  "if, whether, why, when, unless, think, feel, doubt, sure, means?, say, says, saying, and, but, so",
);
const RUN_ON = pattern` (?=(?:we|you) (?:should|must) (?:always|never) )(?<!${EMBEDS}(?: that)? |maybe |perhaps )`;
const AFTER_REPROACH = /(?<=again|do that) (?=always |never )/;
const CLAUSE_BREAK = new Pattern(pattern`${PUNCTUATION}|${CONJUNCTION}|${RUN_ON}|${AFTER_REPROACH}`.source, "gi");

const FILLER = anyOf(`
  yes, yeah, yep, no(?= (?:no|please|always|never|do|use|we|you|i)\\b), nope, ok, okay, oh, ah, hey, hmm+, well, great,
  good, thanks, cool, nice, perfect, sorry, wait, um+, anyways?, the thing is, dude, bro, man, ugh, wtf,
  and, but, so, also, plus, then, btw, by the way, for the record, fyi, actually, again, please, claude, just, really,
  seriously, note(?: that)?, important, one more thing, i think(?: that)?, i said, i (?:already )?told you(?: to| that)?`);
const COURTESY = anyOf(`
  (?:can|could|would|will) you, can we(?= please always| please never), (?:make|be) sure(?: to| that you| you| that(?= we)|(?= we| always| never)), try to, be careful to,
  ensure(?: to| that you| you| that(?= we)|(?= we)), i (?:want|need|would like|expect) you to, let us,
  (?:we|i) (?:need to|have to|want to|should|must) (?:make sure|ensure)(?: to| that)?(?= always| never| we (?:always|never)),
  (?:keep in mind|do not forget)(?: to| that|,)?(?= (?:we |you )?(?:should )?(?:always|never)),
  it is (?:\\w+ )?(?:important|critical|crucial|essential) (?:to|that you|that(?= we))`);
const ADVERBIAL = anyOf(`
  from (?:now|here) on(?:wards?)?, from now, (?:going|moving) forwards?,
  (?:in|for) (?:the |all )?future(?: reference| sessions| prs| commits| changes)?,
  next time, in general, as (?:usual|always|a (?:general )?rule), by default, (?:in|for) this (?:repo|repository|project|codebase), here`);
const BULLET = /[-•+#(]+ ?|\d{1,2}[.)] |[a-z]\) |\[(?:[ x]|image #\d+)\] /;
const LEAD = pattern`^${BULLET}?(?:(?:${FILLER}|${COURTESY}|${ADVERBIAL}) ?){0,8}`;

// "when you touch the schema always add a migration", typed without its comma.
const CONDITION = /(?:when|whenever|while|before|after|if|for|in|every time|each time|any time) .{3,120}?/;
const NO_SUBJECT = /(?<! (?:i|we|you|it|they|is|are|was|should|must|will|would|can|to|that|which|not))/;
const ORDER_FOLLOWS =
  /always |never |make sure |please |(?:you|we) (?:should|must|need|want|only) |(?:also )?(?:run|use|ask|add|update) (?!of)|do not /;
const UNPUNCTUATED_CONDITION = pattern`^${CONDITION}${NO_SUBJECT} (?=${ORDER_FOLLOWS})`;

/** Splits a sentence wherever a new order could begin. */
export function clausesOf(sentence: string): Clause[] {
  const clauses: Clause[] = [];
  let start = 0;
  for (const { 0: gap, index } of sentence.matchAll(CLAUSE_BREAK.regExp)) {
    clauses.push(clauseAt(start, sentence.slice(start, index)));
    start = index + gap.length;
  }
  clauses.push(clauseAt(start, sentence.slice(start)));
  return clauses.filter(({ words }) => words);
}

function clauseAt(start: number, text: string): Clause {
  const words = normalise(text);
  const core = [LEAD, UNPUNCTUATED_CONDITION, LEAD].reduce((rest, { regExp }) => rest.replace(regExp, ""), words);
  return { start, words, core, lead: words.slice(0, words.length - core.length) };
}
