// Where the value ends that a name, a flag or a phrase has introduced.

import type { Span } from "../text.ts";
import { lineBefore, textAt } from "./formats/format.ts";
import { isScrambled, isStandIn } from "./literals.ts";
import { REDACTED } from "./spans.ts";

/** A value without its quotes, so that redacting it leaves the quoting as it was. */
export interface Value extends Span {
  text: string;
  /** The opening quote; "" for a bare value. */
  quote: string;
}

const OPENING_QUOTE = /(?:[bru$](?=["']))?(?:"""|'''|\\{0,3}["']|[`“‘«「])/y;
const CLOSERS: Record<string, string> = { "“": "”", "‘": "’", "«": "»", "「": "」", "(": ")", "[": "]", "{": "}" };
const MAX_LINES_QUOTED = 100;
/** Longer than any password, so that reading one takes bounded time. The rest of a longer word goes unexamined. */
const WORD = /(?:\\ |[^\s，。；、]){0,300}/y;
const REST_OF_LONG_WORD = /[^\s"'`]*/y;
/** The next field of a query or connection string, the next command, a closing tag, or East Asian prose. */
const NEXT_FIELD = /[&;,][A-Za-z_]{4,}[=:]|&&[a-z]{3,}$|<\/[\w:-]+>|(?<=[!-~])[\u3040-\u9fff\uac00-\ud7af]/g;
const LINE_END = /[ \t]{0,40}(?:[\r\n]|\\n|[ \t]#)/y;

export function readValue(text: string, position: number): Value | undefined {
  const opening = textAt(OPENING_QUOTE, text, position);
  const quote = opening.replace(/^[bru$]/, "");
  const start = position + opening.length;
  // In `grep "password=" src` and `input("Password: ")`, the quote ends a string and opens none.
  const closesString = quote.length !== 3 && /^[\s,;)\]}+.|&>]?$/.test(text.charAt(start));
  if (quote && closesString && findOpenQuote(lineBefore(text, position)) === quote.at(-1)) return undefined;
  const end = quote ? findClosingQuote(text, start, quote) : undefined;
  // A quote that is never closed, or closed in the middle of a word, is a character of the value.
  const isQuoted = end !== undefined && (end === start || !/^[\w!@#%^*(=~-]/.test(text.charAt(end + quote.length)));
  return isQuoted ? sliceValue(text, start, end, quote) : readBare(text, position);
}

export function sliceValue(text: string, start: number, end: number, quote = ""): Value | undefined {
  return end > start ? { start, end, quote, text: text.slice(start, end) } : undefined;
}

/** A password may hold any character, so a bare value runs to the next space, less what plainly surrounds it. */
function readBare(text: string, start: number): Value | undefined {
  const before = lineBefore(text, start);
  let word = textAt(WORD, text, start);
  // What only resembles the next field is common in a password that is full of symbols.
  const isAmongFields = /[;&,?(][\w .-]+[=:]$/.test(before) || !/[!@#$%^*(+]/.test(word);
  const isField = (next: string): boolean => !/^[&;,]/.test(next) || (isAmongFields && !isScrambled(next));
  const ends = [...word.matchAll(NEXT_FIELD)].filter(([next]) => isField(next)).map(({ index }) => index);
  const quote = findOpenQuote(before);
  if (quote) ends.push(word.search(new RegExp(String.raw`\\*${quote}(?!\w)`)));
  if (quote || before.includes("\\n")) ends.push(word.search(/\\[nr]/));
  if (/[?&][\w.-]+=$/.test(before)) ends.push(word.search(/&[\w.-]+=/));
  if (/:\/\/[^\s/]*$/.test(before)) ends.push(word.lastIndexOf("@"));
  const end = Math.min(...ends.filter((index) => index >= 0));
  if (end > word.length && word.length >= 300) word += textAt(REST_OF_LONG_WORD, text, start + word.length);
  word = word.slice(0, end);
  const isLineOfEnvFile = /^(?:export )?[A-Z\d_]+=$/.test(before) && endsLine(text, start + word.length);
  const unclosed = [..."([{"].filter((open) => before.lastIndexOf(open) > before.lastIndexOf(CLOSERS[open] ?? ""));
  const punctuation = isLineOfEnvFile ? "" : `.,:;${unclosed.map((open) => CLOSERS[open]).join("")}`;
  let length = word.length;
  while (length && punctuation.includes(word.charAt(length - 1)) && !word.endsWith(REDACTED, length)) length--;
  return sliceValue(text, start, start + length);
}

/** The quote that opens a string which is still open at the end of `line`. An apostrophe opens none. */
function findOpenQuote(line: string): string | undefined {
  return /(?<!\w)["'`]/.exec(line.replace(/(?<!\w)(["'`]).*?\1/g, "_"))?.[0];
}

function findClosingQuote(text: string, start: number, quote: string): number | undefined {
  const closing = CLOSERS[quote] ?? quote;
  let lines = 0;
  for (let at = start; at < text.length; at++) {
    // The shell's way to put an apostrophe between single quotes.
    if (quote === "'" && text.startsWith("'\\''", at)) at += 3;
    else if (text.startsWith(closing, at)) return lines === 0 || endsLine(text, at + closing.length) ? at : undefined;
    else if (text.startsWith(quote, at)) return undefined;
    else if (text[at] === "\\" && !(quote === "'" && /^'(?:\s|$)/.test(text.slice(at + 1, at + 3)))) at++;
    else if (text[at] === "\n" && ++lines > MAX_LINES_QUOTED) return undefined;
  }
  return undefined;
}

/** Whether nothing but a comment follows on the line. */
export function endsLine(text: string, position: number): boolean {
  return position >= text.length || textAt(LINE_END, text, position) !== "";
}

/** Whether the value is spelled out. Between single quotes, `$ecret` is no variable. */
export function isLiteral({ text, quote }: Value): boolean {
  return !isStandIn(text) || (quote === "'" && /^\$[a-z]/.test(text));
}
