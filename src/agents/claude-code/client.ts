import { homedir } from "node:os";
import { join, resolve } from "node:path";

export const AGENT_ID = "claude-code";

/** Where Claude Code keeps its settings and transcripts. */
export function configFolder(): string {
  return resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"));
}
