// Whether two rules repeat or contradict each other, judged by the claims that they make.

import { fingerprint } from "../../lib/text.ts";
import { type Clause, oncePerRule, readClauses, type Stance, splitList } from "../reader/clauses.ts";
import { isTerm, tokenise } from "../reader/tokens.ts";
import { findGist, formatSubject } from "./gist.ts";
import { findSettings, type Setting } from "./settings.ts";

export type Relation = "same" | "conflict" | "unrelated";

/**
 * Whether two rules say the same, cannot both hold, or neither. Symmetric.
 * A wrong merge or supersession loses a rule, so anything that is not understood counts as a difference.
 */
export function relate(a: string, b: string): Relation {
  if (a.trim() === b.trim()) return "same";
  const [first, second] = [findClaims(a), findClaims(b)];
  if (first.length === 0 || second.length === 0) return "unrelated";
  if (restates(first, second) && restates(second, first)) return "same";
  return overturns(a, b) && overturns(b, a) ? "conflict" : "unrelated";
}

/** Whether a newer rule contradicts an older one and leaves nothing of it standing. It may say more besides. */
export function overturns(newer: string, older: string): boolean {
  const [news, olds] = [findClaims(newer), findClaims(older)];
  const fallen = olds.filter((old) => !restates(news, [old]) && news.some((claim) => clash(claim, old)));
  const swapHasFallen = fallen.some((claim) => claim.swap);
  const isAccountedFor = (old: Claim): boolean =>
    fallen.includes(old) || restates(news, [old]) || (old.swap && swapHasFallen);
  return fallen.length > 0 && olds.every(isAccountedFor);
}

/** Lookup keys. Rules that are the same or in conflict share one, even when they share no rare word. */
export function findTopics(text: string): string[] {
  const topics = findClaims(text).flatMap(({ subject, settings }) => [subject, ...settings.map(({ name }) => name)]);
  return [...new Set(topics)].map((topic) => fingerprint(topic));
}

/** The keys of X in "forget what I said about X" or "forget the X rule". Empty for any other text. */
export function findWithdrawnSubject(text: string): string[] {
  const plain = text.replace(
    /^(?:forget(?: about)?|drop|scrap|scratch|disregard) (?:the|that|my) (.{1,80}) rule\.?$/i,
    "forget the rule about $1",
  );
  return findWithdrawnKeys(plain);
}

const findWithdrawnKeys = oncePerRule((clauses) =>
  clauses
    .filter(({ withdrawn }) => withdrawn)
    .flatMap(({ core, phrases }) => [...core, ...phrases.flatMap(({ words }) => words)])
    .filter(isTerm)
    .map(({ key }) => key),
);

export function isAboutSubject(rule: string, subject: string[]): boolean {
  // Only its clause shows that "any" is TypeScript's type, and no article.
  const tokens = [...tokenise(rule).tokens, ...readClauses(rule).flatMap(({ core }) => core)];
  const keys = tokens.flatMap(({ key }) => [key, ...key.split(/[ -]/)]);
  return subject.every((key) => keys.includes(key));
}

function restates(claims: Claim[], others: Claim[]): boolean {
  return others.every((other) => claims.some((claim) => agree(claim, other)));
}

/** One thing that a rule asks for, in a form that can be compared. */
export interface Claim {
  stance: Stance;
  /** What it is about and where it holds. */
  subject: string;
  settings: Setting[];
  /** Its terms as they were typed, in lower case. */
  words: string[];
  /** One side of a replacement, which stands or falls with the other side. */
  swap: boolean;
}

export const findClaims = oncePerRule((clauses) => clauses.flatMap(spreadList).flatMap(spreadWithdrawal).map(toClaim));

/** "Forget the rule about npm" leaves npm neither forbidden nor required. */
function spreadWithdrawal(clause: Clause): Clause[] {
  return clause.withdrawn ? [clause, { ...clause, stance: "waive" }] : [clause];
}

/** "Never use npm or yarn" makes two claims. */
function spreadList(clause: Clause): Clause[] {
  const members = splitList(clause.core);
  const isList = clause.verb && members.length > 1 && members.every((member) => member.filter(isTerm).length === 1);
  return isList && clause.stance === "forbid" ? members.map((core) => ({ ...clause, core })) : [clause];
}

function toClaim(clause: Clause): Claim {
  const gist = findGist(clause);
  const settings = findSettings(gist, clause);
  const terms = [...clause.core, ...clause.phrases.flatMap((phrase) => phrase.words)].filter(isTerm);
  const words = terms.map(({ text }) => text.toLowerCase().split(" ")[0] ?? "");
  return { stance: gist.stance, subject: formatSubject(gist), words, settings, swap: clause.swap };
}

export function agree(a: Claim, b: Claim): boolean {
  return a.stance === b.stance && a.subject === b.subject;
}

const CLASHING_STANCES = new Set(["forbid require", "forbid permit", "require waive"]);

function clash(a: Claim, b: Claim): boolean {
  if (a.subject === b.subject) return CLASHING_STANCES.has([a.stance, b.stance].sort().join(" "));
  return a.settings.some((one) =>
    b.settings.some((other) => one.name === other.name && differ(one.value, other.value)),
  );
}

/** Python 3.12 is a Python 3. */
function differ(one: string, other: string): boolean {
  return !`${one}.`.startsWith(`${other}.`) && !`${other}.`.startsWith(`${one}.`);
}
