// The one-line lesson of a fix, and the identity by which the same lesson is known again.

import { clip, fingerprint } from "../lib/text.ts";
import type { Preparation } from "./calls-before-retry.ts";
import { findCommandToFileUnder } from "./cues.ts";
import { findRunFolder, isChanged, type Run } from "./difference.ts";
import { findDifferingPart, quoteCommand, quoteText } from "./quote.ts";
import type { Retry } from "./retry.ts";

/** Why a retry worked. */
export interface Explanation {
  /** `rewording` is a change elsewhere in the line than in the command itself. */
  by: "change" | "setup" | "rewording" | "edits" | "retry";
  preparations?: Preparation[];
  /** Nothing shows that doing the same would help again. */
  doubtful?: true;
}

const MAX_TEXT = 300;

export function describeFix(retry: Retry, explanation: Explanation): string {
  const [problem, cure] = writeClauses(retry, explanation);
  return clip(`${problem} (${retry.failure.error.name}); ${cure}.`.replaceAll("[OMITTED]", "…"), MAX_TEXT);
}

/** Leaves out what varies between two occasions, such as the branch pushed. Stored fixes hold this hash. */
export function identifyFix(retry: Retry, explanation: Explanation): string {
  const { failure, difference } = retry;
  const [error, worktree] = [failure.error.name, failure.worktree];
  const [{ goal, launcher }, worked] = [findCommandToFileUnder(failure.command), findCommandToFileUnder(retry.command)];
  if (explanation.by === "rewording") return fingerprint(describeFix(retry, explanation));
  if (explanation.by === "setup") return fingerprint(goal, error, ...quotePreparations(retry, explanation));
  if (explanation.by !== "change") return fingerprint(goal, explanation.by);
  if (difference.shell) return fingerprint(error, nameShell(retry));
  if (dropsCd(retry)) return fingerprint(error, failure.command.invocation.directory ?? "");
  if (difference.launcher) return fingerprint(launcher, error, worked.launcher);
  if (difference.folder || difference.cd) return fingerprint(goal, error, findRunFolder(retry, worktree));
  const { added, removed } = [difference.variables, difference.options].find(isChanged) ?? difference.operands;
  return fingerprint(goal, error, worked.goal, ...added, "instead of", ...removed);
}

function writeClauses(retry: Retry, explanation: Explanation): [problem: string, cure: string] {
  const { command: failed, worktree } = retry.failure;
  const problem = `${quoteCommand(failed, { counterpart: retry.command, worktree })} failed`;
  switch (explanation.by) {
    case "change":
      return describeChange(retry);
    case "setup":
      return [problem, `it worked after ${quotePreparations(retry, explanation).join(" and ")}`];
    case "rewording": {
      const quote = (line: string, other: string): string => quoteText(findDifferingPart(line, other), worktree);
      return [`${quote(failed.line, retry.command.line)} failed`, `${quote(retry.command.line, failed.line)} worked`];
    }
    case "edits":
      return [problem, "it passed after edits"];
    case "retry":
      return [problem, "it passed on a later try"];
  }
}

function describeChange(retry: Retry): [string, string] {
  const { failure, difference } = retry;
  const { worktree } = failure;
  const { launcher, folder, cd, spelling, variables, options, operands } = difference;
  const quote = ({ command }: Run, other: Run): string =>
    quoteCommand(command, { counterpart: other.command, withCd: cd, worktree });
  const [failed, worked] = [quote(failure, retry), quote(retry, failure)];
  const nameFolder = (name: string): string => ` in ${name === "." ? "the project root" : quoteText(name, worktree)}`;
  const place = (run: Run): string =>
    !folder || (cd && run.command.invocation.directory) ? "" : nameFolder(findRunFolder(run, worktree));
  if (difference.shell) return [`${failed} failed in ${nameShell(failure)}`, `${worked} worked in ${nameShell(retry)}`];
  // A relative `cd` fails only from where the shell stood. A later session starts elsewhere, where it may be right.
  if (failure.error.name === "no such directory") {
    const problem = `${failed} failed${nameFolder(failure.call.directory ?? ".")}`;
    return [problem, dropsCd(retry) ? "there, it worked without the `cd`" : `${worked} worked${place(retry)}`];
  }
  const problem = `${failed} failed${place(failure)}`;
  const onlyDrops = !(launcher || folder || cd || isChanged(variables) || isChanged(options) || operands.added.length);
  if (onlyDrops && operands.removed.some((operand) => operand.includes("/")))
    return [problem, `it worked without ${quoteText(operands.removed.join(" "), worktree)}`];
  return [problem, `${spelling || cd || isChanged(variables) ? worked : "it"} worked${place(retry)}`];
}

function quotePreparations({ failure: { worktree } }: Retry, { preparations = [] }: Explanation): string[] {
  return preparations.map(({ command }) => quoteCommand(command, { worktree }));
}

function nameShell({ call }: Run): string {
  return call.powershell ? "PowerShell" : "Bash";
}

/** Whether a `cd` failed and the command then worked where the shell stood. */
function dropsCd({ failure, call, command }: Retry): boolean {
  const stayed = failure.call.directory === call.directory && command.invocation.directory === undefined;
  return failure.error.name === "no such directory" && stayed;
}
