import type { Reply, ToolFinished } from "../../../domain/hook-event.ts";
import { promoteUrgent } from "../../../learn/promote.ts";
import { countCompliance } from "../../../recall/check.ts";
import { knownFix } from "../../../recall/known-fix.ts";
import { noteSaid } from "../../../recall/recalled.ts";
import { receipt } from "../../../recall/receipt.ts";
import type { HookCall } from "../hook-call.ts";

/** The hot path: most calls cost one insert. */
export function onToolFinished(hook: HookCall, { call, isPrivate }: ToolFinished): Reply {
  const { project } = hook;
  const events = hook.record(call);
  const promotion = hook.step(() => promoteUrgent(project, events));
  hook.step(() => noteSaid(project, call, events, promotion?.changes));
  if (!isPrivate) hook.step(() => countCompliance(project, call, hook.roots));
  return { context: hook.show(() => knownFix(project, events)), notice: receipt(promotion?.changes ?? []) };
}
