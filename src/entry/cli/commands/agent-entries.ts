// The launcher hands these two to bundles of their own. They are defined here for their help.
import { defineCommand } from "../command.ts";

export const hook = defineCommand("hook", {
  group: "agents",
  summary: "take a hook's payload on stdin; print one JSON object or nothing",
  examples: [["lcm hook < payload.json", "replay a recorded payload"]],
});

export const mcp = defineCommand("mcp", {
  group: "agents",
  summary: "run the MCP server on stdio",
  examples: [["claude mcp add lcm -- lcm mcp", "the tools alone; `lcm install` adds the hooks too"]],
});
