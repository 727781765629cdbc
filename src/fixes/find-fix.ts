// Decides whether the calls after a failure hold its fix.

import type { Event, Observed } from "../domain/event.ts";
import type { Body } from "../domain/memory.ts";
import { CallsBeforeRetry, canPrepare, editsFile, type Preparation, repeatsError } from "./calls-before-retry.ts";
import { listAttemptCues, makeBroadCue, makeExactCue, makeRemedyCue } from "./cues.ts";
import { compareRuns, type Difference, isChanged } from "./difference.ts";
import { type Failure, isUndiagnosed, listFailures, neverStarted } from "./failure.ts";
import { bypassesGuard, followsRefusal, isForceful } from "./guards.ts";
import { quoteCommand } from "./quote.ts";
import { isCuredByChange } from "./remedies.ts";
import { findRetry, type Retry } from "./retry.ts";
import { checksCode, findRole, isProbe } from "./roles.ts";
import { describeFix, type Explanation, identifyFix } from "./wording.ts";

export interface Fix {
  fixed: Event;
  /** The set-up calls that let it work. */
  via: Event[];
  /** False for what would not help again, such as passing after edits. */
  reusable: boolean;
  /** Someone else's edit, which lcm cannot see, may be what cured it. It is believed once it works in a second session. */
  mayBeChance: boolean;
  body: Body;
  /** Equal for the same lesson learned twice. */
  identity: string;
  /** The keys to find it by: when its failure recurs, and when its advice fails. */
  cues: string[];
}

/** A changed command follows its failure closely. Further on, it is new work. */
const MAX_LINES_TO_CHANGE = 6;
const MAX_LINES_TO_SUBSTITUTE = 3;

/** Both lists hold one event for each tool call of the failure's session and agent, in order. */
export function findFix(event: Event<Observed<"error">>, following: Event[], preceding: Event[]): Fix | undefined {
  const [likeliest, ...others] = listFailures(event);
  const fix = likeliest && findFixFor(likeliest, following, preceding);
  if (!likeliest || fix?.reusable) return fix;
  const untilFixed = fix ? following.slice(0, following.indexOf(fix.fixed) + 1) : following;
  // A commit that is never made again went through, and what failed came after it.
  const committed = !fix && likeliest.command.goal === "git commit";
  for (const failure of others) {
    const other = findFixFor(failure, untilFixed, preceding);
    // With no diagnosis, this command is only known to be the cause if changing it let the whole line pass.
    const letLinePass = other?.fixed === fix?.fixed && other?.via.length === 0;
    const isCause = !isUndiagnosed(failure.error) || letLinePass || (committed && failure.command.goal === "git push");
    if (other?.reusable && isCause) return other;
  }
  return fix;
}

function findFixFor(failure: Failure, following: Event[], preceding: Event[]): Fix | undefined {
  const between = new CallsBeforeRetry(failure);
  let candidate: Fix | undefined;
  for (const [index, event] of following.entries()) {
    const retry = findRetry(event, failure);
    between.add(event, retry);
    if (!retry || !(retry.call.outcome === "succeeded" || retry.call.piped) || repeatsError(retry)) continue;
    if (between.bypassed || bypassesGuard(retry.command)) return undefined;
    const ahead = following.slice(index + 1);
    if (retry.call.piped && isAbandoned(retry, ahead)) continue;
    const explanation = explainSuccess(retry, between, ahead);
    if (!explanation) continue;
    const earlier = [...preceding, ...following.slice(0, index)];
    const runs = [retry, ...(explanation.preparations ?? [])];
    if (runs.some(({ command }) => followsRefusal(command, earlier))) return undefined;
    const forced = between.forced || (isForceful(retry.command) && !isForceful(failure.command));
    const fix = makeFix(retry, explanation, !forced && !explanation.doubtful);
    if (fix.reusable || retry.repeat) return fix;
    candidate ??= fix;
  }
  return candidate;
}

