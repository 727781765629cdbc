// Any word can be a verb, so an imperative is known by what it is not.

import { wordSet } from "../../lib/text.ts";

const NOT_A_VERB = wordSet(`
  i we you it he she they there here this that these those the a an my our your its some any all each every one both
  what why how which who where when whenever if because since as while although though unless until once and but or nor
  in on at of for from to with without by about before after up full like such not no is are am should would could can
  will might may must gonna maybe now still even very too more less same again always never only everywhere true false
  null nan undefined empty zero error timeout good nice happy glad fine better right wrong
  many much enough active available`);

const IRREGULAR_PAST = wordSet(`
  was were been had did done got gotten saw seen heard thought knew said told made went gone came ran took gave found
  meant felt wrote written sent shown broke broken built understood kept left lost dealt`);

// "never loads", "never worked" and "always failing" report. "pass", "embed" and "bring" only look as if they did.
const INFLECTED = /^[a-z]+(?:[^\Wsu]s|[^\We]ed|ing)$/;
const LOOKS_INFLECTED = wordSet("embed shed shred bring ping string alias");

const firstWordOf = (words: string): string => /^[\w./-]*/.exec(words)?.[0] ?? "";

/** Whether the first of some words could be an imperative, in any script. */
export function opensWithVerb(words: string): boolean {
  if (words.startsWith("in english")) return true;
  const word = firstWordOf(words);
  if (NOT_A_VERB.has(word) || IRREGULAR_PAST.has(word) || /^\W?\d+\b/.test(words)) return false;
  return LOOKS_INFLECTED.has(word) || !INFLECTED.test(word);
}

export function opensWithPast(words: string): boolean {
  const word = firstWordOf(words);
  return IRREGULAR_PAST.has(word) || /[^e]ed$/.test(word);
}
