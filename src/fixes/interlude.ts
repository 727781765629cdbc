import type { Event } from "../domain/event.ts";
import { parseShell } from "../lib/shell/parse.ts";
import { type LaterAttempt, stepsRunBy } from "./attempts.ts";
import type { Failure } from "./failure.ts";
import { bypassesGuard, isForceful, isGuardFile } from "./guards.ts";
import { type Role, roleOf, writesSource } from "./roles.ts";
import { mendsOwnState, preparesFor } from "./setups.ts";
import { type Step, stepsOf } from "./steps.ts";

export interface Preparation {
  step: Step;
  role: Role;
  event: Event;
}

const MAX_PREPARATIONS = 2;

/** What was done between a failure and a later attempt. */
export class Interlude {
  edited = false;
  bypassed = false;
  forced = false;
  /** How many have run since the last failed attempt, this one included. */
  commands = 0;
  private superseded = false;
  private steps: Preparation[] = [];
  private readonly failedLine: Set<string>;

  constructor(private readonly failure: Failure) {
    this.failedLine = new Set(stepsOf(failure.step.source).map(wordsOf));
  }

  /** Takes in the next call, up to the attempt that it holds. */
  note(event: Event, attempt: LaterAttempt | undefined): void {
    const { call, observation } = event;
    this.edited ||= editsFile(event);
    this.bypassed ||= editsFile(event) && observation.type === "file" && isGuardFile(observation.path);
    if (!call?.command || call.outcome === "refused" || call.outcome === "cancelled") return;
    this.commands++;
    const { invocations } = parseShell(call.command);
    this.edited ||= invocations.some(writesSource);
    this.bypassed ||= invocations.some(({ writes }) => writes.some(isGuardFile));
    for (const step of attempt?.prelude ?? stepsRunBy(event)) this.noteStep(step, event);
    // `lint --fix` is both another attempt and the set-up for the next.
    if (attempt && !attempt.repeat && roleOf(attempt.step) === "format") this.noteStep(attempt.step, event);
    if (attempt && observation.type === "error") this.noteRelapse(attempt, observation.signature.name);
  }

  /** The set-up that explains a plain repeat passing. After edits, only one that answers the very error does. */
  preparations(): Preparation[] {
    if (this.superseded) return [];
    const { cause, name } = this.failure.error;
    const answers = ({ role }: Preparation): boolean =>
      (role === "install" && (cause === "program" || cause === "dependency")) ||
      (role === "service" && name === "connection refused") ||
      (role === "sync" && name === "push rejected");
    const telling = this.steps.filter(answers);
    const known = this.steps.filter(({ role }) => role !== "work");
    const ranked = this.edited ? [telling] : [telling, known, this.steps];
    const steps = ranked.find((some) => some.length > 0) ?? [];
    const distinct = new Map(steps.map((preparation) => [wordsOf(preparation.step), preparation]));
    return [...distinct.values()].slice(-MAX_PREPARATIONS);
  }

  private noteStep(step: Step, event: Event): void {
    // What the failed line had already done cannot be what cured it.
    if (this.failedLine.has(wordsOf(step))) return;
    const role = roleOf(step);
    const { error, step: failed } = this.failure;
    const prepares = role === "work" ? mendsOwnState(error, failed, step) : preparesFor(error, failed, role);
    this.edited ||= role === "edit" || step.inline || (role === "sync" && !prepares);
    this.bypassed ||= bypassesGuard(step);
    this.forced ||= isForceful(step) && role !== "install" && (role !== "service" || /kill/.test(step.goal));
    if (prepares && event.call?.outcome !== "failed") this.steps.push({ step, role, event });
  }

  private noteRelapse({ repeat }: LaterAttempt, errorName: string): void {
    this.commands = 0;
    if (!repeat) return;
    // Whatever was tried until now did not cure it, and what follows another error is the cure for that one.
    this.steps = [];
    this.superseded ||= errorName !== this.failure.error.name;
  }
}

export function editsFile({ observation, call }: Event): boolean {
  return (
    observation.type === "file" && call?.outcome === "succeeded" && ["edit", "write"].includes(observation.operation)
  );
}

function wordsOf({ invocation }: Step): string {
  return invocation.words.join(" ");
}
