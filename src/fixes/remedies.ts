// Each cause admits its own remedies: another folder cures a wrong path, but only dodges a failing test.
import { isFilter } from "../lib/shell/status.ts";
import { changed } from "./difference.ts";
import { typedArguments } from "./quote.ts";
import {
  asksLess,
  bare,
  changesOptions,
  correctsArgument,
  keepsOperands,
  launchedDifferently,
  type Retry,
  replacesBlamed,
  scriptMoved,
} from "./retry.ts";
import { isProbe, roleOf } from "./roles.ts";
import { judgesCode } from "./same-goal.ts";
import type { Step } from "./steps.ts";
import { isRespelled, sharesSubject } from "./subjects.ts";

const CONFIGURING_OPTION = /^--?(?:(?:build-)?tags|(?:all-)?features|config|project|runInBand|experimental)/;
const WRONG_FOLDER_ERRORS = ["no project here", "no such directory", "not a git repository"];
const LOCATING_OPTION =
  /^-(?:[Cfp]|-prefix|-cwd|-dir|-directory|-filter|-workspace|-project|-config|-manifest-path)(?:=|$)/;

/** Whether the way in which the command was changed explains why it worked. */
export function changeCures(retry: Retry): boolean {
  if (retry.difference.shell && ["program", "syntax", "path"].includes(retry.error.cause)) return true;
  switch (retry.error.cause) {
    case "program":
      return retry.kinship !== "same" || launchedDifferently(retry) || replacesBlamed(retry);
    case "syntax":
      return curesSyntax(retry);
    case "usage":
      return curesUsage(retry);
    case "path":
      return curesPath(retry);
    case "dependency":
      return curesDependency(retry);
    case "state":
      return curesState(retry);
    case "code":
    case "unknown":
      return curesUnexplained(retry);
    default:
      return false;
  }
}

function curesSyntax(retry: Retry): boolean {
  const { error, failed, worked, difference } = retry;
  // Other code in the same quotes is a rewritten script, and teaches nothing about quoting.
  if (failed.inline) return retry.kinship !== "same" || codeQuoting(failed) !== codeQuoting(worked);
  if (retry.kinship === "substitute") return error.name !== "no matches found" || !isProbe(failed);
  if (error.name === "no matches found" && difference.cd && roleOf(failed) !== "search") return true;
  // A glob that matches nothing is an answer, unless it was never meant for the shell.
  if (error.name === "no matches found" && failed.blamed && /^[^-].*\*|^\*/.test(failed.blamed)) {
    const meant = bare(failed.blamed);
    if (!failed.goal.startsWith("git ")) return worked.invocation.words.some((word) => bare(word).endsWith(meant));
  }
  const resembles = sharesSubject(failed, worked) || keepsOperands(retry) || isFilter(failed.invocation);
  if (roleOf(failed) === "search" && !resembles) return false;
  return difference.spelling || difference.cd;
}

