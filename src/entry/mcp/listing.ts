import type { ListToolsResult } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { Tool } from "./tool.ts";

export const TOOLS: Tool[] = Object.values(import.meta.glob<{ tool: Tool }>("./tools/*.ts", { eager: true })).map(
  ({ tool }) => tool,
);

/** The tools as `tools/list` gives them. The build writes this to `tools.json`, so that the server need not load the tools. */
export function listing(): ListToolsResult["tools"] {
  return TOOLS.map(({ name, description, input, readOnly }) => ({
    name,
    description,
    inputSchema: z.toJSONSchema(input, { io: "input" }) as ListToolsResult["tools"][number]["inputSchema"],
    annotations: { readOnlyHint: readOnly, destructiveHint: false, openWorldHint: false },
  }));
}
