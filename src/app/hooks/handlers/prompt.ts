import type { PromptSent, Reply } from "../../../domain/hook-event.ts";
import { promoteUrgent } from "../../../learn/promote.ts";
import { hints } from "../../../recall/hints.ts";
import { insights } from "../../../recall/insights.ts";
import { noteSaid } from "../../../recall/recalled.ts";
import { receipt } from "../../../recall/receipt.ts";
import { noteRequests } from "../../../recall/verdicts.ts";
import type { HookCall } from "../hook-call.ts";
import { isScheduled } from "../scheduled-prompts.ts";

/** Learns what a prompt states, and recalls what clearly bears on it. */
export function onPrompt(hook: HookCall, { activity, sessionId }: PromptSent, hasMoved: boolean): Reply {
  const { project } = hook;
  if (activity.kind === "prompt" && hook.step(() => isScheduled(project, activity))) return {};
  // A session that has moved in from another project gets no session start here.
  const isNewHere = hasMoved && hook.step(() => !project.sidecar.sessions.get(sessionId));
  const block = isNewHere && hook.show(() => insights(project, hook.place.worktree, hook.readInstructions));
  hook.noteSession("open");
  const events = hook.record(activity);
  const promotion = hook.step(() => promoteUrgent(project, events));
  hook.step(() => noteSaid(project, activity, events));
  hook.step(() => noteRequests(project, activity));
  const recalled = activity.kind === "prompt" && hook.show(() => hints(project, activity, hook.readInstructions));
  return {
    notice: receipt(promotion?.changes ?? []),
    context: [block, recalled].filter(Boolean).join("\n") || undefined,
  };
}
