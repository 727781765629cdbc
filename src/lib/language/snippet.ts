import type { MatchRange } from "./matcher.ts";

export interface Snippet {
  /** One line, with "…" where text was left out. */
  snippet: string;
  /** Where the matches are in `snippet`. */
  highlights: MatchRange[];
}

const SNIPPET_LENGTH = 300;
const LEAD_IN = 60;
/** How far an edge may move to fall between words. */
const EDGE_SLACK = 20;

/** The stretch of `text` that shows the most different matches. `matches` are in order of their start. */
export function makeSnippet(text: string, matches: MatchRange[]): Snippet {
  const anchor = bestAnchor(text, matches);
  const start = startNear(text, Math.min(anchor - LEAD_IN, text.length - SNIPPET_LENGTH));
  const end = endNear(text, start + SNIPPET_LENGTH);
  const highlights: MatchRange[] = [];
  let snippet = start > 0 ? "…" : "";
  let copied = start;
  const copyUpTo = (offset: number): number => {
    const piece = flattened(text.slice(copied, offset));
    snippet += snippet === "" || snippet.endsWith(" ") ? piece.trimStart() : piece;
    copied = offset;
    return snippet.length;
  };
  for (const [from, to] of matches) {
    if (to <= copied || from >= end) continue;
    const span: MatchRange = [copyUpTo(Math.max(from, copied)), copyUpTo(Math.min(to, end))];
    const previous = highlights.at(-1);
    if (previous?.[1] === span[0]) previous[1] = span[1];
    else if (span[1] > span[0]) highlights.push(span);
  }
  copyUpTo(end);
  snippet = snippet.slice(0, Math.max(snippet.trimEnd().length, highlights.at(-1)?.[1] ?? 0));
  return { snippet: end < text.length ? `${snippet}…` : snippet, highlights };
}

function bestAnchor(text: string, matches: MatchRange[]): number {
  let best = { start: 0, words: 0 };
  for (const [index, [start]] of matches.entries()) {
    const words = new Set<string>();
    for (let next = index, match = matches[next]; match; match = matches[++next]) {
      if (next > index && match[1] > start + SNIPPET_LENGTH - LEAD_IN) break;
      words.add(text.slice(...match).toLowerCase());
    }
    if (words.size > best.words) best = { start, words: words.size };
  }
  return best.start;
}

function startNear(text: string, offset: number): number {
  if (offset <= 0) return 0;
  const space = text.slice(offset - 1, offset + EDGE_SLACK).search(/\s/);
  return space >= 0 ? offset + space : wholeCharacter(text, offset);
}

function endNear(text: string, offset: number): number {
  if (offset >= text.length) return text.length;
  const space = text.slice(offset, offset + EDGE_SLACK).search(/\s/);
  return space >= 0 ? offset + space : wholeCharacter(text, offset);
}

function wholeCharacter(text: string, offset: number): number {
  return /[\udc00-\udfff]/.test(text.charAt(offset)) ? offset - 1 : offset;
}

/** One line that cannot steer a terminal. */
function flattened(text: string): string {
  return text.toWellFormed().replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, " ");
}
