import { clip } from "../../lib/text.ts";
import type { Extractor } from "../extractor.ts";

const MAX_NAME_LENGTH = 200;

/** The name of an MCP tool or a skill, and nothing that was passed to it. */
export const extract: Extractor = (activity) => {
  if (activity.kind !== "tool") return [];
  const { action } = activity;
  if (action.type !== "mcp" && action.type !== "skill") return [];
  return [{ type: action.type, name: clip(action.name, MAX_NAME_LENGTH) }];
};
