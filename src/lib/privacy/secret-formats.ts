import { memoize } from "../memoize.ts";
import type { Span } from "../text.ts";
import { COMMAND_CREDENTIALS } from "./formats/commands.ts";
import { anyLiteral, type SecretFormat } from "./formats/format.ts";
import { LABELLED_VALUES } from "./formats/labelled.ts";
import { STRUCTURES } from "./formats/structures.ts";
import { UNLABELLED_SECRETS } from "./formats/unlabelled.ts";
import { WEB_CREDENTIALS } from "./formats/web.ts";

export const SECRET_FORMATS: SecretFormat[] = [
  ...UNLABELLED_SECRETS,
  ...LABELLED_VALUES,
  ...STRUCTURES,
  ...WEB_CREDENTIALS,
  ...COMMAND_CREDENTIALS,
];

/** One pattern for all keywords is slow to compile, which a hook with a few short texts never earns back. */
const WORTH_COMPILING = 5000;
const LEAST_CHARGE = 250;

const selectFormatsOnce = memoize(selectFormats, 1000);
let searched = 0;
let anyKeyword: RegExp | undefined;
const patterns = new Map<SecretFormat, RegExp>();

/** Where the text holds a secret of a known format. Spans may overlap. */
export function findSecrets(text: string): Span[] {
  const lowered = text.toLowerCase();
  searched += Math.max(text.length, LEAST_CHARGE);
  const formats = searched > WORTH_COMPILING ? selectFormatsOnce(keepKeywords(lowered)) : selectFormats(lowered);
  return formats.flatMap((format) => findFormat(format, text));
}

function selectFormats(lowered: string): SecretFormat[] {
  return SECRET_FORMATS.filter(({ keywords }) => !keywords.length || keywords.some((word) => lowered.includes(word)));
}

/** Just the keywords that a text holds, found in one pass. */
function keepKeywords(lowered: string): string {
  if (!anyKeyword) {
    const keywords = [...new Set(SECRET_FORMATS.flatMap((format) => format.keywords))];
    anyKeyword = new RegExp(anyLiteral(keywords.sort((a, b) => b.length - a.length)), "g");
  }
  const hits = new Set<string>();
  for (let hit = anyKeyword.exec(lowered); hit; hit = anyKeyword.exec(lowered)) {
    hits.add(hit[0]);
    // Keywords overlap.
    anyKeyword.lastIndex = hit.index + 1;
  }
  return [...hits].join("\0");
}

export function findFormat(format: SecretFormat, text: string): Span[] {
  const pattern = patterns.get(format) ?? new RegExp(format.pattern, format.ignoreCase ? "gi" : "g");
  patterns.set(format, pattern);
  pattern.lastIndex = 0;
  const findNext = (): RegExpExecArray | null => {
    if (format.minRun) pattern.lastIndex = skipShortWords(text, pattern.lastIndex, format.minRun);
    return pattern.exec(text);
  };
  const spans: Span[] = [];
  for (let match = findNext(); match; match = findNext()) {
    for (const span of format.locate?.(match) ?? [{ start: match.index, end: pattern.lastIndex }]) {
      spans.push(span);
      pattern.lastIndex = Math.max(pattern.lastIndex, span.end);
    }
  }
  return spans;
}

/** Looks backwards from where a long word would end, and so reads only about a quarter of prose. */
function skipShortWords(text: string, from: number, length: number): number {
  let start = from;
  for (let at = start + length - 1; at >= start && at < text.length; at--) {
    const code = text.charCodeAt(at);
    if (code > 42 && code < 127) continue;
    start = at + 1;
    at = start + length;
  }
  return start + length > text.length ? text.length : start;
}
