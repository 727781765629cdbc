const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/;

// A full stop needs a space after it, so `.env`, `v1.2` and `a.ts` stay whole. Chinese and Japanese use no space.
const CODE_SPAN = /`[^`]{1,200}`/;
const SPACED_END = /(?<![.!?…])[.!?…]{1,20}["'”’)\]*_]{0,3}(?=\s)/;
const FULL_WIDTH_END = /[。！？]{1,20}[」』”）]?/;
const CODE_SPAN_OR_END = new RegExp(`${CODE_SPAN.source}|${SPACED_END.source}|${FULL_WIDTH_END.source}`, "g");

const ABBREVIATION = /(?:^|[\s(])(?:e\.?g|i\.?e|vs|cf|incl|approx|resp|mrs?|dr|z\.b|bzw|p\. ?ej)$/i;
const LIST_NUMBER = /^\s*\d{1,3}$/;
const GOES_ON_IN_LOWER_CASE = /^\s+[a-z]/;

/** The sentences of a text, trimmed and in order. A line break always ends one. */
export function splitSentences(text: string): string[] {
  return text
    .split(LINE_BREAK)
    .flatMap(splitLine)
    .map((sentence) => sentence.trim())
    .filter(Boolean);
}

function splitLine(line: string): string[] {
  const sentences: string[] = [];
  let start = 0;
  for (const { 0: mark, index } of line.matchAll(CODE_SPAN_OR_END)) {
    const end = index + mark.length;
    if (mark.startsWith("`")) continue;
    if (mark === "." && isInnerStop(line.slice(Math.max(start, index - 24), index), line.slice(end, end + 4))) continue;
    sentences.push(line.slice(start, end));
    start = end;
  }
  sentences.push(line.slice(start));
  return sentences;
}

/** Whether a full stop between these two pieces leaves the sentence open. */
function isInnerStop(before: string, after: string): boolean {
  if (ABBREVIATION.test(before) || LIST_NUMBER.test(before)) return true;
  // "git add . here" and "logs, dumps etc. to git"
  return /(?:(?:^|\s)[\w-]+ |\betc)$/.test(before) && GOES_ON_IN_LOWER_CASE.test(after);
}
