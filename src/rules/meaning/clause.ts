// Reads one clause: its stance, what it is about, and where it holds.

import { wordSet } from "../../lib/text.ts";
import { keyOf } from "./keys.ts";
import type { Link } from "./phrasebooks/phrasebook.ts";
import type { Token } from "./tokens.ts";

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

const PREPOSITIONS = new Set(["in", "to", "from", "with"]);
/** These open a clause of their own, whose verbs and negations are not the rule's. */
const CONDITIONS = new Set(["before", "after", "without", "when", "unless"]);

export const isCondition = (role: string | undefined): boolean => CONDITIONS.has(role ?? "");
export const isLink = (role: string | undefined): role is Link => PREPOSITIONS.has(role ?? "") || isCondition(role);
export const isTerm = (token: Token): boolean => token.role === "term";

export function readClause(tokens: Token[], verbLast: boolean): Clause {
  const clause: Clause = { stance: "require", explicit: false, core: [], phrases: [], swap: false };
  let open: Phrase | undefined;
  for (const [index, token] of tokens.entries()) {
    const { role } = token;
    const hasCore = clause.core.length > 0;
    if (isPredicate(tokens, index) && !clause.explicit) {
      takeStance(clause, token);
      continue;
    }
    if ((role === "withdraw" && clause.explicit) || (!hasCore && clause.verb && namesAny(tokens, index))) {
      (open?.words ?? clause.core).push({ ...token, role: "term", key: keyOf(token.text) });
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
    } else if (role === "use" && hasCore && !open && !verbLast && isStance(tokens[index - 1])) {
      // "New files should use TypeScript" is "use TypeScript in new files".
      clause.phrases.push({ link: "in", words: clause.core.splice(0) });
      clause.verb = role;
    } else if (!verbLast && (hasCore || isCondition(open?.link) || open?.words.length === 0)) {
      // "npm run build", "before running tests", "for running tests"
      (open?.words ?? clause.core).push(token);
    } else {
      clause.verb ??= role;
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
export function membersOf(words: Token[]): Token[][] {
  const members: Token[][] = [[]];
  for (const word of words) {
    if (word.role === "or" || word.role === "and") members.push([]);
    else members.at(-1)?.push(word);
  }
  return members.filter((member) => member.length > 0);
}
