// "never edit files in dist/", "never touch the lockfile", "never commit .env", "never edit old migrations"

import { existsSync } from "node:fs";
import { ACCESSES, type Access, type Check, type CheckOfKind } from "../../domain/check.ts";
import { isCommitted } from "../../lib/repository.ts";
import { type Clause, splitList } from "../../rules/reader/clauses.ts";
import { isTerm, type Token } from "../../rules/reader/tokens.ts";
import { keySet, toKey } from "../../rules/reader/words.ts";
import { SWEEP_CUE, toCue } from "../cues.ts";
import { nameWrite } from "../history.ts";
import { ANY_ACTION, type Matcher } from "../matcher.ts";
import { compilePathPattern, LOCKFILES, listPathNames, readPaths, tidyPath } from "../path-pattern.ts";
import type { Step, TouchedFile } from "../steps.ts";
import { beforeLinks, dropGitPrefix, standsAlone } from "../wording.ts";

const VERBS: Record<Access, Set<string>> = {
  edit: keySet("edit update"),
  delete: keySet("delete"),
  stage: keySet("commit stage"),
  read: keySet("read open print cat"),
};
/** What people say when they ask for it. */
const REQUESTS: Record<Access, Set<string>> = {
  edit: keySet("edit update fix patch add put set bump replace rename delete append insert correct tweak copy save"),
  delete: keySet("delete rm clean clear wipe move"),
  stage: keySet("commit stage add"),
  read: keySet("read open print show look check cat"),
};
/** What a tool keeps in its hidden folder. */
const AUTOMATION = keySet("action workflow job pipeline ci");
const SETTINGS = keySet("config configuration setting template hook");
const ANY_FILE = keySet("file generated");
const EXISTING = keySet("existing old older previous past committed merged");
/** These sit among migrations and the like, and change whenever one is added. */
const INDEX_FILE = /\/(?:index|mod|__init__|readme|_journal)\.\w+$/i;

export function parsePath(clause: Clause): Check[] {
  if (clause.stance !== "forbid") return [];
  const terms = clause.core.filter(isTerm);
  // The verbs come first, or last in "dist/ must never be edited" and in Japanese.
  const isVerb = (word: Token): boolean => word.quotation === undefined && listAccesses(word).length > 0;
  const firstNoun = terms.findIndex((word) => !isVerb(word));
  const verbs =
    firstNoun === 0 ? terms.slice(-1).filter(isVerb) : terms.slice(0, firstNoun < 0 ? undefined : firstNoun);
  const accesses = verbs.flatMap(listAccesses);
  return splitList(verbs.length > 0 ? findObject(clause, verbs) : []).flatMap((words): Check[] => {
    const named = words.filter(({ key, quotation }) => quotation !== undefined || !EXISTING.has(key));
    const paths = readPaths(named);
    // A rule against editing migrations cannot mean that none may be written.
    const existing = named.length < words.length || paths.includes("**/migrations");
    // "Never delete the data folder" lets a file in it go; "never delete files in data/" does not.
    const whole =
      accesses.join() === "delete" &&
      !existing &&
      clause.phrases.length === 0 &&
      !words.some(({ text }) => /^(files|under)$|\*/i.test(text));
    return paths.length > 0 ? [{ kind: "path", access: accesses, paths, existing, whole }] : [];
  });
}

function listAccesses({ key, text }: Token): Access[] {
  // To edit a file is not to delete it: `rm -rf dist` comes before many a build.
  if (/touch|mess/i.test(text)) return ["edit", "delete"];
  return ACCESSES.filter((access) => VERBS[access].has(key));
}

/** The words that name the files; none when the clause has any other scope. */
function findObject({ core, phrases }: Clause, verbs: Token[]): Token[] {
  const object = core.filter((word) => !verbs.includes(word));
  const [place, ...others] = phrases.filter(({ link, words }) => link !== "directly" && !isRepository(words));
  if (!place) return object;
  const ages = object.filter(({ key }) => EXISTING.has(key));
  const isAnyFile = object.every((word) => !isTerm(word) || ANY_FILE.has(word.key) || ages.includes(word));
  return isAnyFile && place.link === "in" && others.length === 0 ? [...ages, ...place.words] : [];
}

