// One rule may call for what another forbids: "always run npm audit", or "use npm in apps/mobile", beside "never use npm".

import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Body, getFolder, renderBody } from "../domain/memory.ts";
import { findGist } from "../rules/meaning/gist.ts";
import { type Clause, oncePerRule, readClauses } from "../rules/reader/clauses.ts";
import { isTerm } from "../rules/reader/tokens.ts";
import { type CompiledCheck, compileCheck } from "./compile.ts";
import { findFolder, parseClause } from "./parse.ts";
import { isAbout, isBannedIn } from "./request.ts";
import { narrowToFolder, type Step } from "./steps.ts";

/** Where repositories usually keep their parts. */
const PARENT_FOLDERS = ["", "apps/", "packages/", "services/"];

/** The key under which rules are filed that call for what has this cue. */
export const toExceptionCue = (cue: string): string => `calls-for:${cue}`;

export function listExceptionCues(rule: string): string[] {
  const cues = findWishes(rule)
    .flatMap(compileOpposites)
    .flatMap((check) => check.cues);
  return [...new Set(cues)].map(toExceptionCue);
}

/**
 * Whether a rule calls for, or permits, a step that a check forbids. Of two rules the one for the narrower place wins,
 * and `winsTie` decides between equals.
 */
export function callsFor(rule: Body, check: CompiledCheck, step: Step, root: string, winsTie: boolean): boolean {
  const text = renderBody(rule);
  const bans = readClauses(text);
  return findWishes(text).some((wish) => {
    if (!isAbout(wish, check) || !compileOpposites(wish).some((opposite) => opposite.judge(step) === "breaks"))
      return false;
    const folder = findFolder(wish) ?? getFolder(rule) ?? guessFolder(wish, root);
    const depth = (folder?.length ?? 0) - (check.folder?.length ?? 0);
    if (folder && !isAimedAt(step, folder)) return false;
    if (depth !== 0) return depth > 0;
    // A place that is no folder, such as "in CI", may be this one.
    const isElsewhere = !folder && findGist(wish).scope.some(({ link }) => link === "in");
    return (winsTie || isElsewhere) && !isBannedIn(bans, check);
  });
}

/** The folder of "in the mobile app", if the project has one of that name. */
function guessFolder({ phrases }: Clause, root: string): string | undefined {
  const words = phrases
    .filter(({ link }) => link === "in")
    .flatMap((phrase) => phrase.words.filter(isTerm).slice(0, 1));
  const folders = words.flatMap(({ plain }) => PARENT_FOLDERS.map((parent) => parent + plain));
  return folders.find((folder) => existsSync(join(root, folder)));
}

/** `npm --prefix apps/mobile install` works in that folder too. A command whose folder is unknown may be there. */
function isAimedAt(step: Step, folder: string): boolean {
  const command = step.commands.at(-1);
  const inside = narrowToFolder(step, folder);
  if (!command || step.files.length > 0) return (inside?.files.length ?? 0) > 0 || (inside?.commands.length ?? 0) > 0;
  const name = folder.slice(folder.lastIndexOf("/") + 1);
  const isNamed = command.ownArgs.some((word) => word.split(/[/=]/).includes(name));
  return Boolean(inside?.commands.length) || isNamed || (step.inProject && !step.folder);
}

const findWishes = oncePerRule((clauses) =>
  clauses.filter(({ stance }) => stance === "require" || stance === "permit"),
);

/** The checks that would forbid what a clause wants, wherever it wants it. */
function compileOpposites(wish: Clause): CompiledCheck[] {
  const scopes = wish.phrases.length > 0 ? [wish.phrases.slice(0, 1), []] : [[]];
  const checks = scopes.flatMap((phrases) => parseClause({ ...wish, phrases, stance: "forbid" }, []));
  return checks.flatMap((check) => compileCheck(check) ?? []);
}
