import { homedir } from "node:os";
import { join, resolve } from "node:path";

export const AGENT_ID = "claude-code";

/** The client's names for lcm's tools, as `lcm install` and as the plugin provide them. */
export const OWN_TOOLS = "^mcp__(?:lcm|plugin_lcm_lcm)__(lcm_[a-z]+)$";

/** Where Claude Code keeps its settings and transcripts. */
export function configFolder(): string {
  return resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"));
}