/** Why a retry went through, if it did. `ahead` are the calls after it. */
function explainSuccess(retry: Retry, between: CallsBeforeRetry, ahead: Event[]): Explanation | undefined {
  const { failure, command, relation, difference, repeat } = retry;
  const { error, command: failed } = failure;
  const undiagnosed = isUndiagnosed(error);
  const passed = retry.call.outcome === "succeeded" && command.invocation.provenBySuccess;
  const proven = passed || (error.cause === "unknown" && movesOn(failure, ahead));

  let preparations = (undiagnosed ? repeat : relation === "same") ? between.listPreparations() : [];
  // Behind a pipe, a formatter can be trusted to have done its job. A guess at what a test needs cannot.
  if (undiagnosed && !proven && !preparations.some(({ role }) => role === "format")) preparations = [];

  if (undiagnosed && findRole(command) === "format" && findRole(failed) !== "format") {
    // `lint --fix` passed. Where `lint` is run again, that run is the better proof.
    const isLast = movesOn(failure, ahead) && !ahead.some((event) => findRetry(event, failure));
    if (passed && isLast && !between.edited && canPrepare(failure, "format")) return { by: "change" };
  } else if (!repeat || difference.spelling || (difference.cd && preparations.length === 0)) {
    const soon = between.lines <= (relation === "substitute" ? MAX_LINES_TO_SUBSTITUTE : MAX_LINES_TO_CHANGE);
    if (soon && isCuredByChange(retry, between.edited, proven)) return { by: "change" };
  }
  if (preparations.length > 0) return { by: "setup", preparations };
  if (repeat && between.lines === 1 && isCuredByRewording(retry, between.edited)) return { by: "rewording" };

  if (!passed || relation !== "same" || isProbe(failed) || failed.inline) return undefined;
  if (between.edited || repeat) return { by: between.edited ? "edits" : "retry", doubtful: true };
  return error.cause === "guard" ? undefined : { by: "change", doubtful: true };
}

/** An agent that reads a failure in piped output edits or tries again. This tells whether it did neither. */
function movesOn(failure: Failure, ahead: Event[]): boolean {
  const next = ahead.find((event) => event.call?.command !== undefined || editsFile(event));
  return next !== undefined && !editsFile(next) && findRetry(next, failure) === undefined;
}

/** Whatever a piped retry printed, it did not work if the agent at once tries yet another way to start the command. */
function isAbandoned(retry: Retry, ahead: Event[]): boolean {
  const { failure } = retry;
  const soon = ahead.filter((event) => event.call?.command || editsFile(event)).slice(0, MAX_LINES_TO_SUBSTITUTE);
  const event = soon.find((each) => editsFile(each) || findRetry(each, failure));
  const next = event && findRetry(event, failure);
  const startsOtherwise = ({ launcher, variables }: Difference): boolean => launcher || isChanged(variables);
  return !!next && startsOtherwise(next.difference) && startsOtherwise(compareRuns(retry, next, failure.worktree));
}

/** Whether the fault lay in some other part of the line, which was then changed. */
function isCuredByRewording({ command, failure: { error, command: failed } }: Retry, edited: boolean): boolean {
  if (error.cause !== "syntax") {
    const misspelt = ["program", "usage", "path"].includes(error.cause) && !edited;
    return misspelt && failed.blamed !== undefined && !command.line.includes(failed.blamed);
  }
  // When a command only looks for something, a glob that matches nothing is a result and no failure. A syntax error
  // still is one.
  const wasAnswer = isProbe(command) && error.name === "no matches found";
  return command.line !== failed.line && !command.inline && !wasAnswer;
}

/** The key by which to stop the failed command next time, if it cannot even start as it is written. */
function listBlockingCues({ failure, difference }: Retry, { by }: Explanation): string[] {
  const { command, call, error } = failure;
  if (by !== "change" || !neverStarted(error) || difference.folder || difference.cd) return [];
  const [byProgram, byCommand] = listAttemptCues(command, call.powershell);
  const isMissing = error.cause === "program" && difference.launcher && command.blamed === command.invocation.words[0];
  return [isMissing ? byProgram : byCommand];
}

/** A formatter answers a complaint about the code. An install or a rebuild may only have coincided with its cure. */
function mayOweToEdits({ error: { cause }, command }: Failure, preparations: Preparation[]): boolean {
  const blamesCode = cause === "code" || (cause === "unknown" && checksCode(command));
  return blamesCode && preparations.length > 0 && !preparations.some(({ role }) => role === "format");
}

function makeFix(retry: Retry, explanation: Explanation, reusable: boolean): Fix {
  const { command: failed, signature, worktree } = retry.failure;
  const { preparations = [] } = explanation;
  const identity = identifyFix(retry, explanation);
  // A formatter answers whichever complaint the linter has.
  const makeCue = preparations.some(({ role }) => role === "format") ? makeBroadCue : makeExactCue;
  const advised = (explanation.preparations ?? [retry]).map(({ command }) => command);
  const commands = [...new Set([...advised, retry.command])].map((one) => quoteCommand(one, { worktree }).slice(1, -1));
  const remedies = advised.map(makeRemedyCue).filter((remedy) => remedy !== makeRemedyCue(failed));
  return {
    fixed: retry.event,
    via: [...new Set(preparations.map(({ event }) => event))].filter((event) => event !== retry.event),
    reusable,
    mayBeChance: reusable && mayOweToEdits(retry.failure, preparations),
    body: { kind: "fix", lesson: describeFix(retry, explanation), commands },
    identity,
    cues: reusable ? [makeCue(failed, signature), identity, ...remedies, ...listBlockingCues(retry, explanation)] : [],
  };
}