function codeQuoting(step: Step): string {
  if (step.invocation.stdin !== undefined) return /<<-?\s*["']/.test(step.source) ? "quoted heredoc" : "heredoc";
  return typedArguments(step).find((arg) => /^["']/.test(arg))?.[0] ?? "";
}

function curesUsage(retry: Retry): boolean {
  const { failed, worked, kinship, difference, error } = retry;
  if (kinship !== "same" || launchedDifferently(retry)) return true;
  if (error.name === "missing script" && difference.cd) return true;
  if (error.name === "unknown revision") {
    return difference.cd || curesPath(retry) || (difference.spelling && keepsOperands(retry));
  }
  const { blamed } = failed;
  if (error.name === "unknown option" && blamed?.startsWith("-") && worked.args.includes(blamed))
    return worked.args.includes("--") && !failed.args.includes("--");
  if (failed.inline) return changed(difference.options);
  // The same words in another order, or in other quotes, count too.
  return changed(difference.options) || changed(difference.operands) || (difference.spelling && !retry.edited);
}

function curesPath(retry: Retry): boolean {
  const { failed, difference, edited } = retry;
  const { operands, options, cd } = difference;
  if (options.added.some((option) => LOCATING_OPTION.test(option))) return true;
  if ((cd || difference.folder) && WRONG_FOLDER_ERRORS.includes(retry.error.name)) return true;
  if (retry.kinship === "substitute") return !edited;
  if (cd || launchedDifferently(retry))
    return failed.inline || keepsOperands(retry) || sharesSubject(failed, retry.worked);
  if (failed.inline) return false;
  if (operands.removed.some((path) => operands.added.some((other) => isRelocated(path, other)))) return true;
  if (edited) return false;
  if (scriptMoved(retry)) return true;
  const corrected = operands.removed.some((path) => operands.added.some((other) => isRespelled(path, other)));
  const dropped = failed.blamed !== undefined && operands.removed.includes(failed.blamed);
  // `git add -A` does the work of the path that it replaces.
  const byOption = !isProbe(failed) && operands.added.length === 0 && changesOptions(retry);
  return corrected || (dropped && (sharesSubject(failed, retry.worked) || byOption));
}

function isRelocated(path: string, other: string): boolean {
  const [one, two] = [`/${path.replace(/^\.\//, "")}`, `/${other.replace(/^\.\//, "")}`];
  return one !== two && (one.endsWith(two) || two.endsWith(one));
}

function curesDependency(retry: Retry): boolean {
  const { failed, difference, edited } = retry;
  if (failed.inline) return launchedDifferently(retry);
  if (retry.kinship === "substitute") return !edited;
  // Naming another version is how a conflict between packages is settled.
  if (roleOf(failed) === "install" && difference.operands.added.some((name) => /.(?:@|==)\S/.test(name)))
    return !edited && sharesSubject(failed, retry.worked);
  if (!keepsOperands(retry)) return false;
  return launchedDifferently(retry) || (!edited && (difference.cd || scriptMoved(retry) || changesOptions(retry)));
}

function curesState(retry: Retry): boolean {
  const { difference, error, edited } = retry;
  if (edited) return false;
  if (retry.failed.inline) return launchedDifferently(retry);
  if (error.name === "ignored path")
    return difference.operands.removed.length > 0 && sharesSubject(retry.failed, retry.worked);
  if (error.name === "no upstream branch") return difference.operands.added.length > 0;
  // Pushing somewhere else is no cure for a rejected push.
  if (error.name === "push rejected") return false;
  if (error.name === "already exists") return difference.options.removed.length === 0 && changesOptions(retry);
  return difference.launcher || changed(difference.variables) || changesOptions(retry) || correctsArgument(retry);
}

/** With no diagnosis to go by, only the very same work, seen to pass with no edit, shows that the change mattered. */
function curesUnexplained(retry: Retry): boolean {
  const { failed, worked, difference, kinship, error } = retry;
  if (retry.edited || !retry.certain) return false;
  // Inline code is not kept, so two runs of it cannot be told to be the same.
  if (failed.inline) return error.cause === "unknown" && (difference.launcher || changed(difference.variables));
  // A commit or push that fails for no known reason was stopped by a hook.
  if (/^git (?:commit|push)$/.test(failed.goal)) return false;
  if (kinship === "wrapped") return true;
  if (asksLess(retry)) return false;
  if (error.cause === "unknown" && !judgesCode(failed) && correctsArgument(retry)) return true;
  if (!keepsOperands(retry)) return false;
  if (kinship === "substitute") return difference.operands.added.length === difference.operands.removed.length;
  if (changed(difference.variables) || (difference.launcher && !difference.folder)) return true;
  if (difference.folder && (changed(difference.operands) || scriptMoved(retry))) return true;
  const configured = difference.options.added.some((option) => CONFIGURING_OPTION.test(option));
  if (error.cause === "code") return configured;
  const { folder, cd, options, operands } = difference;
  const moved = folder || (cd && worked.invocation.directory !== undefined);
  const located = moved || operands.removed.length > 0;
  if (judgesCode(failed)) return located || configured || options.added.some((option) => LOCATING_OPTION.test(option));
  // A report with other filters is another question.
  if (isProbe(failed)) return moved || (options.added.length > 0 && options.removed.length === 0);
  // An operand that is only added, as in `lint src/a.ts`, narrows the run.
  return located || changed(options);
}
