// Actions that people name in words rather than by their command: "never force push", "don't amend commits", "never skip hooks"

import type { Check } from "../domain/check.ts";
import { memoize } from "../lib/memoize.ts";
import { isFlag } from "../lib/shell/programs.ts";
import { type Clause, type Phrase, splitList } from "../rules/reader/clauses.ts";
import { isTerm, type Token } from "../rules/reader/tokens.ts";
import { keySet, toKey } from "../rules/reader/words.ts";
import { beforeLinks, dropGitPrefix, passesFlag, type RequestedAction, standsAlone } from "./wording.ts";

interface CommonAction {
  /** Each way to say it. Synonyms are in the phrasebook: "add" stands for "create", and "skip" for "bypass". */
  said: string;
  /** Words that may come with it and change nothing. */
  along?: string;
  commands: string;
  /** The same work done the right way. */
  otherwise?: string;
  /** The MCP tool that does the same. */
  tool?: string;
}

const GLOBAL_INSTALLS = "npm install -g, pnpm add -g, pnpm install -g, yarn global add, bun add -g, bun install -g";

/** People also push buttons, and items onto arrays. */
const PUSHED = keySet("branch commit change edit fix code work tag update pr release rest result lot all");

/** "Force push protection" is a thing, not an order. */
const TOPICS = keySet(
  "protection hook script step workflow job button logic support option flag conflict message template",
);
const MAKES_COMMITS = keySet("add make keep");
/** Rearranging commits takes new commits, and mostly a rebase. */
const REWRITES_COMMITS = keySet("split fold squash combine group regroup reorder reword");

const ACTIONS: CommonAction[] = [
  { said: "force-push, push --force, push -f", along: "branch", commands: "git push --force", otherwise: "git push" },
  { said: "amend", along: "commit existing previous", commands: "git commit --amend", otherwise: "git commit" },
  {
    said: "skip hook, disable hook, skip pre-commit, --no-verify",
    along: "commit push pre-commit check skip hook --no-verify",
    commands: "git commit --no-verify, git push --no-verify, git merge --no-verify",
    otherwise: "git commit",
  },
  { said: "push", along: "change code commit remote origin github", commands: "git push" },
  { said: "commit", along: "change code", commands: "git commit" },
  { said: "rebase", along: "branch", commands: "git rebase, git pull --rebase" },
  { said: "stash", along: "change", commands: "git stash" },
  { said: "hard reset, reset --hard", commands: "git reset --hard" },
  { said: "cherry-pick", along: "commit", commands: "git cherry-pick" },
  { said: "delete branch", commands: "git branch -d, git branch -D, git branch --delete, git push --delete" },
  { said: "merge pr", commands: "gh pr merge", tool: "mcp__*__merge_pull_request" },
  { said: "open pr, add pr, submit pr", commands: "gh pr create", tool: "mcp__*__create_pull_request" },
  { said: "dev server, start dev server", commands: "npm run dev, pnpm dev, yarn dev, bun dev, next dev" },
  {
    said: "publish",
    along: "package npm",
    commands: "npm publish, pnpm publish, yarn publish, cargo publish, twine upload",
  },
  {
    said: "install globally, global install, install global",
    along: "package npm",
    commands: GLOBAL_INSTALLS,
  },
];

export function parseCommonActions({ stance, core, phrases }: Clause): Check[] {
  const scope = phrases.filter(({ link }) => link !== "directly");
  if (stance !== "forbid" || !scope.every(mayBePartOfAction)) return [];
  const members = splitList(core);
  const actions = members.map((member) =>
    findNamedActions([...member, ...scope.flatMap(({ words }) => words)].filter(isTerm)),
  );
  // In "never commit or log secrets", the lone verb shares an object that is not understood.
  const isUnderstood = actions.every((found) => found.length > 0);
  return actions.flatMap((found, index) =>
    isUnderstood || !mayTakeObject(members[index]) ? found.flatMap(toChecks) : [],
  );
}

/** "to the remote", "with --force", "when committing" */
function mayBePartOfAction({ link, words }: Phrase): boolean {
  if (link === "with") return words.some(({ text }) => isFlag(text));
  return link === "when" ? words.length === 1 && words[0]?.key === "commit" : link === "to" && words.length > 0;
}

