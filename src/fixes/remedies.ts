// Whether the way in which a command was changed explains why it then worked. That depends on the cause of the error:
// another folder cures a wrong path, but only dodges a failing test.

import type { Command } from "../lib/shell/command.ts";
import { findSubject, isChanged, isRespelled, sharesSubject } from "./difference.ts";
import { listTypedArguments } from "./quote.ts";
import type { Retry } from "./retry.ts";
import { checksCode, findRole, isProbe } from "./roles.ts";

const CONFIGURING_OPTION = /^--?(?:(?:build-)?tags|(?:all-)?features|config|project|runInBand|experimental)/;
const LOCATING_OPTION =
  /^-(?:[Cfp]|-prefix|-cwd|-dir|-directory|-filter|-workspace|-project|-config|-manifest-path)(?:=|$)/;
const WRONG_FOLDER_ERRORS = ["no project here", "no such directory", "not a git repository"];
/** These do less, forgive more or give up, so passing with them proves nothing. */
const LENIENT_OPTIONS = [
  /^--?(?:run|short|grep|lf|list|co|abort|quit)(?:=|$)/,
  /^--(?:only|test|deselect|ignore|exclude|collect|dry-run)/,
  /^--(?:disable|no-(?:fail|error|strict|lint|check)|max-warn|pass|allow|exit-zero|update|fix|write)|skip/i,
];
/** These select some of the tests, though not to a subcommand such as `git revert`. */
const SELECTING_OPTION = /^-[kmtu]$|^--filter/;

/** `edited`: files were changed in between. `proven`: there is evidence that the retry passed. */
export function isCuredByChange(retry: Retry, edited: boolean, proven: boolean): boolean {
  const { error, command: failed } = retry.failure;
  if (retry.difference.shell && ["program", "syntax", "path"].includes(error.cause)) return true;
  switch (error.cause) {
    case "program":
      // The program may also have been missing where another was to run it: `docker exec app pip list`.
      return (
        retry.relation !== "same" ||
        isLaunchedDifferently(retry) ||
        (dropsBlamed(retry) && failed.args.at(-1) !== failed.blamed)
      );
    case "syntax":
      return curesSyntax(retry);
    case "usage":
      return curesUsage(retry, edited);
    case "path":
    case "dependency":
    case "state":
      return curesSurroundings(retry, edited);
    case "code":
    case "unknown":
      return !edited && proven && curesUnexplained(retry);
    default:
      return false;
  }
}

function curesSyntax(retry: Retry): boolean {
  const { command: worked, relation, difference } = retry;
  const { error, command: failed } = retry.failure;
  // Other code in the same quotes is a rewritten script, and teaches nothing about quoting.
  if (failed.inline) return relation !== "same" || findCodeQuoting(failed) !== findCodeQuoting(worked);
  const isEmptyGlob = error.name === "no matches found" && /^[^-].*\*|^\*/.test(failed.blamed ?? "*");
  if (relation === "substitute") return !(isEmptyGlob && isProbe(failed));
  if (difference.cd && findRole(failed) !== "search") return true;
  // A glob that matches nothing is an answer, unless it was never meant for the shell and is now quoted.
  if (isEmptyGlob && failed.blamed && failed.tool !== "git")
    return worked.ownArgs.some((word) => unquote(word).endsWith(unquote(failed.blamed ?? "")));
  const isOtherSearch = findRole(failed) === "search" && !failed.upstream && !isSameWork(retry);
  return !isOtherSearch && (difference.spelling || difference.cd);
}

