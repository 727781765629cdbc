import type { MatchRange } from "../../../lib/language/matcher.ts";
import { createMatcher } from "../../../lib/language/matcher.ts";
import { createHighlighter, parseQuery } from "../../../lib/language/query.ts";
import { queryTerms } from "../../../lib/language/search-terms.ts";
import { printable } from "../../../lib/text.ts";

/** Stored text, and where a search matched it. Spans are in order of their start, and may overlap. */
export interface Marked {
  text: string;
  highlights: MatchRange[];
}

/** Makes a function that marks a search's words in a text, in the forms that the index would find. */
export function marker(query: string, { isUnfinished = false } = {}): (text: string) => Marked {
  const terms = parseQuery(query);
  const last = queryTerms(query).slice(-1);
  if (isUnfinished && last.length) terms.push({ forms: [last], open: true, emphasis: 1 });
  const highlight = createHighlighter(terms);
  const findMatches = (text: string): MatchRange[] => {
    if (terms.length) return highlight(text);
    // Symbols alone, such as `=>`, are searched for as they are.
    const literal = query && createMatcher(query).find(text);
    return literal ? [literal] : [];
  };
  return (stored) => {
    const text = printable(stored);
    return { text, highlights: findMatches(text).sort((a, b) => a[0] - b[0]) };
  };
}

/** Marks one passage, if the text holds it word for word. */
export function markQuote(stored: string, quote: string): Marked {
  const text = printable(stored);
  const start = text.indexOf(quote);
  return { text, highlights: start < 0 ? [] : [[start, start + quote.length]] };
}
