import type { Event } from "../domain/event.ts";
import { attemptIn, type LaterAttempt } from "./attempts.ts";
import { type Failure, isUndiagnosed } from "./failure.ts";
import { isForceful } from "./guards.ts";
import { editsFile, type Interlude, type Preparation } from "./interlude.ts";
import type { Reason } from "./lesson.ts";
import { changeCures } from "./remedies.ts";
import { isProbe, roleOf } from "./roles.ts";
import { preparesFor } from "./setups.ts";

export interface Judgement {
  reason: Reason;
  reusable: boolean;
  preparations: Preparation[];
}

/** A changed command follows its failure closely. Further on, it is new work. */
const MAX_COMMANDS_TO_CHANGE = 6;
const MAX_COMMANDS_TO_SUBSTITUTE = 3;

/** Why an attempt went through, and whether that would help again. `ahead` are the calls after it. */
export function judge(
  failure: Failure,
  attempt: LaterAttempt,
  interlude: Interlude,
  ahead: Event[],
): Judgement | undefined {
  const { step, difference, repeat } = attempt;
  const seen = attempt.call.outcome === "succeeded" && step.invocation.vouched;
  const certain = seen || (failure.error.cause === "unknown" && movedOn(failure, ahead));
  const reusable = !interlude.forced && (isForceful(failure.step) || !isForceful(step));
  const preparations = helpfulPreparations(failure, attempt, interlude, certain);
  const change: Reason = { by: "change", difference };

  const onlyPrepared = repeat && !difference.spelling && preparations.length > 0;
  const changeCured = !onlyPrepared && curedByChange(failure, attempt, interlude, certain);
  if (changeCured || (seen && fixedItself(failure, attempt, interlude, ahead)))
    return { reason: change, reusable, preparations: [] };
  if (preparations.length === 0 && curedByRewording(failure, attempt, interlude))
    return { reason: { by: "rewording" }, reusable, preparations };
  if (preparations.length > 0) {
    return {
      reason: { by: "setup", steps: preparations.map((preparation) => preparation.step) },
      reusable,
      preparations,
    };
  }

  if (!seen || attempt.kinship !== "same" || isProbe(failure.step) || failure.step.inline) return undefined;
  if (interlude.edited) return candidate({ by: "edits" });
  if (repeat) return candidate({ by: "retry" });
  return failure.error.cause === "guard" ? undefined : candidate(change);
}

function candidate(reason: Reason): Judgement {
  return { reason, reusable: false, preparations: [] };
}

/** An agent that reads a failure in piped output edits or tries again. This one turned to something else. */
function movedOn(failure: Failure, ahead: Event[]): boolean {
  const next = ahead.find((event) => event.call?.command !== undefined || editsFile(event));
  return next !== undefined && !editsFile(next) && attemptIn(next, failure) === undefined;
}

function curedByChange(
  { error, step: failed }: Failure,
  attempt: LaterAttempt,
  interlude: Interlude,
  certain: boolean,
): boolean {
  const { step: worked, kinship, difference, repeat } = attempt;
  const altered = !repeat || difference.cd || (difference.spelling && !isUndiagnosed(error));
  if (isUndiagnosed(error) && roleOf(worked) === "format" && roleOf(failed) !== "format") return false;
  const soon = interlude.commands <= (kinship === "substitute" ? MAX_COMMANDS_TO_SUBSTITUTE : MAX_COMMANDS_TO_CHANGE);
  return (
    altered && soon && changeCures({ error, failed, worked, kinship, difference, edited: interlude.edited, certain })
  );
}

/** `lint --fix` passed and nothing followed. Where `lint` is run again, that run is the better proof. */
function fixedItself(failure: Failure, { step }: LaterAttempt, interlude: Interlude, ahead: Event[]): boolean {
  const formats = roleOf(step) === "format" && roleOf(failure.step) !== "format";
  if (!formats || interlude.edited || !preparesFor(failure.error, failure.step, "format")) return false;
  return movedOn(failure, ahead) && !ahead.some((event) => attemptIn(event, failure));
}

/** The fault lay in some other part of the line, and that was changed at once. */
function curedByRewording(failure: Failure, { step, repeat }: LaterAttempt, interlude: Interlude): boolean {
  if (!repeat || interlude.commands > 1) return false;
  const { blamed } = failure.step;
  if (failure.error.cause !== "syntax") {
    const misspelt = ["program", "usage", "path"].includes(failure.error.cause) && !interlude.edited;
    return misspelt && blamed !== undefined && !step.source.includes(blamed);
  }
  // For a probe, a glob that matches nothing is an answer; a line that does not parse is not.
  const wasAnswer = isProbe(step) && failure.error.name === "no matches found";
  return step.source !== failure.step.source && !step.inline && !wasAnswer;
}

function helpfulPreparations(
  { error }: Failure,
  attempt: LaterAttempt,
  interlude: Interlude,
  certain: boolean,
): Preparation[] {
  const preparations = interlude.preparations();
  if (!isUndiagnosed(error)) return attempt.kinship === "same" ? preparations : [];
  // Behind a pipe, a formatter can be trusted to have done its job; a guess at what a test needs cannot.
  const shown = certain || preparations.some(({ role }) => role === "format");
  return attempt.repeat && shown ? preparations : [];
}
