import type { Span } from "../text.ts";
import { COMMAND_CREDENTIALS } from "./formats/commands.ts";
import { anyLiteral, type SecretFormat } from "./formats/format.ts";
import { NAMED_VALUES } from "./formats/named-values.ts";
import { PRIVATE_KEYS } from "./formats/private-keys.ts";
import { STATED_SECRETS } from "./formats/prose.ts";
import { PROVIDER_TOKENS } from "./formats/provider-tokens.ts";
import { WEB_CREDENTIALS } from "./formats/web.ts";

export const SECRET_FORMATS: SecretFormat[] = [
  ...PROVIDER_TOKENS,
  ...PRIVATE_KEYS,
  ...WEB_CREDENTIALS,
  ...NAMED_VALUES,
  ...COMMAND_CREDENTIALS,
  ...STATED_SECRETS,
];

/** One pattern for all keywords takes 2 ms to compile, which a hook with a few short texts never earns back. */
const WORTH_COMPILING = 5000;
const LEAST_CHARGE = 250;

let searched = 0;
let anyKeyword: RegExp | undefined;
const formatsByKeyword = new Map<string, SecretFormat[]>();
const patterns = new Map<SecretFormat, RegExp>();

/** Where the text holds a secret of a known format. Spans may overlap. */
export function findSecrets(text: string): Span[] {
  return formatsHintedAt(text).flatMap((format) => findFormat(format, text));
}

function formatsHintedAt(text: string): SecretFormat[] {
  const lowered = text.toLowerCase();
  const isIn = (word: string): boolean => lowered.includes(word);
  searched += Math.max(text.length, LEAST_CHARGE);
  const formats =
    searched > WORTH_COMPILING ? formatsByScan(lowered) : SECRET_FORMATS.filter(({ keywords }) => keywords.some(isIn));
  return formats.filter(({ signs }) => signs?.some(isIn) ?? true);
}

/** Finds all the keywords in one pass. */
function formatsByScan(lowered: string): SecretFormat[] {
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
  if (hits.size === 0) return [];
  return [...new Set([...hits].flatMap(formatsWith))];
}

/** The longest keyword at a place is the one found, and it stands for those that it starts with. */
function formatsWith(hit: string): SecretFormat[] {
  let formats = formatsByKeyword.get(hit);
  if (!formats) {
    formats = SECRET_FORMATS.filter(({ keywords }) => keywords.some((keyword) => hit.startsWith(keyword)));
    formatsByKeyword.set(hit, formats);
  }
  return formats;
}

function findFormat(format: SecretFormat, text: string): Span[] {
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
