import { errorKind } from "../capture/error-kinds.ts";
import type { ErrorSignature } from "../domain/event.ts";
import { parseShell } from "../lib/shell/parse.ts";
import { fingerprint } from "../lib/text.ts";
import { isProbe, roleOf } from "./roles.ts";
import { type Step, stepsOf } from "./steps.ts";

export interface FailedStep extends Step {
  /** The word of the line that the error names. */
  blamed?: string;
}

const MAX_SUSPECTS = 4;

/** Errors that only certain steps can raise. */
const RAISED_BY = new Map([
  ["push rejected", /^git push/],
  ["no upstream branch", /^git pu|^gh pr/],
  ["divergent branches", /^git pull/],
  ["uncommitted changes", /^git (?:pull|rebase|merge|checkout|switch)/],
  ["branch in another worktree", /^git (?:checkout|switch|worktree)|^gh pr/],
  ["ignored path", /^git add/],
  ["pathspec did not match", /^git (?:add|rm|checkout|restore)/],
  ["git hook failed", /^git commit/],
  ["heredoc failed", /^git commit|^gh /],
  ["invalid expression", /^(?:jq|sed|awk|rg|python|node|gh .*)$/],
  ["ERESOLVE", /^install|^add/],
]);

/** Which steps of `a && b && c` may be the one that failed, the likeliest first. */
export function suspectsOf(command: string, signature: ErrorSignature): FailedStep[] {
  const blamed = blamedWord(command, signature);
  const { cause } = errorKind(signature.name);
  const raisers = RAISED_BY.get(signature.name);
  const clues: ((step: Step) => boolean)[] = [
    ({ goal }) => goal !== "source" && goal !== "export",
    ({ goal }) => raisers?.test(goal) === true,
    // A compiler or test names the files that it was given, which says nothing of the step.
    ({ invocation }) => cause !== "code" && blamed !== undefined && invocation.words.includes(blamed),
    ({ inline }) => inline && isMisquotedCode(signature.name),
    (step) => !isProbe(step) && roleOf(step) !== "clean",
    ({ upstream }) => upstream === undefined,
  ];
  let steps = stepsOf(command);
  for (const clue of clues) {
    if (steps.some(clue)) steps = steps.filter(clue);
  }
  // A named word stops the line where it first occurs. Otherwise only the last step's passing shows that all did.
  const named = steps.some(({ invocation }) => blamed !== undefined && invocation.words.includes(blamed));
  const commits = steps.filter(({ goal }) => goal === "git commit");
  const ordered = named && cause !== "code" ? steps.slice(0, 1) : new Set([...commits, ...steps.toReversed()]);
  return [...ordered].slice(0, MAX_SUSPECTS).map((step) => ({ ...step, blamed }));
}

/** In code given on the command line, these mostly mean that the shell mangled it. */
export function isMisquotedCode(errorName: string): boolean {
  return errorName === "SyntaxError" || errorName === "IndentationError";
}

function blamedWord(command: string, { blamed }: ErrorSignature): string | undefined {
  if (!blamed) return undefined;
  const words = parseShell(command).invocations.flatMap((invocation) => invocation.words);
  return words.find((word) => fingerprint(word) === blamed);
}
