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

let searched = 0;
let anyKeyword: RegExp | undefined;
const patterns = new Map<SecretFormat, RegExp>();

/** Where the text holds a secret of a known format. Spans may overlap. */
export function findSecrets(text: string): Span[] {
  const lowered = text.toLowerCase();
  searched += Math.max(text.length, LEAST_CHARGE);
  const haystack = searched > WORTH_COMPILING ? keepKeywords(lowered) : lowered;
  const isPresent = (keyword: string): boolean => haystack.includes(keyword);
  const formats = SECRET_FORMATS.filter(({ keywords }) => !keywords.length || (haystack && keywords.some(isPresent)));
  return formats.flatMap((format) => findFormat(format, text));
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
  const spans: Span[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    for (const span of format.locate?.(match) ?? [{ start: match.index, end: pattern.lastIndex }]) {
      spans.push(span);
      pattern.lastIndex = Math.max(pattern.lastIndex, span.end);
    }
  }
  return spans;
}
