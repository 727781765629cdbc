// Where the value ends that a name, a flag or a phrase has introduced.

import type { Span } from "../text.ts";
import { textAt } from "./formats/format.ts";
import { REDACTED } from "./spans.ts";

/** A value without its quotes, so that redacting it leaves the quoting as it was. */
export interface Value extends Span {
  text: string;
  /** The opening quote; "" for a bare value. */
  quote: string;
}

const OPENING_QUOTE = /(?:[bru$](?=["']))?(?:"""|'''|\\{0,3}["']|[`“‘«「])/y;
const CLOSING_QUOTES: Record<string, string> = { "“": "”", "‘": "’", "«": "»", "「": "」" };
/** Up to a space, a quote, a shell operator, an escaped line break or East Asian punctuation. */
const BARE_RUN = /[^\s"'`;&|<>()\\，。；、]*/y;
const ESCAPED = /\\[^nr"'\r\n]/y;
const MAX_LINES_QUOTED = 100;

export function readValue(text: string, position: number): Value | undefined {
  const opening = textAt(OPENING_QUOTE, text, position);
  if (!opening) return readBare(text, position);
  const quote = opening.replace(/^[bru$]/, "");
  const start = position + opening.length;
  if (closesString(text, position, quote)) return undefined;
  const end = closingQuote(text, start, quote);
  return end === undefined ? readBare(text, start) : valueBetween(text, start, end, quote);
}

export function valueBetween(text: string, start: number, end: number, quote = ""): Value | undefined {
  return end > start ? { start, end, quote, text: text.slice(start, end) } : undefined;
}

function readBare(text: string, start: number): Value | undefined {
  let end = start + textAt(BARE_RUN, text, start).length;
  while (textAt(ESCAPED, text, end)) end += 2 + textAt(BARE_RUN, text, end + 2).length;
  // The punctuation of the sentence or structure around it.
  while (end > start && ".,:]}".includes(text.charAt(end - 1)) && !text.endsWith(REDACTED, end)) end--;
  return valueBetween(text, start, end);
}

/** In `grep "password=" src` and `input("Password: ")`, the quote ends a string and opens none. */
function closesString(text: string, position: number, quote: string): boolean {
  const next = text.charAt(position + quote.length);
  if (quote.length === 3 && !quote.startsWith("\\")) return false;
  if (/\s/.test(next)) return true;
  if (!",;)]}+.|&>".includes(next)) return false;
  const before = text.slice(Math.max(0, position - 200), position);
  return before.slice(before.lastIndexOf("\n") + 1).split(quote).length % 2 === 0;
}

function closingQuote(text: string, start: number, quote: string): number | undefined {
  const closing = CLOSING_QUOTES[quote] ?? quote;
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

const LINE_END = /[ \t]{0,40}(?:[\r\n]|\\n|[ \t]#)/y;

/** Whether nothing but a comment follows on the line. */
export function endsLine(text: string, position: number): boolean {
  return position >= text.length || textAt(LINE_END, text, position) !== "";
}