function findCodeQuoting(command: Command): string {
  if (command.invocation.stdin !== undefined) return /<<-?\s*["']/.test(command.line) ? "quoted heredoc" : "heredoc";
  return listTypedArguments(command).find((arg) => /^["']/.test(arg))?.[0] ?? "";
}

function curesUsage(retry: Retry, edited: boolean): boolean {
  const { command: worked, relation, difference } = retry;
  const { error, command: failed } = retry.failure;
  if (relation !== "same" || isLaunchedDifferently(retry)) return true;
  // Git says this of a wrong path too. Another revision altogether is another question.
  if (error.name === "unknown revision")
    return curesSurroundings(retry, edited) || (difference.spelling && keepsOperands(retry));
  if (error.name === "unknown option" && failed.blamed?.startsWith("-") && worked.args.includes(failed.blamed))
    return worked.args.includes("--") && !failed.args.includes("--");
  if (failed.inline) return isChanged(difference.options);
  // The same words in another order, or in other quotes, count too.
  return (
    difference.cd || isChanged(difference.options) || isChanged(difference.operands) || (difference.spelling && !edited)
  );
}

/** The command was understood, but a path, a package or some state was not as it needed. */
function curesSurroundings(retry: Retry, edited: boolean): boolean {
  const { error, command: failed } = retry.failure;
  const { cd, folder, options, operands } = retry.difference;
  const isPath = error.cause === "path" || error.name === "unknown revision";
  // Pushing somewhere else is no cure for a rejected push.
  if (error.name === "push rejected" || (edited && error.cause === "state")) return false;
  if (isPath && options.added.some((option) => LOCATING_OPTION.test(option))) return true;
  if ((cd || folder) && WRONG_FOLDER_ERRORS.includes(error.name)) return true;
  if (isLaunchedDifferently(retry) || (cd && isPath)) return failed.inline || isSameWork(retry);
  if (failed.inline) return false;
  if (isPath && operands.removed.some((path) => operands.added.some((other) => isRelocated(path, other)))) return true;
  if (edited || asksLess(retry) || (error.name === "already exists" && options.removed.length > 0)) return false;
  if (retry.relation === "substitute" || movesScript(retry)) return true;
  const shares = sharesSubject(failed, retry.command);
  // The wrong path was corrected or left out, or gave way to an option, as in `git add -A`.
  const byOption = !isProbe(failed) && operands.added.length === 0 && isChanged(options);
  if (isPath) return respellsOperand(retry) || (dropsBlamed(retry) && (shares || byOption));
  // Given other files, a test passes by testing something else.
  if (checksCode(failed)) return keepsOperands(retry) && (cd || isChanged(options));
  if (correctsArgument(retry) || (error.cause === "state" && isChanged(options))) return true;
  if (cd || isChanged(options)) return isSameWork(retry);
  // A package was pinned or left out, or the remote was named.
  return isChanged(operands) && (shares || (error.cause === "state" && keepsOperands(retry)));
}

/** With no diagnosis to go by, only the very same work, seen to pass with no edit, shows that the change mattered. */
function curesUnexplained(retry: Retry): boolean {
  const { command: worked, relation, difference } = retry;
  const { error, command: failed } = retry.failure;
  const { launcher, folder, cd, variables, options, operands } = difference;
  const isUnknown = error.cause === "unknown";
  // Inline code is not kept, so two runs of it cannot be told to be the same.
  if (failed.inline) return isUnknown && (launcher || isChanged(variables));
  // A commit or push that fails for no known reason was stopped by a hook.
  if (/^git (?:commit|push)$/.test(failed.goal)) return false;
  if (relation === "wrapped") return true;
  if (asksLess(retry)) return false;
  if (isUnknown && !checksCode(failed) && correctsArgument(retry)) return true;
  if (!keepsOperands(retry)) return false;
  if (relation === "substitute") return !checksCode(failed) || operands.added.length === operands.removed.length;
  if (isChanged(variables) || (launcher && !folder)) return true;
  if (folder && (isChanged(operands) || movesScript(retry))) return true;
  const adds = (shape: RegExp): boolean => options.added.some((option) => shape.test(option));
  if (!isUnknown) return adds(CONFIGURING_OPTION);
  if (folder || (cd && worked.invocation.directory !== undefined) || isRequoted(retry)) return true;
  // A report with other filters is another question.
  if (isProbe(failed)) return options.added.length > 0 && options.removed.length === 0;
  // An operand that is only added, as in `lint src/a.ts`, narrows the run.
  if (operands.removed.length > 0) return true;
  return checksCode(failed) ? adds(CONFIGURING_OPTION) || adds(LOCATING_OPTION) : isChanged(options);
}

function isLaunchedDifferently({ difference: { launcher, folder, variables }, relation }: Retry): boolean {
  return relation === "wrapped" || (launcher && relation === "same") || folder || isChanged(variables);
}

/** Whether only the word that the error names, or the values of options, were replaced. */
function correctsArgument(retry: Retry): boolean {
  const { command: failed } = retry.failure;
  const { options, operands } = retry.difference;
  const { args, blamed } = failed;
  const dropped = options.removed.length + operands.removed.length;
  if (dropped === 0 || isProbe(failed)) return false;
  if (dropsBlamed(retry) && respellsOperand(retry)) return true;
  const isValue = (operand: string): boolean => {
    const option = args[args.indexOf(operand) - 1] ?? "";
    // Another input file is other work.
    return options.removed.includes(option) || (option.startsWith("-") && !/\.[a-z]\w{0,4}$/.test(operand));
  };
  const kept = args.filter((arg) => retry.command.args.includes(arg)).length;
  return kept >= dropped && operands.removed.every((operand) => operand === blamed || isValue(operand));
}

function dropsBlamed({ failure, difference }: Retry): boolean {
  return difference.operands.removed.includes(failure.command.blamed ?? "");
}

function respellsOperand({ difference: { operands } }: Retry): boolean {
  return operands.removed.some((name) => operands.added.some((other) => isRespelled(name, other)));
}

function isSameWork(retry: Retry): boolean {
  return keepsOperands(retry) || sharesSubject(retry.failure.command, retry.command);
}

/** Whether nothing that the failed command worked on was left out, though it may be quoted or located differently. */
function keepsOperands({ difference: { operands } }: Retry): boolean {
  const added = operands.added.map((operand) => findSubject(unquote(operand)));
  return operands.removed.every((operand) => added.includes(findSubject(unquote(operand))));
}

/** Whether the same arguments were typed in other quotes. */
function isRequoted({ failure, command }: Retry): boolean {
  const [before, after] = [listTypedArguments(failure.command).join(" "), listTypedArguments(command).join(" ")];
  return before !== after && unquote(before) === unquote(after);
}

function isRelocated(path: string, other: string): boolean {
  const [one, two] = [`/${path.replace(/^\.\//, "")}`, `/${other.replace(/^\.\//, "")}`];
  return one !== two && (one.endsWith(two) || two.endsWith(one));
}

/** `python tools/x.py` became `python scripts/x.py`. */
function movesScript({ failure, command }: Retry): boolean {
  const findScript = ({ ownArgs, goal }: Command): string | undefined => ownArgs.find((arg) => arg.endsWith(goal));
  return findScript(failure.command) !== findScript(command);
}

function asksLess({ failure: { command: failed }, difference }: Retry): boolean {
  const selects = checksCode(failed) || !failed.goal.includes(" ");
  const shapes = selects ? [...LENIENT_OPTIONS, SELECTING_OPTION] : LENIENT_OPTIONS;
  return difference.options.added.some((option) => shapes.some((shape) => shape.test(option)));
}

function unquote(word: string): string {
  return word.replace(/["'\\]/g, "");
}
