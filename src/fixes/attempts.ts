import type { Event } from "../domain/event.ts";
import { type Attempt, type Difference, differenceOf, isRepeat } from "./difference.ts";
import type { Failure } from "./failure.ts";
import { type Kinship, kinship } from "./same-goal.ts";
import { type Step, stepsOf } from "./steps.ts";
import { sharesSubject } from "./subjects.ts";

export interface LaterAttempt extends Attempt {
  event: Event;
  kinship: Kinship;
  difference: Difference;
  /** It is the failed step over again. */
  repeat: boolean;
  /** The steps of its line that ran before it. */
  prelude: Step[];
}

/** The step of this call that goes for the failed one's goal: its repeat if there is one, else its nearest kin. */
export function attemptIn(event: Event, failure: Failure): LaterAttempt | undefined {
  const { call } = event;
  if (!call) return undefined;
  const steps = stepsRunBy(event);
  const attempts = steps.flatMap((step, index): LaterAttempt[] => {
    const kin = kinship(failure.step, step, failure.error.cause) ?? translation(failure, { step, call });
    if (!kin || (onlyAsks(step) && !onlyAsks(failure.step))) return [];
    const difference = differenceOf(failure, { step, call }, failure.seen.worktree);
    const repeat = kin === "same" && isRepeat(difference);
    return [{ step, call, event, kinship: kin, difference, repeat, prelude: steps.slice(0, index) }];
  });
  return attempts.find(({ repeat }) => repeat) ?? attempts.find((one) => one.kinship === "same") ?? attempts[0];
}

export function stepsRunBy({ call }: Event): Step[] {
  return call?.command && call.outcome !== "refused" && call.outcome !== "cancelled" ? stepsOf(call.command) : [];
}

/** What one shell did not understand was said in the other's words. */
function translation(failure: Failure, { step, call }: Attempt): Kinship | undefined {
  const misread = failure.error.cause === "program" || failure.error.cause === "syntax";
  const otherShell = call.powershell !== failure.call.powershell;
  return misread && otherShell && sharesSubject(failure.step, step) ? "substitute" : undefined;
}

function onlyAsks({ invocation: { args } }: Step): boolean {
  return args.includes("--help") || args.includes("--version") || args[0] === "help" || args.at(-1) === "-h";
}
