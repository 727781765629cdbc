// The sentences of a prompt that the person addresses to the agent, and that no other sentence takes back.

import { splitSentences } from "../../lib/language/sentences.ts";
import { ownLines } from "../reader/own-words.ts";
import { anyOf, pattern } from "../reader/patterns.ts";
import { ENGLISH, EVERY_PROJECT, FROM_NOW_ON, OPENERS, THIS_PROJECT } from "../reader/phrasebooks/english.ts";
import { joinPlain, type SentencePart, splitSegments } from "../reader/segments.ts";
import { tokenise } from "../reader/tokens.ts";
import { FOR_GOOD, THIS_TASK } from "./vocabulary.ts";

export interface Part extends SentencePart {
  /** Its offset in the sentence. */
  start: number;
  /** In plain spelling. */
  words: string;
  /** The same without the openers and courtesies that lead up to its point. */
  point: string;
}

export interface Sentence {
  /** As typed, less its list marker. */
  text: string;
  /** The same with quoted speech masked. */
  masked: string;
  /** In plain spelling, with quoted speech masked. */
  words: string;
  parts: Part[];
  isEnglish: boolean;
  /** The line ending in a colon that this sentence is listed under. */
  heading?: Sentence;
  previous?: Sentence;
  next?: Sentence;
}

