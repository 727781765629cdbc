// A client that runs none of lcm's hooks gets the block from the server instead.
import type { Tool } from "@modelcontextprotocol/server";
import { AGENTS } from "../../agents/index.ts";
import type { Home } from "../../lib/home.ts";
import { openProject } from "../../project/open.ts";
import { safeLogError } from "../../project/safe-log-error.ts";
import { buildInsights } from "../../recall/insights.ts";

/** Some clients ignore a server's instructions, and an editor may keep one server running for days. */
export const RULES_TOOL: Tool = {
  name: "lcm_rules",
  description:
    "The user's standing rules for this project, and what earlier sessions learned. Call it once before you start work, unless you have been given <learned-insights>.",
  inputSchema: { type: "object", properties: {} },
  annotations: { readOnlyHint: true, destructiveHint: false, openWorldHint: false },
};

/** The agents' clients begin their names with their ids. An agent's settings may start the server without any flag. */
export function isHookedClient(clientName: string): boolean {
  const hasFlag = process.argv.some((arg) => /^--(?:agent|plugin)\b/.test(arg));
  return hasFlag || AGENTS.some(({ id }) => clientName.toLowerCase().startsWith(id));
}

/** Nothing is left out, since lcm does not know which instruction files the client loads. A fault yields no block. */
export function readBlock(home: Home, folder: string): string | undefined {
  try {
    const { project, place } = openProject(home, folder);
    try {
      return project.isPaused ? undefined : buildInsights(project, place.worktree)?.text;
    } finally {
      project.close();
    }
  } catch (error) {
    safeLogError(error, { home, origin: RULES_TOOL.name });
    return undefined;
  }
}
