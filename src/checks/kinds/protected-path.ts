// "never edit files in dist/", "never touch the lockfile", "never commit .env"

import { type Clause, splitList } from "../../rules/reader/clauses.ts";
import { isTerm, type Token } from "../../rules/reader/tokens.ts";
import { keySet, toKey } from "../../rules/reader/words.ts";
import type { Check } from "../check.ts";
import { cueOf, SWEEP_CUE } from "../cues.ts";
import { type PathPattern, patternsIn } from "../path-pattern.ts";
import type { Access } from "../touches.ts";
import { beforeLinks, dropGitPrefix, standsAlone } from "../wording.ts";

const VERBS: Record<Access, Set<string>> = {
  edit: keySet("edit update"),
  delete: keySet("delete"),
  stage: keySet("commit stage"),
  read: keySet("read open print"),
};
/** What people say when they ask for it. */
const REQUESTS: Record<Access, Set<string>> = {
  edit: keySet("edit update fix patch add put set bump replace rename delete append insert correct tweak copy save"),
  delete: keySet("delete rm clean clear wipe move"),
  stage: keySet("commit stage add"),
  read: keySet("read open print show look check cat"),
};
const ANY_FILE = keySet("file generated");
const WAYS = Object.keys(VERBS) as Access[];

export function protectedPaths(clause: Clause): Check[] {
  if (clause.stance !== "forbid") return [];
  const terms = clause.core.filter(isTerm);
  // The verbs come first, or last in "dist/ must never be edited" and in Japanese.
  const isVerb = (word: Token): boolean => word.quotation === undefined && waysOf(word).length > 0;
  const firstNoun = terms.findIndex((word) => !isVerb(word));
  const verbs =
    firstNoun === 0 ? terms.slice(-1).filter(isVerb) : terms.slice(0, firstNoun < 0 ? undefined : firstNoun);
  const accesses = verbs.flatMap(waysOf);
  return splitList(verbs.length > 0 ? objectOf(clause, verbs) : []).flatMap((words) => {
    const patterns = patternsIn(words);
    const isLockfile = words.some(({ key }) => key === toKey("lockfile"));
    // "Never delete the data folder" lets a file in it go; "never delete files in data/" does not.
    const isWhole =
      accesses.join() === "delete" &&
      clause.phrases.length === 0 &&
      !words.some(({ text }) => /^(files|under)$|\*/i.test(text));
    return patterns.length > 0 ? pathCheck(isWhole ? patterns.map(onlyItself) : patterns, accesses, isLockfile) : [];
  });
}

function onlyItself(pattern: PathPattern): PathPattern {
  return { ...pattern, covers: (file) => pattern.covers(file) && [pattern.cue, "*"].includes(cueOf(file.absolute)) };
}

function waysOf({ key, text }: Token): Access[] {
  // To edit a file is not to delete it: `rm -rf dist` comes before many a build.
  if (/touch|mess/i.test(text)) return ["edit", "delete"];
  return WAYS.filter((access) => VERBS[access].has(key));
}

/** The words that name the files; none when the clause has any other scope. */
function objectOf({ core, phrases }: Clause, verbs: Token[]): Token[] {
  const object = core.filter((word) => !verbs.includes(word));
  const [place, ...others] = phrases.filter(({ link, words }) => link !== "directly" && !isRepository(words));
  if (!place) return object;
  const isAnyFile = object.every((word) => !isTerm(word) || ANY_FILE.has(word.key));
  return isAnyFile && place.link === "in" && others.length === 0 ? place.words : [];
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

function pathCheck(patterns: PathPattern[], accesses: Access[], isLockfile: boolean): Check {
  const alias = isLockfile ? [toKey("lockfile")] : [];
  const barsStaging = accesses.includes("stage");
  const isPathNamed = ({ text, key }: Token): boolean =>
    alias.includes(key) || patterns.some((pattern) => pattern.mayCover(text));
  return {
    cues: [...patterns.map(({ cue }) => cue), ...alias, ...(barsStaging ? [SWEEP_CUE] : [])],
    judge({ files: named, swept }) {
      const files = barsStaging && swept ? [...named, ...swept()] : named;
      const breaks = files.some(
        (file) => accesses.includes(file.access) && patterns.some((pattern) => pattern.covers(file)),
      );
      return breaks ? "breaks" : undefined;
    },
    isAskedBy(order) {
      const words = dropGitPrefix(order);
      // "dist/ may be edited"
      const verb = words.find(({ text }) => text.startsWith("be ")) ?? words[0];
      const asked = accesses.filter((access) => REQUESTS[access].has(verb?.key ?? ""));
      const isNamed = (word: Token, index: number): boolean =>
        isPathNamed(word) && (standsAlone(words, index) || words[index + 1] === verb);
      return asked.some((access) =>
        words.some((word, index) => isNamed(word, index) && isActedOn(words, index, access)),
      );
    },
  };
}

/** "Add .env to .gitignore" does nothing to .env, and "add a key to .env" edits it without staging it. */
function isActedOn(words: Token[], index: number, access: Access): boolean {
  const object = beforeLinks(words);
  if (index >= object.length) return access !== "stage" || words[0]?.key === "commit";
  const isMoved = /^(move|rename)$/i.test(words[0]?.text ?? "");
  return isMoved || !words.slice(object.length).some(({ text }) => /\.[a-z]|ignore$|^(readme|docs)$/i.test(text));
}
