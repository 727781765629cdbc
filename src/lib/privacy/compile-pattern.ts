import type { RE2JS } from "re2js";
import { errorMessage, LcmError } from "../errors.ts";
import { MAX_QUERY_CHARACTERS } from "../limits.ts";
import { oneLine, type Span } from "../text.ts";
import { looksRandom } from "./literals.ts";
import { findSecrets } from "./secret-formats.ts";
import { markAround } from "./spans.ts";

/** Processor time for one pattern: several times what an ordinary one takes on a text full of matches. */
const BUDGET_MICROSECONDS = { fixed: 250_000, perCharacter: 5 };

/** A pattern as it may be printed: in full, unless it spells out something that looks like a secret. */
export function shownPattern(pattern: string): string {
  const isLiteral = !/[*+?[{]/.test(pattern.replace(/\\\W/g, ""));
  const isSecret = looksRandom(pattern) || (isLiteral && findSecrets(pattern.replaceAll("\\", "")).length > 0);
  return isSecret ? patternHint(pattern) : oneLine(pattern);
}

/** Enough of a pattern for its owner to know it. The whole may be a secret, and errors are logged and shown. */
function patternHint(pattern: string): string {
  const characters = [...oneLine(pattern)];
  return `${characters.slice(0, Math.min(6, Math.floor(characters.length / 3))).join("")}…`;
}

type Finder = (text: string) => Span[];

/** A finder for one of the user's patterns, which are in JavaScript's syntax and run in linear time. */
export function compilePattern(pattern: string): Finder {
  if ([...pattern].length > MAX_QUERY_CHARACTERS) throw refusal(pattern, "it is over the limit of 1,000 characters");
  const finders = listReadings(pattern.normalize()).map(createFinder);
  const find: Finder = (text) => finders.flatMap((finder) => finder(text));
  return (text) => {
    const composed = text.normalize();
    return composed === text ? find(text) : [...find(text), ...mapToOriginal(text, find(composed))];
  };
}

/**
 * Finds what is left of a match in text that was shortened before the pattern existed, as in "Project Her…". It knows
 * only the plain text that the pattern starts with, and needs four characters of it.
 */
export function compileCutPattern(pattern: string): Finder {
  const source = listReadings(pattern.normalize()).at(-1) ?? "";
  const [, flags = "", start = ""] = /^(\(\?[ims]+\))?(?:\\b|\^)?((?:\\\W|[^$()*+.?[\\^{|]){4,60})/u.exec(source) ?? [];
  if (!start) return () => [];
  const characters = start.match(/\\?./gsu) ?? [];
  const rest = characters.slice(4).reduceRight((inner, character) => `(?:${character}${inner})?`, "\\S*");
  let find: Finder | undefined;
  return (text) => {
    if (!text.includes("…")) return [];
    find ??= createFinder(`${flags}${characters.slice(0, 4).join("")}${rest}…`);
    return find(text);
  };
}

/** `/falcon/i` is probably a regular expression in slashes, but it could be a path, so both readings are hidden. */
function listReadings(pattern: string): string[] {
  const [, source, flags = ""] = /^\/(.+)\/(g?i?m?s?u?|ig)$/s.exec(pattern) ?? [];
  if (!source || (!flags && /(?<!\\)\//.test(source))) return [pattern];
  const modes = flags.replace(/[gu]/g, "");
  return [pattern, modes ? `(?${modes})${source}` : source];
}

/** Turns spans in the composed form of a text (NFC, where "ü" is one character) into spans in the text itself. */
function mapToOriginal(text: string, spans: Span[]): Span[] {
  if (spans.length === 0) return spans;
  const offsets: number[] = [];
  // A letter with its accents, or a Korean syllable.
  for (const { 0: cluster, index } of text.matchAll(/.[\p{M}\u1160-\u11ff]*/gsu)) {
    for (let count = cluster.normalize().length; count > 0; count--) offsets.push(index);
  }
  const mapped = spans.map(({ start, end }) => ({ start: offsets[start] ?? 0, end: offsets[end] ?? text.length }));
  return mapped.filter(({ start, end }) => end > start);
}

function createFinder(pattern: string): Finder {
  const compiled = compile(pattern);
  return (text) => {
    const spans: Span[] = [];
    if (!compiled.test(text)) return spans;
    const matcher = compiled.matcher(text);
    const deadline = processorTime() + BUDGET_MICROSECONDS.fixed + BUDGET_MICROSECONDS.perCharacter * text.length;
    for (let found = matcher.find(); found; ) {
      // Each search is linear, but with `a.*b|a` each reads to the end. What there is no time to search is hidden.
      if (processorTime() > deadline) return [...spans, { start: matcher.start(), end: text.length }];
      const span = { start: matcher.start(), end: matcher.end() };
      // The letters of an earlier mark are not the user's text.
      const mark = markAround(text, span.start);
      if (!mark && span.end > span.start) spans.push(span);
      found = mark ? matcher.find(mark.end) : matcher.find();
    }
    return spans;
  };
}

function processorTime(): number {
  return process.cpuUsage().user;
}

function compile(pattern: string): RE2JS {
  // Loading the engine takes 12 ms, which only those who have patterns should pay.
  const { RE2JS } = require("re2js") as typeof import("re2js");
  try {
    return RE2JS.compile(RE2JS.translateRegExp(pattern), RE2JS.LOOKBEHINDS | RE2JS.MULTILINE);
  } catch (error) {
    throw refusal(pattern, explainFailure(pattern, error));
  }
}

function explainFailure(pattern: string, error: unknown): string {
  if (/\(\?[=!]/.test(pattern)) return "lookahead, (?=…) or (?!…), cannot run in linear time";
  if (/\\[1-9k]/.test(pattern)) return "a backreference such as \\1 cannot run in linear time";
  // The engine ends its message by quoting the pattern.
  return errorMessage(error).replace(/^error parsing regexp: |: `.*$/gs, "");
}

function refusal(pattern: string, cause: string): LcmError {
  return new LcmError(
    `The redaction pattern "${patternHint(pattern)}" will not compile: ${cause}. ` +
      "Correct it; `lcm sensitive list` and `lcm sensitive remove` find and drop one that is saved.",
  );
}
