import type { PromptSent, Reply } from "../../../domain/hook-event.ts";
import { promoteUrgent } from "../../../learn/promote.ts";
import { hints } from "../../../recall/hints.ts";
import { noteSaid } from "../../../recall/recalled.ts";
import { receipt } from "../../../recall/receipt.ts";
import { noteRequests } from "../../../recall/verdicts.ts";
import type { HookCall } from "../hook-call.ts";
import { isScheduled } from "../scheduled-prompts.ts";

/** Learns what a prompt states, and recalls what clearly bears on it. */
export function onPrompt(hook: HookCall, { activity }: PromptSent): Reply {
  const { project } = hook;
  if (activity.kind === "prompt" && hook.step(() => isScheduled(project, activity))) return {};
  hook.noteSession("open");
  const events = hook.record(activity);
  const promotion = hook.step(() => promoteUrgent(project, events));
  hook.step(() => noteSaid(project, activity, events));
  hook.step(() => noteRequests(project, activity));
  return {
    notice: receipt(promotion?.changes ?? []),
    context: activity.kind === "prompt" ? hook.show(() => hints(project, activity, hook.readInstructions)) : undefined,
  };
}
