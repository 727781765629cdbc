import type { Sentence } from "../reading.ts";
import { STANDING } from "../vocabulary.ts";

const TURNS =
  /^(?:(?:and )?also|btw|by the way|oh|anyway|separately|unrelated|remember|in general|one more thing|p\.?s)\b/;

/** The sentences after each one that opens a passage, up to where the person turns to something else. */
export function passagesAfter(sentences: Sentence[], opens: (sentence: Sentence) => boolean): Sentence[] {
  const inside: Sentence[] = [];
  let isOpen = false;
  for (const sentence of sentences) {
    isOpen &&= !TURNS.test(sentence.words) && !STANDING.test(sentence.words);
    if (isOpen) inside.push(sentence);
    isOpen ||= opens(sentence);
  }
  return inside;
}
