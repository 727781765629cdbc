import type { Reply } from "../../../domain/hook-event.ts";
import { insights } from "../../../recall/insights.ts";
import type { HookCall } from "../hook-call.ts";

/** A subagent starts with an empty context, so it gets the block too. */
export function onSubagentStart(hook: HookCall): Reply {
  return { context: hook.show(() => insights(hook.project, hook.place.worktree, hook.readInstructions)) };
}
