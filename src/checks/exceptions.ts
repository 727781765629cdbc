// One rule may call for what another forbids: "always run npm audit" beside "use pnpm, never npm".

import { findGist } from "../rules/meaning/gist.ts";
import { type Clause, oncePerRule, readClauses } from "../rules/reader/clauses.ts";
import type { Check } from "./check.ts";
import { checksOfClause } from "./compile.ts";
import { isAbout, isBannedIn } from "./request.ts";
import type { Step } from "./steps.ts";

/** The key under which rules are filed that call for what has this cue. */
export const exceptionCue = (cue: string): string => `calls-for:${cue}`;

export function listExceptionCues(rule: string): string[] {
  const cues = findWishes(rule)
    .flatMap(opposites)
    .flatMap((check) => check.cues);
  return [...new Set(cues)].map(exceptionCue);
}

/** Whether a rule calls for, or permits, a step that a check forbids. `forAPlace` counts only "use yarn in mobile/". */
export function callsFor(rule: string, check: Check, step: Step, forAPlace: boolean): boolean {
  const wishes = findWishes(rule).filter(
    (wish) => !forAPlace || findGist(wish).scope.some(({ link }) => link === "in"),
  );
  const isAboutStep = wishes.flatMap(opposites).some((opposite) => opposite.judge(step) === "breaks");
  return isAboutStep && wishes.some((wish) => isAbout(wish, check)) && !isBannedIn(readClauses(rule), check);
}

const findWishes = oncePerRule((clauses) =>
  clauses.filter(({ stance }) => stance === "require" || stance === "permit"),
);

/** The checks that would forbid what a clause wants. Its scope gets the benefit of the doubt. */
function opposites(wish: Clause): Check[] {
  const scopes = wish.phrases.length > 0 ? [wish.phrases.slice(0, 1), []] : [[]];
  return scopes.flatMap((phrases) => checksOfClause({ ...wish, phrases, stance: "forbid" }, []));
}
