// The two sides of a contrast lend each other the words that one leaves out.

import { areRivals } from "./alternatives.ts";
import { type Clause, isTerm, membersOf } from "./clause.ts";
import { keysOf } from "./keys.ts";

/** Whole clauses in one word, as in "push to develop, never rebase". */
const LONE_VERBS = keysOf("push force-push commit amend rebase merge squash stash deploy publish guess ask");

export function pairUp(first: Clause | undefined, second: Clause): void {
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
    areRivals(first.core.slice(0, 1), second.core.slice(0, 1))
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
  return !verb && membersOf(core).every((member) => member.filter(isTerm).length === 1);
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
