import { literalPattern, type Span } from "../../text.ts";

/** One way in which a secret appears in text. Its examples are in `test/support/secret-samples.ts`. */
export interface SecretFormat {
  name: string;
  /** In lower case. The pattern is compiled and run only for a text that holds one; with none, for every text. */
  keywords: string[];
  /** A regular expression's source. Whatever it can scan without matching must be bounded. */
  pattern: string;
  ignoreCase?: boolean;
  /** Set when every match is a run of this many ASCII characters without a space: the search then skips prose. */
  minRun?: number;
  /** The secrets at a match. Without it, the whole match is one. The search goes on after the last. */
  locate?: (match: RegExpExecArray) => Span[];
}

/** At least `count` of `characters`. Not `{count,}`, which overflows V8's stack on a run of many megabytes. */
export function atLeast(count: number, characters: string): string {
  return `${characters}{${count}}${characters}*`;
}

export function anyLiteral(literals: string[]): string {
  return `(?:${literals.map(literalPattern).join("|")})`;
}

export function matchEnd(match: RegExpExecArray): number {
  return match.index + match[0].length;
}

/** A `locate` for a pattern that ends with the group `secret`. */
export function secretIf(accepts: (secret: string, match: RegExpExecArray) => boolean) {
  return (match: RegExpExecArray): Span[] => {
    const secret = match.groups?.secret;
    return secret && accepts(secret, match) ? [{ start: matchEnd(match) - secret.length, end: matchEnd(match) }] : [];
  };
}

/** A `locate` for a pattern that ends with the group `body`: each secret that the global pattern `item` finds in it. */
export function secretsInBody(item: RegExp, accepts: (secret: string, match: RegExpExecArray) => boolean) {
  return (match: RegExpExecArray): Span[] => {
    const body = match.groups?.body ?? "";
    const offset = matchEnd(match) - body.length;
    const spans = [...body.matchAll(item)].flatMap(secretIf(accepts));
    return spans.map(({ start, end }) => ({ start: offset + start, end: offset + end }));
  };
}

/** What a sticky pattern matches at `position`; "" when it does not match. */
export function textAt(sticky: RegExp, text: string, position: number): string {
  sticky.lastIndex = position;
  return sticky.exec(text)?.[0] ?? "";
}

/** The line up to `position`. It is cut to 200 characters, which keeps a search linear. */
export function lineBefore(text: string, position: number): string {
  const before = text.slice(Math.max(0, position - 200), position);
  return before.slice(before.lastIndexOf("\n") + 1);
}
