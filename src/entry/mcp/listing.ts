import type { ListToolsResult } from "@modelcontextprotocol/server";
import * as z from "zod";
import { TOOLS } from "./tools.ts";

/** The tools as `tools/list` gives them. The build writes this to `tools.json`, so that the server need not load the tools. */
export function listing(): ListToolsResult["tools"] {
  return TOOLS.map(({ name, description, input, readOnly }) => ({
    name,
    description,
    inputSchema: z.toJSONSchema(input, { io: "input" }) as ListToolsResult["tools"][number]["inputSchema"],
    annotations: { readOnlyHint: readOnly, destructiveHint: false, openWorldHint: false },
  }));
}
