import { errorKind } from "../capture/error-kinds.ts";
import { type Event, type Observed, observes } from "../domain/event.ts";
import { remedyCue } from "./cues.ts";
import { suspectsOf } from "./failed-step.ts";
import { findFix } from "./find-fix.ts";

/** A call that did what the fixes filed under `cue` advise, and failed. */
export interface Setback {
  cue: string;
  event: Event;
}

/** Later relapses are seen from the failures in between. */
const MAX_RELAPSES = 2;

/** Failing tests are not the fault of the fix that got them to run, so only these two things count against one. */
export function setbacksOf(failure: Event<Observed<"error">>, following: Event[]): Setback[] {
  return [...rejections(failure), ...relapses(failure, following)];
}

/** The advised command itself is no longer there, or no longer understood. */
function rejections(event: Event<Observed<"error">>): Setback[] {
  const { signature } = event.observation;
  if (!["program", "usage", "path"].includes(errorKind(signature.name).cause)) return [];
  const [step] = suspectsOf(event.call?.command ?? "", signature);
  const blamesOperand = step?.blamed !== undefined && !step.blamed.startsWith("-") && step.args.includes(step.blamed);
  const wrongPath = errorKind(signature.name).cause === "path" && step?.blamed !== step?.invocation.words[0];
  return step && !blamesOperand && !wrongPath ? [{ cue: remedyCue(step), event }] : [];
}

/** The same error came back. Had that call passed, it would have taught a lesson: that is the one that failed. */
function relapses(failure: Event<Observed<"error">>, following: Event[]): Setback[] {
  const { name } = failure.observation.signature;
  const again = following.filter((event) => observes(event, "error") && event.observation.signature.name === name);
  return again.slice(0, MAX_RELAPSES).flatMap((event) => {
    const call = event.call && { ...event.call, outcome: "succeeded" as const };
    const passed: Event = { ...event, call, observation: { type: "command" } };
    const fix = findFix(failure, [...following.slice(0, following.indexOf(event)), passed], []);
    return fix?.reusable && fix.fixed === passed ? [{ cue: fix.identity, event }] : [];
  });
}
