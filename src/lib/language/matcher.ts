import type * as Re2 from "re2js";
import { errorMessage, LcmError } from "../errors.ts";
import { literalPattern } from "../text.ts";

/** Where something starts and ends in a text, in UTF-16 units. */
export type MatchRange = [start: number, end: number];

export interface TextMatcher {
  /** What matches in a text then matches in any longer text that holds it. */
  isLiteral?: true;
  /** The first match. */
  find(text: string): MatchRange | undefined;
}

/** Matches in any letter case: literally, or with `regex` as a pattern that runs in linear time. */
export function createMatcher(pattern: string, { regex = false }: { regex?: boolean } = {}): TextMatcher {
  return regex ? patternMatcher(pattern) : literalMatcher(pattern);
}

function literalMatcher(literal: string): TextMatcher {
  const escaped = new RegExp(literalPattern(literal), "iu");
  return {
    isLiteral: true,
    find(text) {
      const match = escaped.exec(text);
      return match ? [match.index, match.index + match[0].length] : undefined;
    },
  };
}

function patternMatcher(pattern: string): TextMatcher {
  const compiled = compile(pattern);
  return {
    find(text) {
      const match = compiled.matcher(text);
      return match.find() ? [match.start(), match.end()] : undefined;
    },
  };
}

function compile(pattern: string): Re2.RE2JS {
  const { RE2JS }: typeof Re2 = require("re2js");
  try {
    // As in grep, ^ and $ hold at each line. `(?-i)` makes letter case count.
    return RE2JS.compile(pattern, RE2JS.MULTILINE | RE2JS.CASE_INSENSITIVE);
  } catch (error) {
    throw new LcmError(
      `The pattern ${JSON.stringify(pattern)} is not valid (${errorMessage(error)}). ` +
        "Use RE2 syntax, which has no lookaround or backreferences, or search for it as literal text.",
    );
  }
}
