import type { ListToolsResult } from "@modelcontextprotocol/server";
import { describeTool, type Tool } from "./tool.ts";

export const TOOLS: Tool[] = Object.values(import.meta.glob<{ tool: Tool }>("./tools/*.ts", { eager: true })).map(
  ({ tool }) => tool,
);

/** The build writes this to `tools.json`, so that the server need not load the tools. */
export function listing(): ListToolsResult["tools"] {
  return TOOLS.map(describeTool);
}