const LIST_MARKER = /^(?:[-*•+]|\d{1,2}[.)]|#) +/;
const QUOTATION = /"[^"]{1,600}"|“[^”]{1,600}”|「[^」]{1,600}」|`[^`]{1,600}`|(?<!\w)'[^']{1,600}'(?!\w)/g;
/** Tells quoted speech, which is not the person's order, from a quoted name or command. */
const SPEECH = /\b(?:always|never|don'?t|do not|from now on|remember|prefer|must|should|siempre|sempre)\b|[.,;:!?] /i;
/** Nobody types a longer one. */
const LONGEST_SENTENCE = 1200;
const MAX_DOUBTFUL = 10;

export const OPENER = anyOf(`${OPENERS}, ${ENGLISH.roles.interjection?.replace(/,|$/g, "(?=[,:!]| always| never)$&")},
  ${FROM_NOW_ON}, ${EVERY_PROJECT}, (?:everywhere|globally)(?=[:,]), no(?=[,!]), and, but, so`);
const COURTESY = anyOf(`
  ${THIS_PROJECT}, then, i think(?: that)?, (?:can|could|would|will) you, can we(?= please), be careful to, try to,
  (?:make|be) sure(?: to| that you| you| that(?= we)|(?= we)), ensure(?: that)?(?: you|(?= we)), let us(?= always| never),
  (?:remember|keep in mind|do not forget)(?: to| that|,)?(?= (?:(?:we|you) (?:should |must )?)?(?:always|never)),
  i (?:want|need|would like|expect) you to, it is (?:\\w+ ){0,2}(?:important|critical) (?:to|that you|that(?= we)),
  (?:in|for) (?:the |all )?future(?: reference| sessions| prs| commits| changes)?, next time, in general, by default`);
const LEAD = pattern`^(?:[^\w\s.-]{1,4} )?(?:(?:${OPENER}|${COURTESY})(?! code| should| must)[,:]? ?){0,8}`;

export function readSentences(text: string): Sentence[] {
  return parseLines(ownLines(text.normalize()));
}

/**
 * The sentences of some doubtful lines that pass a test, with their neighbours, which may limit them. The rest is not
 * parsed, since it may be a long document.
 */
export function readDoubtful(lines: string[], isWanted: (sentence: string) => boolean): Sentence[] {
  const pieces = lines.flatMap((line) => (line.length > LONGEST_SENTENCE ? splitSentences(line) : line));
  const wanted = pieces.flatMap((piece, index) => (isWanted(piece) ? index : [])).slice(0, MAX_DOUBTFUL);
  const near = new Set(wanted.flatMap((index) => [index - 1, index, index + 1]));
  return parseLines(pieces.filter((_, index) => near.has(index)));
}

export function parseLines(lines: string[]): Sentence[] {
  const sentences: Sentence[] = [];
  let heading: Sentence | undefined;
  for (const listed of lines) {
    if (sentences.at(-1)?.text.endsWith(":")) heading = sentences.at(-1);
    else if (!LIST_MARKER.test(listed)) heading = undefined;
    const line = listed.replace(LIST_MARKER, "");
    const maskedLine = line.replace(QUOTATION, (quote) =>
      SPEECH.test(quote) ? `"${"x".repeat(quote.length - 2)}"` : quote,
    );
    let end = 0;
    for (const masked of splitSentences(maskedLine)) {
      end = maskedLine.indexOf(masked, end) + masked.length;
      if (masked.length > LONGEST_SENTENCE) continue;
      const { tokens, phrasebook } = tokenise(masked);
      const previous = sentences.at(-1);
      const sentence = {
        text: line.slice(end - masked.length, end),
        masked,
        words: joinPlain(tokens),
        parts: splitSegments(tokens).flat().map(toPart),
        isEnglish: phrasebook === ENGLISH,
        heading,
        previous,
      };
      if (previous) previous.next = sentence;
      sentences.push(sentence);
    }
  }
  return sentences;
}

function toPart(segment: SentencePart): Part {
  const words = joinPlain(segment.said);
  const start = segment.said.find(({ role }) => role !== "pause" && role !== "colon" && role !== "stop")?.start ?? 0;
  return { ...segment, start, words, point: words.replace(LEAD.regExp, "") };
}

/** "Can you always…?" is an order, not a question. */
export function isQuestion({ text, words }: Sentence): boolean {
  const asks = /(?<!\b(?:ok|okay|got it|understood))[?？]\W{0,3}$/i.test(text);
  return (
    asks && !/\b(?:can|could|would|will) (?:you(?! prefer| like| rather)|we (?=add|note|update|put|please))/.test(words)
  );
}

/** "Just for today.", "This only applies to this task." */
const ONLY_A_LIMIT = pattern`^(?!.*(?:is all|is it) for )(?:${anyOf(
  "but, and, well, only, just, at least, that, this, it, both, all, is, are, applies, for, the duration",
)},? ){0,6}${THIS_TASK}(?: this| only| though)?$`;
/** "Just this once." is an afterthought, while "For this task only." also covers what follows. */
const AFTERTHOUGHT = /^(?:just|that|it|but|at least|well)\b/;
/** The words around these are someone else's, or are material to work on. */
const NOT_THEIR_OWN = anyOf(`
  ^<-+, ^\\^+, (?:found|saw|read|got|copied|pasted) (?:this|that|these|it) (?:on|in|from|online), (?:this|that) (?:is|was|came) from (?:an?|some|reddit),
  ^(?:please |can you |could you )?(?:proofread|translate|summari[sz]e|rephrase|reword|shorten|spell-?check|(?:fix|check|correct) the (?:grammar|spelling|typos)(?: in| of)?)(?: (?:this|that|these|the following|the above|my)(?! (?:file|function|page|pr|code|repo))|$),
  (?<!\\b(?:i|we|you) (?:\\w+ )?)(?:(?:told|sent|gave|showed) (?:me|us)|sent|shared|posted|forwarded|suggested|recommend(?:s|ed)|wrote|says|said) (?:this|that|these)(?=[,;]|$),
  (?:this|that) is what (?!i |we |you )(?:\\S+ ){1,4}(?:says?|said|recommends?|suggests?|wrote),
  ^make (?:this|that) sound, ^rewrite (?:this|that) (?:more |to sound)\\w*, (?:this|that) for (?:typos|grammar|spelling),
  ^what does (?:this|that) mean$, (?:found|saw|read|heard) (?:this|that|it) somewhere,
  (?:is|are) (?:this|that|these|the following|the above) (?:advice \\w+|(?:an? )?(?:good|bad|sensible|reasonable) (?:advice|rules?|practices?)|legit|a scam)`);
const DOCUMENT = anyOf(`
  readme(?:\\.md)?, (?!claude|agents)[\\w/-]+\\.(?:md|txt|rst|html), docs, documentation, wiki, guide, changelog, template, comment, e-?mail`);
const PROMPT =
  /(?<!shell )\bprompts?\b|\bpersona\b|(?:bot|assistant|llm|model) (?:these |the following )?(?:instructions|rules)/;
const WRITES =
  /^(?:(?:please|can you|now|in the \w+),? ){0,2}(?:add|append|put|write|draft|create|update|change|give|i need an?|system prompt)\b|^readme addition/;
/** "Add to the README: …", "Write a prompt for the bot." */
const DICTATES = pattern`^(?!.*(?:claude|agents)\.md)(?=${WRITES})(?:.{0,60}${PROMPT}(?!(?<=^update the system prompt)$)|(?!update [^:]*: it).{0,60}(?:${DOCUMENT}.{0,30}(?::| that | to say)|(?<=^in the \w+, add):))`;
const REQUIREMENTS = /^(?:acceptance criteria|requirements|expected(?: behaviou?r)?|user story|findings)$/;
/** "Add a test: always return 404 for an unknown id" says what the product does. */
const SPECIFIES =
  /^(?:please )?(?:add|write|implement|new) (?:\w+ ){0,2}(?:test|test case|assertion|feature|validation|requirement): /;
const CHANGES_SUBJECT =
  /^(?:(?:and )?also|btw|by the way|oh|anyway|separately|unrelated|remember|one more thing|p\.?s)\b/;

/** Leaves out the sentences that hold for today only, that were pasted, or that are text for another reader. */
export function dropSetAside(sentences: Sentence[]): Sentence[] {
  let kept: Sentence[] = [];
  let isAside = false;
  for (const sentence of sentences) {
    const { text, words, previous } = sentence;
    const colon = text.endsWith(":") ? ":" : "";
    isAside &&= !CHANGES_SUBJECT.test(words) && !FOR_GOOD.test(words);
    if (ONLY_A_LIMIT.test(words)) {
      if (!colon) kept = /\b(?:both|all)\b/.test(words) ? [] : kept.filter((each) => each !== previous);
      isAside ||= !previous || !AFTERTHOUGHT.test(words);
    } else if (NOT_THEIR_OWN.test(words) || / <-+ /.test(text)) {
      // A paste that is announced with a colon has been left out already.
      if (!colon) [kept, isAside] = [[], true];
    } else if (REQUIREMENTS.test(words) || SPECIFIES.test(words) || DICTATES.test(words + colon)) {
      isAside = true;
    } else if (!isAside) {
      kept.push(sentence);
    }
  }
  return kept;
}

/** Whether the person's own sentences say that the rest of the prompt is someone else's, or is material to work on. */
export function disownsText(own: Sentence[]): boolean {
  return own.some(({ words }) => NOT_THEIR_OWN.test(words) || DICTATES.test(words) || ONLY_A_LIMIT.test(words));
}
