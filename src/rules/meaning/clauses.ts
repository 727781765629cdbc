// The grammar of a rule, which comparing rules and compiling checks both start from.

import { areRivals } from "./alternatives.ts";
import { type Clause, isCondition, isLink, isTerm, type Phrase, readClause } from "./clause.ts";
import { pairUp } from "./contrast.ts";
import { keysOf } from "./keys.ts";
import { type Segment, segmentsBySentence } from "./segments.ts";
import { type Token, tokensOf } from "./tokens.ts";

/** A segment that starts with one of these explains the rule: "never use npm, it breaks the lockfile". */
const EXPLAINS = /^(it|it's|its|they|they're|that's)$/i;
/** Headings that file a rule without narrowing it. */
const NEUTRAL_LABELS = keysOf(
  "rule note tip warning convention style code git workflow tooling general critical policy",
);
const MAX_LIST_ITEMS = 8;
const OR: Token = { role: "or", key: "or", text: "or" };

/** The clauses of each sentence, without reasons and asides. Each carries every condition that may bear on it. */
export function clausesOf(text: string): Clause[] {
  const { tokens, verbLast } = tokensOf(text);
  const clauses: Clause[] = [];
  for (const sentence of segmentsBySentence(tokens)) {
    const found = readSentence(sentence, verbLast);
    // "Never push. Unless I say so."
    if (found.clauses.length === 0) for (const clause of clauses.slice(-4)) clause.phrases.push(...found.shared);
    clauses.push(...found.clauses.map((clause) => ({ ...clause, phrases: [...clause.phrases, ...found.shared] })));
  }
  clauses.forEach((clause, index) => {
    pairUp(clauses[index - 1], clause);
  });
  return clauses;
}

function readSentence(segments: Segment[], verbLast: boolean): { clauses: Clause[]; shared: Phrase[] } {
  const clauses: Clause[] = [];
  const shared: Phrase[] = [];
  segments.forEach((segment, index) => {
    const [first, ...rest] = segment.tokens;
    if (!first || first.role === "because" || isAside(segment)) return;
    const clause = readClause(segment.tokens, verbLast);
    const previous = clauses.at(-1);
    const isBare = !clause.explicit && !clause.verb && !clause.swap;
    if (isLink(first.role) && isCondition(first.role) && (segments.length > 1 || first.role === "unless")) {
      shared.push({ link: first.role, words: rest });
    } else if (clause.core.length === 0 && (isBare || clause.phrases.length === 0)) {
      shared.push(...clause.phrases);
    } else if (isBare && previous && startsListItem(segments.slice(index, index + MAX_LIST_ITEMS))) {
      extendList(previous, clause);
    } else if (isBare && (previous ? isTag(segment, previous) : isLabel(segment, segments[index + 1]))) {
      shared.push({ link: "in", words: segment.tokens.filter((word) => !NEUTRAL_LABELS.has(word.key)) });
    } else {
      clauses.push(clause);
    }
  });
  return { clauses, shared: shared.filter((phrase) => phrase.link !== "in" || phrase.words.some(isTerm)) };
}

/** "never use npm, yarn or bun" */
function startsListItem(segments: Segment[]): boolean {
  return !segments[0]?.contrary && segments.some(({ tokens }) => tokens.some(({ role }) => role === "or"));
}

function extendList(list: Clause, item: Clause): void {
  const words = list.phrases.findLast(({ link }) => link !== "directly")?.words ?? list.core;
  words.push(...(item.core[0]?.role === "or" ? [] : [OR]), ...item.core);
  list.phrases.push(...item.phrases);
}

function isAside({ tokens }: Segment): boolean {
  const narrows = tokens.some((token) => token.role === "may" || token.role === "unless" || token.key === "only");
  return EXPLAINS.test(tokens[0]?.text ?? "") && !narrows;
}

/** "Backend: use pnpm" and "backend, use pnpm" name a place; "rebase, never merge" does not. */
function isLabel({ tokens, label }: Segment, next: Segment | undefined): boolean {
  if (!next || label) return label;
  const states = tokens.some((word) => word.key === "is" || word.key === "are");
  const hasVerb = next.tokens.some(({ role }) => role === "use" || role === "run");
  const isContrasted = !hasVerb && ["never", "insteadOf", "because"].includes(next.tokens[0]?.role ?? "");
  const isShort = tokens.filter(isTerm).length <= 2 && !tokens.some(({ role }) => isLink(role));
  return isShort && !(states || isContrasted || isAside(next) || areRivals(tokens, next.tokens));
}

/** A lone word narrows the clause before it, as in "never seed (production)", unless it offers a rival tool. */
function isTag({ tokens, contrary }: Segment, previous: Clause): boolean {
  return tokens.length === 1 && !contrary && !areRivals(tokens, previous.core);
}
