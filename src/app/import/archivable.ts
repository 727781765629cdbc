import type { Entry } from "../../agents/agent.ts";
import { isOwnAction } from "../../capture/own-actions.ts";
import type { Action } from "../../domain/activity.ts";
import { changesFile } from "../../domain/activity.ts";
import type { Message } from "../../domain/message.ts";
import { redactAnswer } from "../../lib/privacy/answers.ts";
import { maskCommand } from "../../lib/privacy/mask-command.ts";
import type { Redact } from "../../lib/privacy/redact.ts";
import { isSensitivePath, quotesSensitiveFile, touchesSensitivePath } from "../../lib/privacy/sensitive-paths.ts";
import { type Pause, wasPaused } from "../../project/pauses.ts";
import type { Project } from "../../project/project.ts";

/** An entry's message as it may be archived; nothing when it must be left out. */
export function toArchivedMessage(entry: Entry, redact: Redact, keepsToolOutput: boolean): Message | undefined {
  if (entry.message.role === "tool" && entry.action) return archivableCall(entry.message, entry.action, redact);
  const text = archivableText(entry, redact, keepsToolOutput);
  return text?.trim() ? { ...entry.message, text } : undefined;
}

/** Marks the edits that changed nothing. A call's outcome comes with the call, or in a later entry that names its id. */
export function markFailedEdits(entries: Entry[]): Entry[] {
  const failed = new Set<Action | string>(
    entries.flatMap(({ activity }) =>
      activity?.kind === "tool" && ["failed", "refused", "cancelled"].includes(activity.outcome.status)
        ? [activity.id, ...activity.actions]
        : [],
    ),
  );
  for (const { message, action, callId, activity } of entries) {
    if (message.role !== "tool" || action?.type !== "file" || !changesFile(action.operation)) continue;
    if (failed.has(action) || (!activity && callId && failed.has(callId))) message.action = "failed-edit";
  }
  return entries;
}

function archivableText({ message, action }: Entry, redact: Redact, keepsToolOutput: boolean): string | undefined {
  if (message.role === "output") {
    // Output whose source is unknown could be a sensitive file's.
    const isSafe = keepsToolOutput && action && !isOwnAction(action) && !isSensitive(action);
    return isSafe && !quotesSensitiveFile(message.text) ? redact(message.text) : undefined;
  }
  if (action?.type === "question" && action.answers.length) {
    const lines = action.answers.map(
      ({ question, answer }) => `${redact(question)} ${redactAnswer(question, answer, redact)}`,
    );
    return lines.join("\n");
  }
  return redact(message.text);
}

function archivableCall(message: Message, action: Action, redact: Redact): Message | undefined {
  if (isOwnAction(action)) return undefined;
  if (action.type === "file") {
    if (isSensitive(action)) return undefined;
    return { ...message, action: message.action ?? action.operation, text: redact(action.path) };
  }
  const text =
    action.type === "command" ? maskCommand(redact(action.command)) : "name" in action ? redact(action.name) : "";
  return { ...message, action: message.action ?? action.type, text };
}

function isSensitive(action: Action): boolean {
  if (action.type === "command") return touchesSensitivePath(action.command);
  if (action.type === "mcp") return action.namesSensitivePath === true;
  return action.type === "file" && isSensitivePath(action.path);
}

/** Tells which messages of one transcript must never be kept: those said during a pause, or before a purge or a prune. */
export function createExclusionTest(
  project: Project,
): (message: Pick<Message, "sessionId" | "at" | "role">) => boolean {
  const sessions = new Map<string, { gaps: Pause[]; beganAt: number }>();
  const describeSession = ({
    sessionId,
    at,
  }: Pick<Message, "sessionId" | "at">): { gaps: Pause[]; beganAt: number } => {
    const purgedAt = project.purges.get(sessionId);
    if (purgedAt !== undefined) return { gaps: [...project.pauses, { from: 0, to: purgedAt }], beganAt: 0 };
    const gaps = project.pauses;
    return { gaps, beganAt: Math.min(at, (gaps.length && project.archive.sessions(sessionId)[0]?.startedAt) || at) };
  };
  const { prunedUntil } = project;
  return (message) => {
    if (prunedUntil && message.at <= prunedUntil) return true;
    const session = sessions.get(message.sessionId) ?? describeSession(message);
    sessions.set(message.sessionId, session);
    // The client's summary retells all that came before it.
    return wasPaused(session.gaps, message.role === "compaction" ? session.beganAt : message.at, message.at);
  };
}
