import type { Action, Activity } from "../../../domain/activity.ts";
import type { Message } from "../../../domain/message.ts";
import { asArray, asText, isObject } from "../../../lib/json.ts";

/** One thing that a transcript tells. Nothing in it is redacted yet. */
export interface Entry {
  /** For a `tool` message, the text is the tool's name. */
  message: Message;
  /** The call that a `tool` or `output` message belongs to. */
  action?: Action;
  /** For a `tool` message, the id by which its result will name it. */
  callId?: string;
  activity?: Activity;
}

/** The text of a message's or a tool result's content, without its images and other blocks. */
export function textOfContent(content: unknown): string {
  if (typeof content === "string") return content;
  const texts = asArray(content).map((block) => isObject(block) && block.type === "text" && asText(block.text));
  return texts.filter(Boolean).join("\n\n");
}
