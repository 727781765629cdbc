// Compiling the patterns of this folder costs a new process more than all else that it does with a prompt. No rule is
// stated without one of these words, so text that has none is spared them.

import { wordSet } from "../../lib/text.ts";
import { SPELLINGS } from "./normalise.ts";

/** Lower case, without accents and cut at an apostrophe. */
const ENGLISH = wordSet(`
  always never ever circumstance circumstances remember memorize memorise mind prefer preference preferences
  rule rules convention conventions policy standard habit learning learnings lesson note reminder instruction guideline
  md claudemd claude agents cursorrules memory memories instructions skill
  future forward forwards henceforth whenever when every each before time general
  don dont not no avoid stop quit refrain hate dislike like only without must mustn should shouldn shouldnt
  use uses using follow follows stick favor favour keep store name prefix indent treat write put live lives belong belongs
  we project repo repository codebase forbidden banned prohibited limits mandatory negotiable concise brief terse
  english spanish portuguese french german italian dutch polish russian turkish chinese japanese korean`);
const PHRASES = /from (?:now|here|this point)|(?:every|any)time|(?:needs?|has|have) to (?:be|follow|go)/i;

const GRANT = /\b(?:(?:you|u|we) (?:can|may)|(?:free|fine|ok|okay) to|allowed|permitted|acceptable|optional|port)\b/i;
const WAIVER =
  /\b(?:no|not|dont|don['’]t|longer|any) (?:need|have to|required|necessary|mandatory|banned|forbidden)|n['’]t (?:need|req|nec)/i;
/** Not "it is fine now" or "the build is ok now", which are common and only news. */
const IS_FINE = /(?<!\b(?:it|this|that|everything|the \w{1,20})) (?:is|are) (?:now )?(?:fine|ok)/i;
const CHANGE = /\b(?:now|again|any ?more|longer|days|forwards?|here on|henceforth|rule|back|scratch|mind)\b/i;
const SWITCH = /\brule\b|said about|switched back|\bwe\b.{0,12}\b(?:switch|mov|migrat|back|us[ei])/i;

/** A word from each of the patterns for Spanish, Portuguese, French and German. */
const LATIN = wordSet(`
  siempre sempre nunca jamas jamais ahora agora adelante diante frente sucesivo espanol portugues
  toujours desormais dorenavant maintenant avenir francais
  immer stets nie niemals jetzt sofort nun zukunft kunftig zukunftig deutsch`);

export const CJK = /[\u3040-\u30ff\u4e00-\u9fff]/;

/** False only for text that states no rule. */
export function mayStateRule(text: string): boolean {
  return (
    hasWord(text, (word) => ENGLISH.has(SPELLINGS.get(word) ?? word) || LATIN.has(word)) ||
    PHRASES.test(text) ||
    CJK.test(text)
  );
}

/** False only for text that takes no rule back. */
export function mayRetract(text: string): boolean {
  return SWITCH.test(text) || (CHANGE.test(text) && [GRANT, WAIVER, IS_FINE].some((cue) => cue.test(text)));
}

export function hasLatinCue(text: string): boolean {
  return hasWord(text, (word) => LATIN.has(word));
}

export function withoutAccents(text: string): string {
  return text.normalize("NFD").replace(/[\u0300-\u036f]/g, "");
}

function hasWord(text: string, isCue: (word: string) => boolean): boolean {
  return withoutAccents(text.toLowerCase())
    .split(/[^a-z]+/)
    .some(isCue);
}
