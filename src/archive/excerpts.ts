// Picks the sentences of a message that are worth quoting. Only its ends are read, so size costs nothing.
import { splitSentences } from "../lib/language/sentences.ts";
import { ownLines } from "../rules/reader/own-words.ts";
import { anyOf, pattern } from "../rules/reader/patterns.ts";

const READ_CHARACTERS = 1500;
/** More than any summary quotes of one message. */
const QUOTED_CHARACTERS = 450;

/** Ends a sentence that announced code or a table, which is not quoted. */
export const OMISSION = "[…].";

const PLAN_TITLE = /^Implement the following plan:\s*#* *(?:Plan: *)?(.{1,200})/;
const FENCE = /^\s*(?:```|~~~)/;
const HEADING = /^\s*(?:#{1,6} |\*\*[^*]{1,60}\*\*:?\s*$)/;
const NO_PROSE = /^\s*(?:[|<>│├└─]|[-=*_]{3}|`?★|`─|$)/;
const LIST_ITEM = /^\s*(?:[-*•+]|\d{1,2}[.)]) /;
const MARKER = /^\s*(?:#{1,6}|[-*•+]|\d{1,2}[.)]) /;
const BOLD = /\*\*(?![\s/])([^*]{1,200})\*\*/g;
const EMOJI = /[\u2600-\u27bf]|\ufe0f|[\ud83c-\ud83e][\udc00-\udfff]/g;
const LINK = /\[([^[\]]{1,200})\]\([^()\s]{1,300}\)/g;
/** A ruled line in pasted output, or the backslash that continues a prompt on the next line. */
const HORIZONTAL_LINE = /[-_=]{5,}|\\$/g;
const ENDING = /[.!?:;,。！？…]["')]?$/;

// These read sentences in lower case.
const CHEER = anyOf(`
  perfect, great, excellent, (?:all )?(?:good|done|set), sure, ok, okay, alright, right, got it, understood, noted, thanks,
  thank you, hi, hello, hey, hm+, fair enough, (?:good|great) (?:question|catch|point|idea|call), you(?:'re| are) (?:\\w+ )?right`);
const ANNOUNCEMENT = /^here(?:'s| is| are) (?:a |the |my )?(?:\w+ )?(?:summary|what)\b.{0,50}[:.]$/;
const FILLER = pattern`^${CHEER}[ .,!:]*$|${ANNOUNCEMENT}`;
const REQUEST = anyOf("(?:can|could|would) (?:you|we), please, let's, i (?:want|need|would like), i'd like");
const INTENTION = anyOf("let me, let's, i'll, i will, i need to, i'm going to");
const READINESS = /^(?:now i|i now) (?:have|understand|see)\b.{0,70}$|^now \w+.{0,120}:$/;
const PLEASANTRY = anyOf("anything else, let me know if, feel free, (?:can|may) i help, what would you like");
const NO_NEWS = pattern`^(?:\w+,? )?${INTENTION}|${READINESS}|${PLEASANTRY}`;
const UNFINISHED = anyOf(`
  still (?:fail\\w*|needs?|broken|missing|open|to do|pending), not yet, (?:have|has)(?:n't| not) (?:yet|been|run|tested),
  i (?:could|did)(?:n't| not), you(?:'ll| will) need to, remains? (?:to|open), left (?:to do|open), next step is, todo`);
const LOOSE_END = pattern`${UNFINISHED}|^(?:next|remaining|still)\b|[?？]$`;
const OPEN_ITEMS = anyOf(
  "next steps?, remaining, still to do, to ?do, follow-ups?, open (?:questions|items), not done",
);
const OPEN_HEADING = pattern`^${OPEN_ITEMS}.{0,20}$`;

/** What the person asked for, in their own words: not what they pasted. */
export function quoteRequest(prompt: string): string[] {
  const title = PLAN_TITLE.exec(prompt)?.[1];
  if (title) return [`Implement the plan "${title.trim()}".`];
  // After a long paste, the request comes last.
  const lines = ownLines(head(prompt));
  const sentences = quotable(lines.length || prompt.length <= READ_CHARACTERS ? lines : ownLines(prompt));
  // A long preamble would leave no room for the request itself.
  const request = sentences.findIndex((sentence) => REQUEST.test(sentence.toLowerCase()));
  return request > 2 ? [...sentences.slice(0, 1), ...sentences.slice(request)] : sentences;
}

/** What the agent reported: its opening sentences, less cheers and what it said it would do next. */
export function quoteReport(remark: string): string[] {
  const lines = proseLines(head(remark));
  const openFrom = lines.findIndex(opensLooseEnds);
  const body = lines.slice(0, openFrom < 0 ? undefined : openFrom).filter((line) => !HEADING.test(line));
  return quotable(body, (sentence) => !NO_NEWS.test(sentence));
}

/** What a final reply leaves open: what it lists as remaining, says is unfinished, or asks. */
export function quoteLooseEnds(reply: string): string[] {
  const lines = proseLines(tail(reply));
  const openFrom = lines.findLastIndex(opensLooseEnds);
  const following = openFrom < 0 ? [] : lines.slice(openFrom + 1).filter((line) => !HEADING.test(line));
  if (following.length) return quotable(following, (sentence) => !PLEASANTRY.test(sentence));
  const closing = lines.slice(-4).filter((line) => !HEADING.test(line));
  return quotable(closing, (sentence) => LOOSE_END.test(sentence) && !PLEASANTRY.test(sentence));
}

function opensLooseEnds(line: string): boolean {
  return line.length < 60 && (HEADING.test(line) || line.endsWith(":")) && OPEN_HEADING.test(plain(line).toLowerCase());
}

function quotable(lines: string[], isWanted: (sentence: string) => boolean = () => true): string[] {
  const quoted: string[] = [];
  let length = 0;
  for (const line of lines) {
    for (const sentence of splitSentences(plain(line))) {
      const lowered = sentence.toLowerCase();
      if (!/[a-z\u00c0-\uffff]/.test(lowered) || FILLER.test(lowered) || !isWanted(lowered)) continue;
      // Lines are joined, so each needs its own ending.
      quoted.push(ENDING.test(sentence) ? sentence : `${sentence}${LIST_ITEM.test(line) ? ";" : "."}`);
      length += sentence.length;
      if (length >= QUOTED_CHARACTERS) return quoted;
    }
  }
  return quoted;
}

function proseLines(text: string): string[] {
  const lines: string[] = [];
  let inCode = false;
  for (const line of text.split(/\r?\n/)) {
    const isFence = FENCE.test(line);
    if (isFence) inCode = !inCode;
    if (!isFence && !inCode && !NO_PROSE.test(line)) lines.push(line.trimEnd());
    // Else what a colon announced would seem to be the prose that follows.
    else if (line.trim() && lines.at(-1)?.endsWith(":")) lines.push(`${lines.pop()} ${OMISSION}`);
  }
  return lines;
}

function plain(line: string): string {
  return line
    .replace(MARKER, "")
    .replace(BOLD, "$1")
    .replace(LINK, "$1")
    .replace(EMOJI, "")
    .replace(HORIZONTAL_LINE, "")
    .trim();
}

function head(text: string): string {
  return text.length <= READ_CHARACTERS ? text : `${text.slice(0, READ_CHARACTERS).toWellFormed()}…`;
}

/** Whole lines from the end, starting outside any code block. */
function tail(text: string): string {
  if (text.length <= READ_CHARACTERS) return text;
  const end = text.slice(-READ_CHARACTERS).replace(/^.*/, "");
  const startsInCode = end.split("```").length % 2 === 0;
  return startsInCode ? `\`\`\`${end}` : end;
}
