// Words for the places where an agent's standing instructions are kept, and for writing in them.
import { anyOf, pattern } from "../phrases.ts";

const AGENT_FILE =
  /(?:claude|agents?|gemini)(?:\.local)?[. -]?md|(?:claude|agents) file|cursor ?rules?|copilot-instructions(?:\.md)?/;
const AGENT_MEMORY = /(?:your|project|user|global|long[ -]term)(?:[ -]level)? (?:memory|memories|rules|instructions)/;
/** "memory" alone is more often where the program keeps its data. */
const MEMORY = /(?<=\b(?:to|as a|update) )memory(?=:| [-–—]|\W*$)|memory(?= that )/;
export const NOTEBOOK = pattern`\b(?:${AGENT_FILE}|${AGENT_MEMORY}|${MEMORY})\b\W?(?<![ ,:.])(?: file)?`;

/** "did you add…" asks, and "the installer should add…" describes the product. */
const NOT_ASKED = /(?<!(?:not|n['’]?t|never|did you|have you|(?<!we |you )should) )/;
export const WRITE = pattern`${NOT_ASKED}${anyOf(`
  add?, append, put, note, save, store, write, record, update, edit, amend, document, mention, include, capture, codify,
  remember, said, leave(?= an? note), (?:make|create)(?= an? (?:new )?cursor), (?:want it|should be|should go|belongs)(?= in)`)}`;
export const INTO_NOTEBOOK = pattern`${WRITE}.{0,60}?${NOTEBOOK}`;

export const RULE = /\b(?:(?:rule|learning|lesson|convention|preference)s?|memory)\b/;
export const RECORD = pattern`${RULE}|\b(?:note|reminder|instruction|guideline|guidance|line|principle|fact)s?\b`;
export const NOTE = pattern`(?:an? |the )?(?:\w+ )?${RECORD}`;

const HINT = /md\b|(?:claude|agents) file|rule|memor|instructions/;

/** Whether some words bring up CLAUDE.md or its like. */
export function namesNotebook(words: string): boolean {
  return HINT.test(words) && NOTEBOOK.test(words);
}
