import { noteTurn } from "../../../checks/session.ts";
import type { Prompt } from "../../../domain/activity.ts";
import type { Boundary, PromptSent, Reply } from "../../../domain/hook-event.ts";
import { promoteUrgent } from "../../../learn/promote.ts";
import { fingerprint } from "../../../lib/text.ts";
import type { Project } from "../../../project/project.ts";
import { recallForPrompt } from "../../../recall/hints.ts";
import { buildInsights } from "../../../recall/insights.ts";
import { recallPastError } from "../../../recall/past-error.ts";
import { noteSaid } from "../../../recall/recalled.ts";
import type { HookCall } from "../hook-call.ts";
import { noteRequestedCommand } from "./own-call.ts";

/** Learns what a prompt states, and recalls what clearly bears on it. */
export function onPrompt(hook: HookCall, { activity, sessionId }: PromptSent, hasMoved: boolean): Reply {
  const { project } = hook;
  if (activity.kind === "prompt" && hook.step(() => isScheduledPrompt(project, activity))) {
    hook.step(() => noteTurn(project, sessionId));
    return {};
  }
  // A session that has moved in from another project gets no session start here.
  const isNewHere = hasMoved && hook.step(() => !project.sidecar.sessions.get(sessionId));
  const block = isNewHere && hook.show(() => buildInsights(project, hook.place.worktree, hook.readInstructions));
  hook.noteSession("open");
  const events = hook.record(activity);
  const promotion = hook.step(() => promoteUrgent(project, events));
  hook.step(() => noteSaid(project, activity, events));
  hook.step(() => noteTurn(project, sessionId, activity));
  if (activity.kind === "prompt") hook.step(() => noteRequestedCommand(project, activity));
  const recalled = activity.kind === "prompt" && hook.show(() => recallForPrompt(hook, activity));
  const pastError =
    activity.kind === "prompt" &&
    hook.show(() => recallPastError(project, activity, activity.withPastes ?? activity.text));
  return {
    notice: hook.formatReceipt(promotion),
    context: [block, recalled, pastError].filter(Boolean).join("\n") || undefined,
  };
}

/** A durable schedule also fires in later sessions, so its marks are kept under no session's id. */
const ANY_SESSION = "";

/** A prompt that the model scheduled arrives looking like the user's, but the boundary before it lists its text. */
export function noteScheduled(project: Project, { scheduledPrompts }: Boundary): void {
  const hashes = scheduledPrompts.map((prompt) => fingerprint(prompt.trim()));
  project.sidecar.marks.add(ANY_SESSION, "scheduled", hashes);
}

/** If the user types the same words, the transcript says so, and they are learned at the next boundary. */
function isScheduledPrompt(project: Project, prompt: Prompt): boolean {
  return project.sidecar.marks.has(ANY_SESSION, "scheduled", fingerprint(prompt.text));
}
