import { isOwnAction } from "../../../capture/own-actions.ts";
import type { Attempt, Reply, ToolFinished } from "../../../domain/hook-event.ts";
import { promoteUrgent } from "../../../learn/promote.ts";
import { breachesBy, countCompliance, noteObjection, objectionTo } from "../../../recall/check.ts";
import { knownFix } from "../../../recall/known-fix.ts";
import { noteSaid } from "../../../recall/recalled.ts";
import { receipt } from "../../../recall/receipt.ts";
import type { HookCall } from "../hook-call.ts";
import { takeReceipts } from "./own-call.ts";

/** The hot path: most calls cost one insert. */
export function onToolFinished(hook: HookCall, { call, isPrivate }: ToolFinished): Reply {
  const { project } = hook;
  if (call.actions.some((action) => action.type === "mcp" && isOwnAction(action))) {
    // The user does not see what a hook says inside a subagent, so those receipts wait for the end of the turn.
    const owed = call.subagentId ? [] : hook.step(() => takeReceipts(project, call.sessionId));
    return { notice: owed?.join("\n") || undefined };
  }
  const events = hook.record(call);
  const promotion = hook.step(() => promoteUrgent(project, events));
  hook.step(() => noteSaid(project, call, events, promotion?.changes));
  if (!isPrivate) hook.step(() => countCompliance(project, call, hook.roots));
  return { context: hook.show(() => knownFix(project, events)), notice: receipt(promotion?.changes ?? []) };
}

/** Stops a command or edit that breaks one of the user's rules. */
export function onAttempt(hook: HookCall, attempt: Attempt): Reply {
  const { project } = hook;
  const breaches = hook.step(() => breachesBy(project, attempt, hook.roots)) ?? [];
  if (breaches.length === 0) return {};
  const objection = hook.step(() => objectionTo(project, attempt, breaches, hook.agent.hooks.can.ask));
  // A step of its own, so that the objection stands even when a database is locked.
  hook.step(() => noteObjection(project, attempt, breaches));
  return { objection };
}
