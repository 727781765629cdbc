import { hash } from "node:crypto";
import { stripVTControlCharacters } from "node:util";

/** A stretch of text, from `start` up to `end`. */
export interface Span {
  start: number;
  end: number;
}

/**
 * Shortens text to `max` UTF-16 units, ending in "…" and never inside a character. Nor does it end inside a word, unless
 * that is very long: a redaction pattern that is added later would not find half of one.
 */
export function clip(text: string, max: number): string {
  if (text.length <= max) return text;
  const cut = text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, "");
  const half = /(?<=[^\w-])[\w-]+$/.exec(text.slice(Math.max(0, max - 42), max))?.[0] ?? "";
  const kept = half.length > 1 ? cut.slice(0, 1 - half.length) : cut;
  return `${kept.trimEnd()}…`;
}

/** Control characters but for tab and newline, and direction overrides. Every escape code starts with one. */
const UNPRINTABLE = /[^\t\n -~\xa0-\u2029\u202f-\u2065\u206a-\uffff]/;

/** Text that cannot steer a terminal: no escape codes, control characters or direction overrides. Lines stay. */
export function printable(text: string): string {
  return UNPRINTABLE.test(text)
    ? stripVTControlCharacters(text.toWellFormed()).replace(new RegExp(UNPRINTABLE, "g"), "")
    : text.toWellFormed();
}

/** Printable text on a single line. */
export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, " ").trim();
}

/** `1,234 events`, `1 memory`. */
export function pluralize(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`;
}

/** `1,234`. Not toLocaleString: loading ICU's number formats costs a hook about 15 ms. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function sha256(text: string): string {
  return hash("sha256", text);
}

/** A short stable name for some values: 80 bits of their hash. */
export function fingerprint(...parts: (string | number)[]): string {
  return sha256(parts.join("\u001f")).slice(0, 20);
}

/** The words of a list that is written as running text, which is easier to read than a long array. */
export function wordList(list: string): string[] {
  return list.trim().split(/\s+/);
}

export function wordSet(list: string): Set<string> {
  return new Set(wordList(list));
}

/** The regular expression that matches just this text. */
export function literalPattern(text: string): string {
  return text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
}

/** A long text's start and end, about `most` characters in all. */
export function keepEnds(text: string, most: number): string {
  return text.length <= most ? text : `${clip(text, most / 2)}\n${text.slice(-most / 2).toWellFormed()}`;
}