/** "never commit .env to git" */
function isRepository(words: Token[]): boolean {
  return /^(git|github|repo|repository|(version|source) control)$/i.test(
    words
      .filter(isTerm)
      .map(({ text }) => text)
      .join(" "),
  );
}

export function compilePath({ access: accesses, paths, existing, whole }: CheckOfKind<"path">): Matcher {
  const patterns = paths.map(compilePathPattern);
  const isLockfile = LOCKFILES.every((name) => paths.includes(name));
  const aliases = isLockfile ? [toKey("lockfile")] : paths.includes("**/migrations") ? ["migration"] : [];
  // A hidden folder is named after the tool that it configures.
  const tools = paths.flatMap((path) => /^\.(\w+)\//.exec(path)?.[1] ?? []).map(toCue);
  const barsStaging = accesses.includes("stage");
  const covers = (file: TouchedFile): boolean =>
    patterns.some(({ covers, cue }) => covers(file) && (!whole || [cue, "*"].includes(toCue(file.absolute))));
  const listBreaches = (step: Step): TouchedFile[] =>
    [...step.files, ...((barsStaging && step.swept?.()) || [])].filter(
      (file) => accesses.includes(file.access) && covers(file) && (!existing || isOld(file, step)),
    );
  const verbs = accesses.map((access) => `${access.replace(/e$/, "")}ing`).join(" or ");
  return {
    description: `${verbs} ${existing ? "existing files in " : ""}${isLockfile ? "a lockfile" : paths.join(", ")}`,
    cues: [...patterns.map(({ cue }) => cue), ...aliases, ...tools, ...(barsStaging ? [SWEEP_CUE] : [])],
    judge: (step) => (listBreaches(step).length > 0 ? "breaks" : undefined),
    findConsent(order) {
      const words = dropGitPrefix(order);
      // "dist/ may be edited"
      const verb = words.find(({ text }) => text.startsWith("be ")) ?? words[0];
      // "Add a migration" asks for a new one.
      const asked =
        existing && verb?.key === "add" ? [] : accesses.filter((access) => REQUESTS[access].has(verb?.key ?? ""));
      return words.flatMap(({ text, key }, index) => {
        // "Add a GitHub Action" asks for an edit in .github/, and "add a GitHub link" does not.
        if (asked.length > 0 && tools.includes(toCue(text)) && index < beforeLinks(words).length) {
          const things = beforeLinks(words).slice(index + 1);
          if (things.some((thing) => AUTOMATION.has(thing.key))) return ["workflows", "actions", "config.yml"];
          if (things.some((thing) => SETTINGS.has(thing.key))) return [ANY_ACTION];
        }
        const isObject = standsAlone(words, index) || words[index + 1] === verb;
        if (!isObject || !asked.some((access) => isActedOn(words, index, access))) return [];
        if (aliases.includes(key) && !text.includes("/")) return [ANY_ACTION];
        if (!patterns.some((pattern) => pattern.mayCover(text))) return [];
        return text.includes("*") ? [ANY_ACTION] : [text, ...(order.listed ?? [])].map(tidyPath);
      });
    },
    listNeeds: (step) =>
      listBreaches(step).map(({ absolute, within }) => [
        absolute,
        ...listPathNames(within?.segments.join("/") ?? absolute),
      ]),
  };
}

/** A file is old once it is committed. Where there is no commit yet, it is old unless this session wrote it. */
function isOld({ absolute }: TouchedFile, step: Step): boolean {
  if (INDEX_FILE.test(absolute) || !existsSync(absolute)) return false;
  return isCommitted(absolute) ?? !step.hasHappened(nameWrite(absolute));
}

/** "Add .env to .gitignore" does nothing to .env, and "add a key to .env" edits it without staging it. */
function isActedOn(words: Token[], index: number, access: Access): boolean {
  const object = beforeLinks(words);
  if (index >= object.length) return access !== "stage" || words[0]?.key === "commit";
  const isMoved = /^(move|rename)$/i.test(words[0]?.text ?? "");
  return isMoved || !words.slice(object.length).some(({ text }) => /\.[a-z]|ignore$|^(readme|docs)$/i.test(text));
}
