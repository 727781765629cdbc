// "never push directly to main", "don't commit on master", "never force push to release/*"

import { BRANCH_OPERATIONS, type Check, type CheckOfKind } from "../../domain/check.ts";
import { type Command, listWords } from "../../lib/shell/command.ts";
import { type Clause, splitList } from "../../rules/reader/clauses.ts";
import { isLink, isTerm, type Token } from "../../rules/reader/tokens.ts";
import { keySet, toKey } from "../../rules/reader/words.ts";
import { EVERY_BRANCH_CUE, toCue } from "../cues.ts";
import { consentIf, type Matcher } from "../matcher.ts";
import { matchesGlob } from "../path-pattern.ts";
import type { Step } from "../steps.ts";
import { dropGitPrefix, type RequestedAction, standsAlone } from "../wording.ts";

type Operation = CheckOfKind<"branch">["operation"];

/** "never push changes to main", "never git push to origin main" */
const EMPTY_WORDS = keySet("git change code commit origin branch");
const USUAL_BRANCH = /^(main|master|trunk|develop|development|dev|staging|production|prod|release|stable|gh-pages)$/i;
/** "never push to a shared branch" describes branches without naming one. */
const KINDS_OF_BRANCH = keySet("shared protected remote public other default feature same current wrong this that");

export function parseBranch({ stance, core, phrases }: Clause): Check[] {
  const [target, ...others] = phrases.filter(({ link }) => link !== "directly");
  if (stance !== "forbid" || !target || others.length > 0 || !["to", "in"].includes(target.link)) return [];
  const saysBranch = target.words.some(({ key }) => key === "branch");
  const branches = splitList(target.words).map((words) => readBranchName(words, saysBranch));
  if (branches.includes(undefined)) return [];
  const said = splitList(core).map(readOperation);
  // In "never commit or push secrets to main", the object is the first verb's too.
  const operations = said.at(-1) ? said.flatMap((operation) => operation ?? []) : [];
  return operations.flatMap((operation) =>
    branches.map((branch) => ({ kind: "branch", operation, branch: branch ?? "" })),
  );
}

function readOperation(words: Token[]): Operation | undefined {
  const keys = words.filter(isTerm).map(({ key }) => key);
  const [verb, ...rest] = keys[0] === "git" ? keys.slice(1) : keys;
  const operation = verb === "work" ? "commit" : BRANCH_OPERATIONS.find((name) => toKey(name) === verb);
  return rest.every((key) => EMPTY_WORDS.has(key)) ? operation : undefined;
}

