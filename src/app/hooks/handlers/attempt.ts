import { findBreaches, noteFinishedCall, noteObjection, writeObjection } from "../../../checks/objection.ts";
import type { Attempt, Reply, ToolFinished } from "../../../domain/hook-event.ts";
import { objectToFailingCommand } from "../../../recall/known-fix.ts";
import type { HookCall } from "../hook-call.ts";
import { objectToOwnCommand } from "./own-call.ts";

/** Stops a tool call that breaks one of the user's rules or changes their memories, and a command that always fails here. */
export function onAttempt(hook: HookCall, attempt: Attempt): Reply {
  const { project } = hook;
  const breaches = hook.step(() => findBreaches(project, attempt, hook.roots)) ?? [];
  if (breaches.length === 0) {
    const own = hook.step(() => objectToOwnCommand(project, attempt, hook.agent.hooks.can.ask));
    return { objection: own ?? hook.step(() => objectToFailingCommand(project, attempt, hook.place.worktree)) };
  }
  const objection = hook.step(() => writeObjection(project, attempt, breaches, hook.agent.hooks.can.ask));
  // A step of its own, so that the objection stands even when a database is locked.
  hook.step(() => noteObjection(project, attempt, breaches));
  return { objection };
}

/** Tells the checks what a finished call did. */
export function noteForChecks(hook: HookCall, { call, isPrivate }: ToolFinished): void {
  hook.step(() => noteFinishedCall(hook.project, call, hook.roots, isPrivate));
}
