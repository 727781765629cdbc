import { readErrorOutput } from "../../../capture/error-lines.ts";
import { isOwnAction } from "../../../capture/own-actions.ts";
import type { Reply, ToolFinished } from "../../../domain/hook-event.ts";
import { promoteUrgent } from "../../../learn/promote.ts";
import { recallForToolCall } from "../../../recall/hints.ts";
import { countNeedlessFixes, recallFix } from "../../../recall/known-fix.ts";
import { recallPastError } from "../../../recall/past-error.ts";
import { noteSaid } from "../../../recall/recalled.ts";
import type { HookCall } from "../hook-call.ts";
import { noteForChecks } from "./attempt.ts";
import { takeReceipts } from "./own-call.ts";

/** The hot path: most calls cost one insert. */
export function onToolFinished(hook: HookCall, event: ToolFinished): Reply {
  const { call } = event;
  const { project } = hook;
  if (call.actions.some((action) => action.type === "mcp" && isOwnAction(action))) {
    // The user does not see what a hook says inside a subagent, so those receipts wait for the end of the turn.
    const owed = call.subagentId ? [] : hook.step(() => takeReceipts(project, call.sessionId));
    return { notice: owed?.join("\n") || undefined };
  }
  const events = hook.record(call);
  const promotion = hook.step(() => promoteUrgent(project, events));
  hook.step(() => noteSaid(project, call, events, promotion?.changes));
  noteForChecks(hook, event);
  hook.step(() => countNeedlessFixes(project, call, events));
  const context = hook.show(
    () =>
      recallFix(project, events, hook.place.worktree) ??
      recallForToolCall(hook, call, events) ??
      recallPastError(project, call, readErrorOutput(call, events)),
  );
  return { context, notice: hook.formatReceipt(promotion) };
}
