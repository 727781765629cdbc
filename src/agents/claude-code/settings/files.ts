import { homedir } from "node:os";
import { join } from "node:path";
import { configFolder } from "../config-folder.ts";

/** The user's settings, which hold hooks and enabled plugins. */
export function settingsFile(): string {
  return join(configFolder(), "settings.json");
}

/** The client's state, which holds the user's MCP servers. It lies beside the default folder, but in a chosen one. */
export function stateFile(): string {
  return join(process.env.CLAUDE_CONFIG_DIR ? configFolder() : homedir(), ".claude.json");
}
