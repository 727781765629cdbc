import { memoize } from "../../lib/memoize.ts";

/** Longer text is a document rather than a rule: it equals only itself, and is never checked. */
const MAX_RULE_CHARACTERS = 1000;
const MAX_REMEMBERED = 500;

/** Wraps a reading of rules, so that each is read once and a document not at all. */
export function oncePerRule<Finding>(read: (rule: string) => Finding[]): (rule: string) => Finding[] {
  const readOnce = memoize(read, MAX_REMEMBERED);
  return (rule) => (rule.length > MAX_RULE_CHARACTERS ? [] : readOnce(rule));
}
