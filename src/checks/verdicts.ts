// Which of the user's rules an action breaks, and which it follows.

import type { Activity } from "../domain/activity.ts";
import type { Memory } from "../domain/memory.ts";
import type { Project } from "../project/project.ts";
import { isOverridden, type Recalled } from "../recall/recalled.ts";
import type { Check, Verdict } from "./check.ts";
import { compileChecks } from "./compile.ts";
import { cuesOfSteps } from "./cues.ts";
import { callsFor, exceptionCue } from "./exceptions.ts";
import { requestIn, wordsOfCommand } from "./request.ts";
import type { Step } from "./steps.ts";

interface Judged extends Recalled {
  verdict: Verdict;
}

/** Marks the checks whose action this turn's prompt asks for. */
const REQUESTED = "requested";

/** The rules filed under one of the cues: the project's, then the global ones. */
export function rulesUnder(project: Project, cues: string[]): Recalled[] {
  if (cues.length === 0) return [];
  return project.stores.flatMap((store) => store.memories.find.rulesByCues(cues).map((memory) => ({ memory, store })));
}

const nameOfCheck = ({ id }: Memory, index: number): string => `${id}:${index}`;

/** Without a session, no prompt excuses a step. */
export function judge(project: Project, sessionId: string | undefined, steps: Step[]): Judged[] {
  return rulesUnder(project, cuesOfSteps(steps)).flatMap((rule) => {
    const isGlobal = rule.store !== project;
    const verdicts = compileChecks(rule.memory.text).flatMap((check, index): Verdict[] => {
      const inReach = steps.filter((step) => step.inProject || isGlobal || !check.local);
      const breaking = inReach.filter((step) => check.judge(step) === "breaks");
      if (breaking.length === 0) return inReach.some((step) => check.judge(step) === "follows") ? ["follows"] : [];
      const isRequested = sessionId && project.sidecar.marks.has(sessionId, REQUESTED, nameOfCheck(rule.memory, index));
      return isRequested || areExcepted(project, rule, check, breaking) ? [] : ["breaks"];
    });
    if (verdicts.length === 0 || (isGlobal && isOverridden(project, rule.memory))) return [];
    return { ...rule, verdict: verdicts.includes("breaks") ? "breaks" : "follows" };
  });
}

/** Whether the steps are called for by a later rule, one for a narrower place, or the project's over a global one. */
function areExcepted(project: Project, { memory, store }: Recalled, check: Check, steps: Step[]): boolean {
  const others = rulesUnder(project, cuesOfSteps(steps).map(exceptionCue)).filter((other) => {
    return other.memory.id !== memory.id && (other.store === store || other.store === project);
  });
  const isOlder = (other: Recalled): boolean => other.store === store && other.memory.lastAt <= memory.lastAt;
  return steps.every((step) => others.some((other) => callsFor(other.memory.text, check, step, isOlder(other))));
}

/** Notes which checks a new turn's prompt lifts. Only their ids are kept, never the prompt. */
export function noteRequests(project: Project, turn: Activity): void {
  const { marks } = project.sidecar;
  marks.clear(turn.sessionId, REQUESTED);
  if (turn.kind !== "prompt") return;
  const request = requestIn(turn.command ? wordsOfCommand(turn.command) : turn.text);
  const lifted = rulesUnder(project, request.cues).flatMap(({ memory }) =>
    compileChecks(memory.text).flatMap((check, index) => (request.asksFor(check) ? nameOfCheck(memory, index) : [])),
  );
  marks.add(turn.sessionId, REQUESTED, lifted);
}
