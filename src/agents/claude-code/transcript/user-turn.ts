import type { Action } from "../../../domain/activity.ts";
import type { Role } from "../../../domain/message.ts";
import { asArray, asObject, asText, isObject, type JsonObject } from "../../../lib/json.ts";
import { elementText, leadingTag, withoutElements } from "../../markup.ts";
import { ADDED_TAGS, isMachineText } from "../prompts.ts";

interface UserTurn {
  role: Role;
  text: string;
  action?: Action;
  /** A person typed this to the model. */
  isPrompt?: boolean;
}

/** Tells who really speaks in text that the transcript files under the user. */
export function readUserTurn(filed: string, record: JsonObject): UserTurn {
  const stripped = withoutElements(filed, ADDED_TAGS, { keepInline: true });
  const text = stripped === filed ? filed : stripped.trim();
  if (record.isCompactSummary === true) return { role: "compaction", text };

  switch (leadingTag(text)) {
    case "bash-input":
      return { role: "tool", text: "!", action: { type: "command", command: elementText(text, "bash-input") ?? "" } };
    case "bash-stdout":
    case "bash-stderr":
      return { role: "output", text };
    case "local-command-stdout":
    case "local-command-stderr":
      return { role: "output", text, action: { type: "other" } };
    case "command-name":
    case "command-message": {
      const args = elementText(text, "command-args")?.trim();
      const command = `${elementText(text, "command-name") ?? ""} ${args ?? ""}`.trim();
      return { role: args ? "user" : "system", text: command };
    }
  }
  const sender = asObject(record.origin).kind ?? "human";
  if (record.promptSource === "system" || sender !== "human") return { role: "system", text };
  // A skill's body or a command's expansion is a file's contents, and may hold a command's output.
  if (record.isMeta === true) return { role: "output", text, action: { type: "other" } };
  if (record.isSidechain === true || isMachineText(text)) return { role: "system", text };
  return { role: "user", text, isPrompt: true };
}

/** The text of a message's or a tool result's content, without its images and other blocks. */
export function readContentText(content: unknown): string {
  if (typeof content === "string") return content;
  const texts = asArray(content).map((block) => isObject(block) && block.type === "text" && asText(block.text));
  return texts.filter(Boolean).join("\n\n");
}
