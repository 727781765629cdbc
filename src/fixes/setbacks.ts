import { findErrorKind } from "../capture/error-kinds.ts";
import { type Event, type Observed, observes } from "../domain/event.ts";
import { makeRemedyCue } from "./cues.ts";
import { listSuspects } from "./failure.ts";
import { findFix } from "./find-fix.ts";

/** A call that did what the fixes filed under `cue` advise, and failed. */
export interface Setback {
  cue: string;
  event: Event;
}

/** Later relapses are seen from the failures in between. */
const MAX_RELAPSES = 2;

/**
 * Only a rejected command or a relapse counts against a fix. Failing tests are not the fault of the fix that got them
 * to run.
 */
export function listSetbacks(failure: Event<Observed<"error">>, following: Event[]): Setback[] {
  return [...listRejections(failure), ...listRelapses(failure, following)];
}

/** The advised command itself is no longer there, or no longer understood. */
function listRejections(event: Event<Observed<"error">>): Setback[] {
  const { signature } = event.observation;
  if (!["program", "usage", "path"].includes(findErrorKind(signature.name).cause)) return [];
  const [failed] = listSuspects(event.call?.command ?? "", signature);
  const blamesOperand =
    failed?.blamed !== undefined && !failed.blamed.startsWith("-") && failed.args.includes(failed.blamed);
  const wrongPath = findErrorKind(signature.name).cause === "path" && failed?.blamed !== failed?.invocation.words[0];
  return failed && !blamesOperand && !wrongPath ? [{ cue: makeRemedyCue(failed), event }] : [];
}

/** Finds retries that met the same error. Each counts against the fix that it would have taught if it had passed. */
function listRelapses(failure: Event<Observed<"error">>, following: Event[]): Setback[] {
  const { name } = failure.observation.signature;
  const again = following.filter((event) => observes(event, "error") && event.observation.signature.name === name);
  return again.slice(0, MAX_RELAPSES).flatMap((event) => {
    const call = event.call && { ...event.call, errorLine: undefined, outcome: "succeeded" as const };
    const passed: Event = { ...event, call, observation: { type: "command" } };
    const fix = findFix(failure, [...following.slice(0, following.indexOf(event)), passed], []);
    return fix?.reusable && fix.fixed === passed ? [{ cue: fix.identity, event }] : [];
  });
}