function readBranchName(words: Token[], saysBranch: boolean): string | undefined {
  const [name, ...rest] = words.filter((word) => isTerm(word) && !EMPTY_WORDS.has(word.key));
  if (!name || rest.length > 0) return undefined;
  const branch = name.text.replace(/^origin\//, "");
  if (USUAL_BRANCH.test(branch)) return branch.toLowerCase();
  const isMarked = name.quotation !== undefined || /\/./.test(branch) || (saysBranch && !KINDS_OF_BRANCH.has(name.key));
  return isMarked ? branch : undefined;
}

export function compileBranch({ operation, branch }: CheckOfKind<"branch">): Matcher {
  const subcommand = operation === "force-push" ? "push" : operation;
  // Work on any other branch counts as following a rule about main, but says nothing of one about `legacy-api`.
  const isGeneral = USUAL_BRANCH.test(branch) || branch.includes("*");
  return {
    description: `a ${operation} to ${branch}`,
    cues: isGeneral ? [toKey(subcommand), toKey(operation)] : [toCue(branch), EVERY_BRANCH_CUE],
    local: true,
    judge(step) {
      const command = step.commands.at(-1);
      if (command?.program !== "git" || listWords(command)[0] !== subcommand) return undefined;
      const targets = subcommand === "push" ? listPushedBranches(command, step) : listChangedBranches(command, step);
      if (targets.length === 0) return undefined;
      const hits = targets.some((target) => target === EVERY_BRANCH || matchesGlob(target, branch));
      if (!hits && !isGeneral) return undefined;
      return hits && (operation !== "force-push" || command.flags.has("--force")) ? "breaks" : "follows";
    },
    findConsent(order) {
      const words = dropGitPrefix(order);
      const asked = findAskedOperation(words);
      // Asking for a push to main asks for the commit that goes there too.
      const covers = asked === operation || asked === "force-push" || (asked === "push" && operation !== "force-push");
      return consentIf(covers && listDestinations(words, asked).some((name) => matchesGlob(name, branch)));
    },
  };
}

function findAskedOperation(words: Token[]): Operation | undefined {
  const operation =
    words[0]?.key === "work" ? "commit" : BRANCH_OPERATIONS.find((name) => toKey(name) === words[0]?.key);
  return operation === "push" && words.some(({ text }) => /^(-f|--force)$/.test(text)) ? "force-push" : operation;
}

/** "to the main branch", "origin HEAD:main"; but neither "merge main into mine" nor "to the main screen". */
function listDestinations(words: Token[], operation: Operation | undefined): string[] {
  const isPush = operation === "push" || operation === "force-push";
  const link = words.findIndex(({ role }) => isLink(role));
  const isDirected =
    link > 0 && /^(to|in)$/.test(words[link]?.role ?? "") && !/^(against|for)$/.test(words[link]?.text ?? "");
  // In "push the branch rebased onto main", the link belongs to the participle.
  const isOwnLink = isDirected && !/[a-z]{3}ed$/.test(words[link - 1]?.text ?? "");
  const target = words.findIndex((word, index) => index > link && isTerm(word) && !EMPTY_WORDS.has(word.key));
  return words.flatMap(({ text }, index) => {
    const isDestination = link < 0 || index < link ? isPush : isOwnLink && index === target;
    const name = text.replace(/^origin\/|^.*:/, "");
    return isDestination && standsAlone(words, index) ? [name, name.toLowerCase()] : [];
  });
}

const EVERY_BRANCH = "every branch";
export const TOPIC_BRANCH = "a topic branch";
const CURRENT_BRANCH = "the current branch";

/** The branches that an order to push covers: those it names, or else the current one and any that is not shared. */
export function findPushConsent(order: RequestedAction): string[] {
  const words = dropGitPrefix(order);
  // "The fix-login branch" is a name, where "the new branch" is not.
  const isCalledBranch = (name: string): boolean => /\w[-_]\w/.test(name) && words.some(({ key }) => key === "branch");
  const named = listDestinations(words, "push").filter(
    (name) => USUAL_BRANCH.test(name) || /\w\/\w/.test(name) || isCalledBranch(name),
  );
  const afterRemote = words
    .filter((word, index) => isTerm(word) && words[index - 1]?.text === "origin")
    .map(({ text }) => text);
  const names = [...named, ...afterRemote.filter((text) => !/^(?:HEAD|-.*)$/.test(text))].map((name) =>
    name.replace(/^.*:|^\+/, ""),
  );
  if (names.length > 0) return [...names, ...(order.listed ?? [])];
  return words.some(({ text }) => /^(?:feature|topic)$/i.test(text)) ? [TOPIC_BRANCH] : [TOPIC_BRANCH, CURRENT_BRANCH];
}

export function listPushNeeds(step: Step): string[][] {
  const command = step.commands.at(-1);
  return (command ? listPushedBranches(command, step) : []).map((branch) => [
    branch,
    ...(USUAL_BRANCH.test(branch) || branch === EVERY_BRANCH ? [] : [TOPIC_BRANCH]),
    ...(branch === step.branch() ? [CURRENT_BRANCH] : []),
  ]);
}

function listPushedBranches(command: Command, step: Step): string[] {
  const refspecs = listWords(command).slice(2);
  if (command.flags.has("--all") || command.flags.has("--mirror")) return [EVERY_BRANCH];
  if (refspecs.length === 0 && command.flags.has("--tags")) return [];
  if (refspecs.length === 0) return [step.pushTarget() ?? []].flat();
  return refspecs.flatMap((refspec) => {
    const target = refspec.slice(refspec.indexOf(":") + 1).replace(/^\+?(refs\/heads\/)?/, "");
    if (target.includes("$")) return [];
    return target === "HEAD" || target === "@" ? (step.branch() ?? []) : target;
  });
}

function listChangedBranches(command: Command, step: Step): string[] {
  const branch = step.branch();
  const [subcommand, source] = listWords(command);
  // Catching up with the branch's own upstream puts nothing new on it.
  const catchesUp = subcommand === "merge" && (source === undefined || source.endsWith(`/${branch}`));
  return branch && !catchesUp ? [branch] : [];
}
