import { type Cause, type ErrorKind, errorKind } from "../capture/error-kinds.ts";
import type { Event, Observed } from "../domain/event.ts";
import type { Attempt } from "./difference.ts";
import { type FailedStep, isMisquotedCode, suspectsOf } from "./failed-step.ts";
import { isDenial } from "./guards.ts";
import { isProbe, onlyReads, roleOf } from "./roles.ts";
import type { Step } from "./steps.ts";

export interface Failure extends Attempt<FailedStep> {
  seen: Observed<"error">;
  error: ErrorKind;
}

/** The ways to read a failed call that could have a fix, the likeliest first. */
export function failuresOf({ call, observation }: Event<Observed<"error">>): Failure[] {
  if (call?.command === undefined || call.outcome !== "failed") return [];
  const kind = errorKind(observation.signature.name);
  if (isDenial(kind)) return [];
  return suspectsOf(call.command, observation.signature).flatMap((step) => {
    const error = { ...kind, cause: causeAt(step, kind) };
    return isAnswer(step, error) ? [] : [{ step, call, error, seen: observation }];
  });
}

function causeAt({ inline, blamed, invocation }: FailedStep, { name, cause }: ErrorKind): Cause {
  if (inline && isMisquotedCode(name)) return "syntax";
  // The shell ran what was meant as `code` in a message.
  if (name === "command not found" && invocation.args.some((arg) => arg.includes("`"))) return "syntax";
  // In `python -m pytest`, the missing module is the program.
  return name === "ModuleNotFoundError" && blamed === invocation.program ? "program" : cause;
}

/** A probe that was understood and answered "no" needs no fix. */
function isAnswer(step: Step, { cause }: ErrorKind): boolean {
  if (cause === "program" || cause === "syntax" || cause === "usage") return false;
  if (cause === "unknown" && step.invocation.pipedTo === "grep") return true;
  return cause === "path" ? roleOf(step) === "search" : isProbe(step) && !onlyReads(step);
}

/** The error does not say what would be wrong with the command itself. */
export function isUndiagnosed({ cause }: ErrorKind): boolean {
  return cause === "code" || cause === "unknown" || cause === "guard";
}
