import type { Event, Observed } from "../domain/event.ts";
import type { Body } from "../domain/memory.ts";
import { attemptIn, type LaterAttempt } from "./attempts.ts";
import { broadCue, exactCue, remedyCue } from "./cues.ts";
import { type Failure, failuresOf, isUndiagnosed } from "./failure.ts";
import { bypassesGuard, followsRefusal } from "./guards.ts";
import { Interlude } from "./interlude.ts";
import { type Judgement, judge } from "./judge.ts";
import { lessonIdentity, lessonText } from "./lesson.ts";
import { quoteStep } from "./quote.ts";

export interface Fix {
  fixed: Event;
  /** The set-up steps that let it work. */
  via: Event[];
  /** False for what would not help again, such as passing after edits. */
  reusable: boolean;
  body: Body;
  /** Equal for the same lesson learned twice. */
  identity: string;
  /** The keys to find it by: when its failure recurs, and when its advice fails. */
  cues: string[];
}

/** Both lists hold one event for each tool call of the failure's session and agent, in order. */
export function findFix(event: Event<Observed<"error">>, following: Event[], preceding: Event[]): Fix | undefined {
  const [likeliest, ...others] = failuresOf(event);
  if (!likeliest) return undefined;
  const fix = fixFor(likeliest, following, preceding);
  // A commit that is never made again went through, and what failed came after it.
  const committed = !fix && likeliest.step.goal === "git commit";
  if (fix?.reusable || (isUndiagnosed(likeliest.error) && !committed)) return fix;
  const untilFixed = fix ? following.slice(0, following.indexOf(fix.fixed) + 1) : following;
  const suspects = others.filter(({ step, error }) => !isUndiagnosed(error) || step.goal === "git push");
  return suspects.map((failure) => fixFor(failure, untilFixed, preceding)).find((other) => other?.reusable) ?? fix;
}

function fixFor(failure: Failure, following: Event[], preceding: Event[]): Fix | undefined {
  const interlude = new Interlude(failure);
  let candidate: Fix | undefined;
  for (const [index, event] of following.entries()) {
    const attempt = attemptIn(event, failure);
    interlude.note(event, attempt);
    if (!attempt || !(attempt.call.outcome === "succeeded" || attempt.call.piped)) continue;
    if (interlude.bypassed || bypassesGuard(attempt.step)) return undefined;
    const judgement = judge(failure, attempt, interlude, following.slice(index + 1));
    if (!judgement) continue;
    const before = [...preceding, ...following.slice(0, index)];
    const steps = [attempt.step, ...judgement.preparations.map(({ step }) => step)];
    if (steps.some((step) => followsRefusal(step, before))) return undefined;
    const fix = fixOf(failure, attempt, judgement);
    if (fix.reusable || attempt.repeat) return fix;
    candidate ??= fix;
  }
  return candidate;
}

function fixOf(failure: Failure, attempt: LaterAttempt, { reason, reusable, preparations }: Judgement): Fix {
  const { signature, worktree } = failure.seen;
  const story = { failed: failure, worked: attempt, error: signature.name, reason, worktree };
  const identity = lessonIdentity(story);
  // A formatter answers whichever complaint the linter has.
  const cue = preparations.some(({ role }) => role === "format") ? broadCue : exactCue;
  const advised = reason.by === "setup" ? reason.steps : [attempt.step];
  const commands = [...new Set([...advised, attempt.step])].map((step) => quoteStep(step, { worktree }).slice(1, -1));
  const remedies = advised.map(remedyCue).filter((remedy) => remedy !== remedyCue(failure.step));
  return {
    fixed: attempt.event,
    via: [...new Set(preparations.map(({ event }) => event))].filter((event) => event !== attempt.event),
    reusable,
    body: { kind: "fix", lesson: lessonText(story), commands },
    identity,
    cues: reusable ? [cue(failure.step, signature), identity, ...remedies] : [],
  };
}
