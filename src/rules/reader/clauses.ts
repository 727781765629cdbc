// The last step of reading: what each clause demands, what it is about, and where it holds.

import { memoize } from "../../lib/memoize.ts";
import { wordSet } from "../../lib/text.ts";
import { areAlternatives } from "./alternatives.ts";
import type { Link } from "./phrasebooks/phrasebook.ts";
import { type SentencePart, splitSegments } from "./segments.ts";
import { isCondition, isLink, isTerm, type Token, tokenise } from "./tokens.ts";
import { keySet, toKey } from "./words.ts";

export type Stance = "require" | "forbid" | "permit" | "waive";

export interface Phrase {
  link: Link;
  words: Token[];
}

export interface Clause {
  stance: Stance;
  /** The stance was said ("always", "never"), not assumed. */
  explicit: boolean;
  /** A verb that only introduces the core. Other verbs are the core's first word. */
  verb?: "use" | "run";
  /** What is to be done or avoided: "npm install", "edit the lockfile". */
  core: Token[];
  /** "in Go files", "before committing". */
  phrases: Phrase[];
  /** One side of a replacement, as both are in "use rg instead of grep". */
  swap: boolean;
  /** It names a rule in order to end it, whichever way that rule went. */
  withdrawn?: true;
}

/** A segment that starts with one of these explains the rule: "never use npm, it breaks the lockfile". */
const EXPLAINS = /^(it|it's|its|they|they're|that's)$/i;
/** Headings that file a rule without narrowing it. */
const NEUTRAL_LABELS = keySet(
  "rule note tip warning convention style code git workflow tooling general critical policy",
);
const MAX_LIST_ITEMS = 8;
const OR: Token = { role: "or", key: "or", text: "or", plain: "or", start: 0 };

/** Longer text is a document rather than a rule: it equals only itself, and is never checked. */
const MAX_RULE_CHARACTERS = 1000;
const MAX_CACHED_RULES = 2000;

/** Wraps a function of a rule's clauses, so that it runs once for each rule and never for a document. */
export function oncePerRule<Finding>(find: (clauses: Clause[]) => Finding[]): (rule: string) => Finding[] {
  return memoize((rule) => (rule.length > MAX_RULE_CHARACTERS ? [] : find(readRecentRule(rule))), MAX_CACHED_RULES);
}

/** A new rule is compared, compiled and indexed in a row, from one reading. */
const readRecentRule = memoize(readClauses, 50);

/** The clauses of each sentence, without reasons and asides. Each carries every condition that may bear on it. */
export function readClauses(text: string): Clause[] {
  const { tokens, phrasebook } = tokenise(text);
  const clauses: Clause[] = [];
  for (const sentence of splitSegments(tokens)) {
    const found = readSentence(sentence, phrasebook.verbLast ?? false);
    // "Never push. Unless I say so."
    if (found.clauses.length === 0) for (const clause of clauses.slice(-4)) clause.phrases.push(...found.shared);
    clauses.push(...found.clauses.map((clause) => ({ ...clause, phrases: [...clause.phrases, ...found.shared] })));
  }
  clauses.forEach((clause, index) => {
    pairUp(clauses[index - 1], clause);
  });
  return clauses;
}

function readSentence(segments: SentencePart[], verbLast: boolean): { clauses: Clause[]; shared: Phrase[] } {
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
function startsListItem(segments: SentencePart[]): boolean {
  return !segments[0]?.contrary && segments.some(({ tokens }) => tokens.some(({ role }) => role === "or"));
}

function extendList(list: Clause, item: Clause): void {
  const words = list.phrases.findLast(({ link }) => link !== "directly")?.words ?? list.core;
  words.push(...(item.core[0]?.role === "or" ? [] : [OR]), ...item.core);
  list.phrases.push(...item.phrases);
}

function isAside({ tokens }: SentencePart): boolean {
  const narrows = tokens.some((token) => token.role === "may" || token.role === "unless" || token.key === "only");
  return EXPLAINS.test(tokens[0]?.text ?? "") && !narrows;
}

/** "Backend: use pnpm" and "backend, use pnpm" name a place; "rebase, never merge" does not. */
function isLabel({ tokens, label }: SentencePart, next: SentencePart | undefined): boolean {
  if (!next || label) return label;
  const states = tokens.some((word) => word.key === "is" || word.key === "are");
  const hasVerb = next.tokens.some(({ role }) => role === "use" || role === "run");
  const isContrasted = !hasVerb && ["never", "insteadOf", "because"].includes(next.tokens[0]?.role ?? "");
  const isShort = tokens.filter(isTerm).length <= 2 && !tokens.some(({ role }) => isLink(role));
  return isShort && !(states || isContrasted || isAside(next) || areAlternatives(tokens, next.tokens));
}

/** A lone word narrows the clause before it, as in "never seed (production)", unless it offers an alternative tool. */
function isTag({ tokens, contrary }: SentencePart, previous: Clause): boolean {
  return tokens.length === 1 && !contrary && !areAlternatives(tokens, previous.core);
}

function readClause(tokens: Token[], verbLast: boolean): Clause {
  const clause: Clause = { stance: "require", explicit: false, core: [], phrases: [], swap: false };
  let open: Phrase | undefined;
  for (const [index, token] of tokens.entries()) {
    const { role } = token;
    const hasCore = clause.core.length > 0;
    if (isPredicate(tokens, index) && !clause.explicit) {
      takeStance(clause, token);
      continue;
    }
    if (
      (role === "withdraw" && clause.explicit) ||
      (!hasCore && (clause.verb || clause.withdrawn) && namesAny(tokens, index))
    ) {
      (open?.words ?? clause.core).push({ ...token, role: "term", key: toKey(token.text) });
      continue;
    }
    // Articles stay only inside the core, where they may be words of a command: "npm i".
    if (role === "article" && !hasCore && !open && !(clause.verb && /^all$/i.test(token.text))) continue;
    if (role === "directly") {
      clause.phrases.push({ link: role, words: [] });
    } else if (isLink(role) || (hasCore && !open && /^using$/i.test(token.text))) {
      open = { link: isLink(role) ? role : "with", words: [] };
      clause.phrases.push(open);
    } else if (role === "instead") {
      clause.swap = true;
    } else if (!isGrammar(token) || (hasCore && isCondition(open?.link))) {
      (open?.words ?? clause.core).push(token);
    } else if (role !== "use" && role !== "run") {
      takeStance(clause, token);
      // "before committing always run the tests"
      if (!hasCore) open = undefined;
    } else if (
      role === "use" &&
      hasCore &&
      !open &&
      !verbLast &&
      (isStance(tokens[index - 1]) || (token.plain === "uses" && isFolder(clause.core)))
    ) {
      // "New files should use TypeScript" is "use TypeScript in new files", and "apps/web uses npm" is "use npm in apps/web".
      clause.phrases.push({ link: "in", words: clause.core.splice(0) });
      clause.verb = role;
    } else if (!verbLast && (hasCore || isCondition(open?.link) || open?.words.length === 0)) {
      // "npm run build", "before running tests", "for running tests"
      (open?.words ?? clause.core).push(token);
    } else {
      clause.verb ??= role;
      // "We use pnpm" and "only use pnpm" are as firm as "always use pnpm".
      clause.explicit ||= /^(?:we|this) |only/.test(token.plain);
      open = undefined;
    }
  }
  return clause;
}

const GRAMMAR = wordSet("always never may needless withdraw use run adopt abandon insteadOf");

const isGrammar = (token: Token): boolean => GRAMMAR.has(token.role);

/** "Linting before committing is optional" ends on its stance, even after a condition. */
function isPredicate(tokens: Token[], index: number): boolean {
  const { role, text } = tokens[index] as Token;
  const isLast = index === tokens.length - 1 && (role === "may" || role === "needless");
  return isLast && /^(is|are)/i.test(text) && /ing$/i.test(tokens[0]?.text ?? "");
}

/** "never use any in tests" */
function namesAny(tokens: Token[], index: number): boolean {
  const next = tokens[index + 1];
  return tokens[index]?.text === "any" && (!next || isLink(next.role));
}

const isStance = (token: Token | undefined): boolean => token?.role === "always" || token?.role === "never";

const FOLDER_NOUNS = keySet("package folder directory workspace app service crate module");

/** "apps/web", "the api package" */
function isFolder(words: Token[]): boolean {
  const [name, noun] = words;
  return noun ? words.length === 2 && FOLDER_NOUNS.has(noun.key) : Boolean(name?.text.includes("/"));
}

function takeStance(clause: Clause, { role }: Token): void {
  if (role === "withdraw") Object.assign(clause, { stance: "permit", withdrawn: true });
  clause.explicit = true;
  if (clause.withdrawn) return;
  if (role === "may" && clause.stance === "require") clause.stance = "permit";
  if (role === "needless") clause.stance = "waive";
  if (role === "never" || role === "abandon" || role === "insteadOf") clause.stance = "forbid";
  if (role === "adopt" || role === "abandon") clause.verb = "use";
  if (role === "adopt" || role === "abandon" || role === "insteadOf") clause.swap = true;
}

/** The members of a list such as "npm, yarn or bun". */
export function splitList(words: Token[]): Token[][] {
  const members: Token[][] = [[]];
  for (const word of words) {
    if (word.role === "or" || word.role === "and") members.push([]);
    else members.at(-1)?.push(word);
  }
  return members.filter((member) => member.length > 0);
}

/** Whole clauses in one word, as in "push to develop, never rebase". */
const LONE_VERBS = keySet("push force-push commit amend rebase merge squash stash deploy publish guess ask");

/** The two sides of a contrast lend each other the words that one leaves out. */
function pairUp(first: Clause | undefined, second: Clause): void {
  if (!first || (first.stance === "forbid") === (second.stance === "forbid")) return;
  if (second.core.length === 0) {
    // "push to develop, never to main"
    Object.assign(second, { core: first.core, verb: first.verb });
  } else if (isShortened(second) && second.stance === "forbid" && !first.verb && completeFrom(first, second)) {
    first.swap = second.swap = true;
  } else if (
    first.swap ||
    second.swap ||
    (first.verb && isShortened(second)) ||
    areAlternatives(first.core.slice(0, 1), second.core.slice(0, 1))
  ) {
    first.swap = second.swap = true;
    if (isShortened(second) || second.stance === "forbid") second.verb ??= first.verb;
    if (first.stance === "forbid" && first.core.length === 1) first.verb ??= second.verb;
    shareScope(first, second);
  } else if (first.verb && first.verb === second.verb) {
    shareScope(first, second);
  }
}

function isShortened({ verb, core }: Clause): boolean {
  return !verb && splitList(core).every((member) => member.filter(isTerm).length === 1);
}

/** "push to develop, not main" and "edit the sources, not dist/". False when there is nothing to borrow. */
function completeFrom(first: Clause, second: Clause): boolean {
  const [verb, ...object] = first.core;
  const last = first.phrases.at(-1);
  if (!verb || second.phrases.length > 0 || LONE_VERBS.has(second.core[0]?.key ?? "")) return false;
  if (last) {
    second.phrases = first.phrases.with(-1, { link: last.link, words: second.core });
    second.core = first.core;
  } else if (object.length > 0) {
    second.core = [verb, ...second.core];
  }
  return last !== undefined || object.length > 0;
}

/** "use tabs in Go files, not spaces" */
function shareScope(first: Clause, second: Clause): void {
  if (first.phrases.length === 0) first.phrases = second.phrases;
  if (second.phrases.length === 0) second.phrases = first.phrases.filter(({ link }) => link !== "directly");
}
