import { errorKind } from "../capture/error-kinds.ts";
import type { ErrorSignature } from "../domain/event.ts";
import { fingerprint } from "../lib/text.ts";
import { type FailedStep, suspectsOf } from "./failed-step.ts";
import type { Step } from "./steps.ts";

/** The keys under which a fix for this failure may be filed, the most exact first. */
export function failureCues(command: string, signature: ErrorSignature): string[] {
  const suspects = suspectsOf(command, signature);
  return [...new Set([exactCue, broadCue].flatMap((cue) => suspects.map((step) => cue(step, signature))))];
}

/** This very failure: the same missing program or module, the same flag, the same path. */
export function exactCue(step: FailedStep, signature: ErrorSignature): string {
  const { cause, general } = errorKind(signature.name);
  if (general) return broadCue(step, signature);
  // A program is missing whatever it was asked to do, and each shell words that differently.
  if (cause === "program" && step.blamed) return fingerprint(signature.name, step.blamed);
  return fingerprint(step.goal, signature.name, signature.hash, cause === "path" ? (step.blamed ?? "") : "");
}

/** A command as a fix advises it, whatever it is applied to. */
export function remedyCue({ launcher, goal, args, env }: Step): string {
  const options = args.filter((arg) => arg.startsWith("-")).sort();
  return fingerprint("remedy", launcher, goal, ...options, ...Object.keys(env));
}

/** Any failure of this kind at this goal. */
export function broadCue(step: FailedStep, signature: ErrorSignature): string {
  return fingerprint(step.goal, signature.name);
}
