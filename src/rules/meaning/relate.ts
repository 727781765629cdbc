import { fingerprint } from "../../lib/text.ts";
import { agree, type Claim, claimsOf, clash } from "./claims.ts";

export type Relation = "same" | "conflict" | "unrelated";

/**
 * Whether two rules say the same, cannot both hold, or neither. Symmetric.
 * A wrong merge or supersession loses a rule, so anything that is not understood counts as a difference.
 */
export function relate(a: string, b: string): Relation {
  if (a.trim() === b.trim()) return "same";
  const [first, second] = [claimsOf(a), claimsOf(b)];
  if (first.length === 0 || second.length === 0) return "unrelated";
  if (restates(first, second) && restates(second, first)) return "same";
  return overturns(a, b) && overturns(b, a) ? "conflict" : "unrelated";
}

/** Whether a newer rule contradicts an older one and leaves nothing of it standing. It may say more besides. */
export function overturns(newer: string, older: string): boolean {
  const [news, olds] = [claimsOf(newer), claimsOf(older)];
  const fallen = olds.filter((old) => !restates(news, [old]) && news.some((claim) => clash(claim, old)));
  const swapHasFallen = fallen.some((claim) => claim.swap);
  const isSettled = (old: Claim): boolean =>
    fallen.includes(old) || restates(news, [old]) || (old.swap && swapHasFallen);
  return fallen.length > 0 && olds.every(isSettled);
}

/** Lookup keys. Rules that are the same or in conflict share one, even when they share no rare word. */
export function topicsOf(text: string): string[] {
  const topics = claimsOf(text).flatMap(({ subject, settings }) => [subject, ...settings.map(({ name }) => name)]);
  return [...new Set(topics)].map((topic) => fingerprint(topic));
}

function restates(claims: Claim[], others: Claim[]): boolean {
  return others.every((other) => claims.some((claim) => agree(claim, other)));
}
