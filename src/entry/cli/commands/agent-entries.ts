// The launcher hands these two to bundles of their own. They are defined here for their help.
import { DEFAULT_AGENT } from "../../../agents/index.ts";
import { defineCommand } from "../command.ts";

export const hook = defineCommand("hook", {
  group: "agents",
  summary: "take a hook's payload on stdin; print one JSON object or nothing",
  examples: [["lcm hook < payload.json", "replay a recorded payload"]],
}).option("--agent <id>", "the agent that calls it", DEFAULT_AGENT.id);

export const mcp = defineCommand("mcp", {
  group: "agents",
  summary: "run the MCP server on stdio",
  examples: [
    ["lcm mcp", "what to give an MCP client, for the rules and tools alone; `lcm install` adds the hooks too"],
  ],
})
  .option("--agent <id>", "the agent that calls it", DEFAULT_AGENT.id)
  .option("--project <folder>", "the project, for a client that starts it in another folder");
