import { sentencesOf } from "../../lib/language/sentences.ts";
import { type Clause, clausesOf } from "./clauses.ts";
import { normalise } from "./normalise.ts";
import { ownLines } from "./own-words.ts";

/** One of the person's sentences, ready to be judged. */
export interface Sentence {
  /** As typed, less its list marker. */
  text: string;
  /** Normalised, with quotations masked. */
  words: string;
  clauses: Clause[];
  /** Lower case, with quotations masked, and as long as `text`. */
  lowered: string;
  /** The line ending in a colon that this sentence is listed under. */
  heading?: Sentence;
  previous?: Sentence;
  next?: Sentence;
}

const LIST_MARKER = /^(?:[-*•+]|\d{1,2}[.)]|#) +/;
const QUOTATION =
  /"[^"]{1,600}"|“[^”]{1,600}”|«[^»]{1,600}»|「[^」]{1,600}」|`[^`]{1,600}`|(?<!\w)'[^']{1,600}'(?!\w)/g;
const SPEECH = /\b(?:always|never|don'?t|do not|from now on|remember|prefer|must|should|siempre|sempre)\b|[.,;:!?] /i;
// A run-on beyond this is not a sentence that anyone typed.
const LONGEST_SENTENCE = 1200;

/** The sentences that the person wrote themselves, in order. */
export function readSentences(text: string): Sentence[] {
  const sentences: Sentence[] = [];
  let heading: Sentence | undefined;
  for (const line of ownLines(text)) {
    const previous = sentences.at(-1);
    if (previous?.text.endsWith(":")) heading = previous;
    else if (!LIST_MARKER.test(line)) heading = undefined;
    for (const sentence of sentencesIn(line.replace(LIST_MARKER, ""))) {
      sentences.push({ heading, ...sentence });
    }
  }
  for (const [position, sentence] of sentences.entries()) {
    sentence.previous = sentences[position - 1];
    sentence.next = sentences[position + 1];
  }
  return sentences;
}

function sentencesIn(line: string): Sentence[] {
  const masked = line.replace(QUOTATION, mask);
  let end = 0;
  return sentencesOf(masked).flatMap((sentence) => {
    end = masked.indexOf(sentence, end) + sentence.length;
    if (sentence.length > LONGEST_SENTENCE || sentence.length === 1) return [];
    return {
      text: line.slice(end - sentence.length, end),
      lowered: sentence.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase()),
      words: normalise(sentence),
      clauses: clausesOf(sentence),
    };
  });
}

/** Hides quoted speech, which is not the person's order, and keeps a quoted name or command. The length stays. */
function mask(quotation: string): string {
  return SPEECH.test(quotation) ? `"${"x".repeat(quotation.length - 2)}"` : quotation;
}
