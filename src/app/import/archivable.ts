import type { Entry } from "../../agents/agent.ts";
import { isOwnAction } from "../../capture/own-actions.ts";
import type { Action } from "../../domain/activity.ts";
import type { Message } from "../../domain/message.ts";
import { redactAnswer } from "../../lib/privacy/answers.ts";
import { maskCommand } from "../../lib/privacy/mask-command.ts";
import type { Redact } from "../../lib/privacy/redact.ts";
import { isSensitivePath, quotesSensitiveFile, touchesSensitivePath } from "../../lib/privacy/sensitive-paths.ts";

/** An entry's message as it may be archived; nothing when it must be left out. */
export function archivable(entry: Entry, redact: Redact, keepsToolOutput: boolean): Message | undefined {
  if (entry.message.role === "tool" && entry.action) return archivableCall(entry.message, entry.action, redact);
  const text = archivableText(entry, redact, keepsToolOutput);
  return text?.trim() ? { ...entry.message, text } : undefined;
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
    return isSensitive(action) ? undefined : { ...message, action: action.operation, text: redact(action.path) };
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
