import { findActions } from "../../domain/activity.ts";
import { clip } from "../../lib/text.ts";
import type { Extractor } from "../extractor.ts";

const MAX_NAME_LENGTH = 200;

/** The name of an MCP tool or a skill, and nothing that was passed to it. */
export const extract: Extractor = (activity) => {
  const named = [...findActions(activity, "mcp"), ...findActions(activity, "skill")];
  return named.map(({ type, name }) => ({ type, name: clip(name, MAX_NAME_LENGTH) }));
};