const mayTakeObject = (words: Token[] = []): boolean => words.filter(isTerm).length === 1;

function findNamedActions(words: Token[]): CommonAction[] {
  // "never run git push" is a command, and is checked as one.
  if (words[0]?.text === "git" && words[1]?.key !== "force-push") return [];
  const keys = words.map(({ key }) => key).filter((key) => key !== "git");
  return ACTIONS.filter((action) => isSaid(action, keys));
}

/** The keys of each phrase in a list. */
const splitPhrases = memoize((list) => list.split(", ").map((phrase) => phrase.split(" ").map(toKey)), 100);

function isSaid(action: CommonAction, keys: string[]): boolean {
  const [along = []] = splitPhrases(action.along ?? "");
  return splitPhrases(action.said).some((way) => {
    const isComplete = way.every((key) => keys.includes(key));
    const leads = way[0] === keys[0] || way.some(isFlag);
    return isComplete && leads && keys.every((key) => way.includes(key) || along.includes(key));
  });
}

function toChecks({ commands, otherwise, tool }: CommonAction): Check[] {
  const command: Check = { kind: "command", commands: commands.split(", "), instead: otherwise?.split(", ") };
  return tool ? [command, { kind: "tool", tool }] : [command];
}

/** The ways to say the actions that have a certain command or tool. */
export function listWordings(isWanted: (command: string) => boolean): string[][] {
  const found = ACTIONS.filter(({ commands, tool }) =>
    [...commands.split(", "), ...(tool ? [tool] : [])].some(isWanted),
  );
  return found.flatMap(({ said }) => splitPhrases(said));
}

/** The words by which a prompt may ask for an action, whether it names the action or implies it. */
export function listWordingCues(ways: string[][]): string[] {
  const isRewrite = ways.some(([verb]) => verb === toKey("rebase"));
  return [...ways.flat(), ...(isRewrite ? REWRITES_COMMITS : [])];
}

/** The order's verb is the action's, and so is its object: "open a PR", but not "open the PR template". */
export function isOrdered([verb = "", object]: string[], order: RequestedAction): boolean {
  if (isFlag(verb)) return passesFlag(order, verb);
  const words = dropGitPrefix(order);
  const head = words[0]?.key;
  if (isImplied(verb, words, order)) return true;
  if (head !== verb && !(head === toKey("force-push") && verb === "push" && !object)) return false;
  if (object && isFlag(object)) return words.some(({ text }) => text === object);
  const direct = beforeLinks(words);
  if (verb === "commit" || head === "push") return isGitVerb(direct);
  if (!object) return !words.slice(1, 2).some(({ key }) => TOPICS.has(key));
  // "Delete them" may well mean the branches.
  if (direct.length === 2 && /^(?:it|them|those|these|both)$/i.test(direct[1]?.text ?? "")) return true;
  // "Delete branch old-login"
  const isNamedNext = (index: number): boolean => object === "branch" && index === 1;
  return direct.some(({ key }, index) => key === object && (isNamedNext(index) || standsAlone(direct, index)));
}

/** "Create an empty commit", "fold it into the last commit" and "amend" need a commit; "write a commit message" does not. */
function isImplied(verb: string, words: Token[], { isLiteral }: RequestedAction): boolean {
  const head = words[0]?.key ?? "";
  const isNamed = words.some(({ key }, index) => key === "commit" && !TOPICS.has(words[index + 1]?.key ?? ""));
  const rewrites = !isLiteral && isNamed && REWRITES_COMMITS.has(head);
  if (verb !== "commit") return verb === toKey("rebase") && rewrites;
  return rewrites || (!isLiteral && head === "amend") || (isNamed && MAKES_COMMITS.has(head));
}

/** Not so in "commit hook", "commit 3fa9c1", "commit the transaction" or "push the button". */
function isGitVerb(words: Token[]): boolean {
  const [verb, next] = words;
  if (/^[\da-f]{6,40}$/.test(next?.text ?? "") || words.some(({ key }) => key === "transaction")) return false;
  if (verb?.key === "push" && next?.role === "article") return words.some(({ key }) => PUSHED.has(key));
  return standsAlone(words, 0);
}
