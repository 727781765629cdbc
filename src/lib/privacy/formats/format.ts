import { literalPattern, type Span } from "../../text.ts";

/** One way in which a secret appears in text. */
export interface SecretFormat {
  name: string;
  /** In lower case. The pattern is compiled and run only for a text that holds one of these. */
  keywords: string[];
  /** And one of these, where the keywords are common words. It spares a cold hook from compiling the pattern. */
  signs?: string[];
  /** A regular expression's source. Whatever it can scan without matching must be bounded. */
  pattern: string;
  ignoreCase?: boolean;
  /** The secrets at a match. Without it, the whole match is one. The search goes on after the last. */
  locate?: (match: RegExpExecArray) => Span[];
  /** Text that must be redacted. `{hex:40}` and its like stand for invented characters, which tests fill in. */
  sample: string;
  /** Similar text that must survive. */
  nearMiss: string;
}

export const ALNUM = "[A-Za-z0-9]";
export const BASE64 = "[A-Za-z0-9+/=]";
export const BASE64URL = String.raw`[\w-]`;
export const HEX = "[0-9a-fA-F]";

/** The start of a word, also straight after an escape such as `\n` or `%3D`. */
export const WORD_START = String.raw`(?:(?<![A-Za-z0-9])|(?<=\\[nrt]|%[0-9A-F]{2}))`;

/** At least `count` of `characters`. Not `{count,}`, which overflows V8's stack on a run of many megabytes. */
export function atLeast(count: number, characters: string): string {
  return `${characters}{${count}}${characters}*`;
}

export function anyLiteral(literals: string[]): string {
  return `(?:${literals.map(literalPattern).join("|")})`;
}

export function endOf(match: RegExpExecArray): number {
  return match.index + match[0].length;
}

/** The span of the group `secret`, with which the match must end. */
export function secretGroup(match: RegExpExecArray): Span[] {
  const length = match.groups?.secret?.length;
  return length ? [{ start: endOf(match) - length, end: endOf(match) }] : [];
}

/** What a sticky pattern matches at `position`; "" when it does not match. */
export function textAt(sticky: RegExp, text: string, position: number): string {
  sticky.lastIndex = position;
  return sticky.exec(text)?.[0] ?? "";
}
