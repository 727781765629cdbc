// What can be said of a retry, whatever the cause of the failure.
import type { ErrorKind } from "../capture/error-kinds.ts";
import { changed, type Difference } from "./difference.ts";
import type { FailedStep } from "./failed-step.ts";
import { isProbe } from "./roles.ts";
import { judgesCode, type Kinship } from "./same-goal.ts";
import type { Step } from "./steps.ts";
import { isRespelled, subjectOf } from "./subjects.ts";

/** A later attempt that went through. */
export interface Retry {
  error: ErrorKind;
  failed: FailedStep;
  worked: Step;
  kinship: Kinship;
  difference: Difference;
  /** Files were changed in between. */
  edited: boolean;
  /** Its success was seen, and not hidden by a pipe. */
  certain: boolean;
}

/** These do less, forgive more or give up, so passing with them proves nothing. */
const LENIENT_OPTIONS = [
  /^--?(?:run|short|grep|lf|list|co|abort|quit)(?:=|$)/,
  /^--(?:only|test|deselect|ignore|exclude|collect|dry-run)/,
  /^--(?:disable|no-(?:fail|error|strict|lint|check)|max-warn|pass|allow|exit-zero|update|fix|write)|skip/i,
];
/** These mean that too, except to a subcommand such as `git revert`. */
const SELECTING_OPTION = /^-[kmtu]$|^--filter/;

export function launchedDifferently({ difference, kinship }: Retry): boolean {
  const { launcher, folder, variables } = difference;
  return kinship === "wrapped" || launcher || folder || changed(variables);
}

/** The error names an argument, or an option's value was changed, and the retry is otherwise much the same. */
export function correctsArgument(retry: Retry): boolean {
  const { failed, worked } = retry;
  const { options, operands } = retry.difference;
  const { args, blamed } = failed;
  const dropped = [...options.removed, ...operands.removed];
  const kept = args.filter((arg) => worked.args.includes(arg));
  if (dropped.length === 0 || isProbe(failed) || asksLess(retry)) return false;
  const respelled = (operand: string): boolean => operands.added.some((other) => isRespelled(operand, other));
  if (blamed && operands.removed.includes(blamed) && operands.removed.every(respelled)) return true;
  const isValue = (operand: string): boolean => {
    const option = args[args.indexOf(operand) - 1] ?? "";
    // Another input file is other work.
    return options.removed.includes(option) || (option.startsWith("--") && !/\.[a-z]\w{0,4}$/.test(operand));
  };
  return kept.length >= dropped.length && operands.removed.every((operand) => operand === blamed || isValue(operand));
}

/** The program was missing where another was to run it: `docker exec app python a.py`. */
export function replacesBlamed({ failed, difference: { operands } }: Retry): boolean {
  const last = failed.args.at(-1);
  return operands.removed.length === 1 && operands.removed[0] === failed.blamed && last !== failed.blamed;
}

/** Nothing that the failed step worked on was left out, though it may be quoted or located differently. */
export function keepsOperands({ difference }: Retry): boolean {
  const added = difference.operands.added.map((operand) => subjectOf(bare(operand)));
  return difference.operands.removed.every((operand) => added.includes(subjectOf(bare(operand))));
}

/** `python tools/x.py` became `python scripts/x.py`. */
export function scriptMoved({ failed, worked }: Retry): boolean {
  const script = ({ invocation, goal }: Step): string | undefined => invocation.args.find((arg) => arg.endsWith(goal));
  return script(failed) !== script(worked);
}

export function changesOptions(retry: Retry): boolean {
  return changed(retry.difference.options) && !asksLess(retry);
}

export function asksLess({ failed, difference }: Retry): boolean {
  const selects = judgesCode(failed) || !failed.goal.includes(" ");
  const shapes = selects ? [...LENIENT_OPTIONS, SELECTING_OPTION] : LENIENT_OPTIONS;
  return difference.options.added.some((option) => shapes.some((shape) => shape.test(option)));
}

export function bare(word: string): string {
  return word.replace(/["'\\]/g, "");
}
