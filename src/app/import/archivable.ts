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
  const text = archivableText(entry, redact, keepsToolOutput);
  return text?.trim() ? { ...entry.message, text } : undefined;
}

function archivableText({ message, action }: Entry, redact: Redact, keepsToolOutput: boolean): string | undefined {
  if (message.role === "output") {
    // Output whose source is unknown could be a sensitive file's.
    const isSafe = keepsToolOutput && action && !isOwnAction(action) && !isSensitive(action);
    return isSafe && !quotesSensitiveFile(message.text) ? redact(message.text) : undefined;
  }
  if (message.role === "tool" && action)
    return isOwnAction(action) ? undefined : callText(message.text, action, redact);
  if (action?.type === "question" && action.answers.length) {
    const lines = action.answers.map(
      ({ question, answer }) => `${redact(question)} ${redactAnswer(question, answer, redact)}`,
    );
    return lines.join("\n");
  }
  return redact(message.text);
}

function callText(tool: string, action: Action, redact: Redact): string | undefined {
  if (action.type === "command") return `${tool} ${maskCommand(redact(action.command))}`;
  if (action.type === "file") return isSensitive(action) ? undefined : redact(`${tool} ${action.path}`);
  return redact(action.type === "skill" ? `${tool} ${action.name}` : tool);
}

function isSensitive(action: Action): boolean {
  if (action.type === "command") return touchesSensitivePath(action.command);
  if (action.type === "mcp") return action.namesSensitivePath === true;
  return action.type === "file" && isSensitivePath(action.path);
}
