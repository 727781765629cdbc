import { isLink, tokenise } from "../reader/tokens.ts";
import { agree, type Claim, findClaims } from "./relate.ts";

/** Reading further would cost a session start more than repeating a rule does. */
const MAX_DOCUMENT_CHARACTERS = 100_000;
/** Short enough to be the same in a word's inflections. */
const BEGINNING_LENGTH = 4;

const FENCE = /^(```|~~~)/;
const COMMENT = /<!--[\s\S]*?(-->|$)/g;
const WRAPPED_LINE = /^[a-z`(]/;
const HEADING = /^#{1,6} /;
const BULLET = /^([-*+>•]|\d{1,3}[.)]) +(\[[ x]\] +)?/;
const PICTOGRAPH = /[\u2600-\u27bf\u{1f300}-\u{1faff}]|\ufe0f/gu;
const CROSSED_OUT = /^[❌🚫⛔✗]/u;
const BANNING_TITLE = /\b(never|not|don'?ts?|avoid|forbidden|banned|prohibited|deprecated|anti-?patterns?|bad)\b/i;
const OBSOLETE_TITLE =
  /\b(obsolete|outdated|superseded|archived?|no longer|(old|former|retired|deprecated|legacy|previous) (rules?|conventions?))\b/i;
const MIXED_TITLE = /\b(do'?s?|always) (and|&|\/) /i;

/** Tells whether a Markdown document such as CLAUDE.md makes every claim of a rule, in whatever words. */
export function alreadySays(document: string): (rule: string) => boolean {
  const statements = splitStatements(document.slice(0, MAX_DOCUMENT_CHARACTERS));
  const lowered = statements.map((statement) => statement.toLowerCase());
  return (rule) => {
    const claims = statements.length > 0 ? findClaims(rule) : [];
    const isSaid = (claim: Claim): boolean => {
      // Reading a statement costs far more than searching it, so only likely ones are read.
      const beginnings = claim.words.map((word) => word.slice(0, BEGINNING_LENGTH));
      const isLikely = (text: string): boolean =>
        2 * beginnings.filter((part) => text.includes(part)).length >= beginnings.length;
      return statements.some((statement, index) => {
        return isLikely(lowered[index] ?? "") && findClaims(statement).some((other) => agree(claim, other));
      });
    };
    return claims.length > 0 && claims.every(isSaid);
  };
}

/** Each paragraph and list item, with what its heading or lead-in ("Never:", "In Go files:") adds to it. */
function splitStatements(document: string): string[] {
  const statements: string[] = [];
  let lead = "";
  /** The level of the heading whose section no longer applies, while within that section. */
  let obsoleteLevel = 0;
  for (const block of splitBlocks(document)) {
    const level = HEADING.test(block) ? block.indexOf(" ") : 0;
    if (level > 0 && (obsoleteLevel === 0 || level <= obsoleteLevel))
      obsoleteLevel = OBSOLETE_TITLE.test(block) ? level : 0;
    if (obsoleteLevel > 0) continue;
    const text = block.replace(HEADING, "").replace(BULLET, "");
    const isTitle = HEADING.test(block) || /:\**$/.test(text);
    if (isTitle) lead = readTitle(text);
    const plain = text.replace(PICTOGRAPH, "").trim();
    statements.push(isTitle ? plain : `${CROSSED_OUT.test(text) ? "never " : lead}${plain}`);
  }
  return statements;
}

function readTitle(title: string): string {
  if (title.length > 80) return "";
  if (BANNING_TITLE.test(title) && !MIXED_TITLE.test(title)) return "never ";
  return isLink(tokenise(title).tokens[0]?.role) ? `${title.replace(/[:*]/g, "")}, ` : "";
}

/** Headings, items and paragraphs, each on one line, without code blocks and comments. */
function splitBlocks(document: string): string[] {
  const blocks: string[] = [];
  let fenced = false;
  let continues = false;
  for (const line of document
    .replace(COMMENT, "")
    .split("\n")
    .map((raw) => raw.trim())) {
    if (FENCE.test(line)) fenced = !fenced;
    const isProse = !fenced && line !== "" && !FENCE.test(line);
    if (isProse) blocks.push(continues && WRAPPED_LINE.test(line) ? `${blocks.pop()} ${line}` : line);
    continues = isProse && !HEADING.test(line);
  }
  return blocks;
}
