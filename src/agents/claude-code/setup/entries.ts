// Where the client's settings are, and what they enable.
import { homedir } from "node:os";
import { join } from "node:path";
import { cacheUntilChanged, readJsonObject } from "../../../lib/files.ts";
import { asObject } from "../../../lib/json.ts";
import { hasLcmHooks } from "../../hook-file.ts";
import { configFolder } from "../client.ts";

/** The user's settings, which hold hooks and enabled plugins. */
export function settingsFile(): string {
  return join(configFolder(), "settings.json");
}

/** The client's state, which holds the user's MCP servers. It lies beside the default folder, but in a chosen one. */
export function stateFile(): string {
  return join(process.env.CLAUDE_CONFIG_DIR ? configFolder() : homedir(), ".claude.json");
}

/** Whether the hooks of `lcm install` are active. The plugin's server asks at every hook, so the answer is kept. */
export const isInstalledInSettings = cacheUntilChanged(
  () => [settingsFile()],
  () => {
    try {
      return hasLcmHooks(readJsonObject(settingsFile()));
    } catch {
      return false;
    }
  },
);

/** The ids, such as `name@marketplace`, under which the plugin with this name is enabled. */
export function listEnabledPlugins(settings: unknown, name: string): string[] {
  const plugins = asObject(asObject(settings).enabledPlugins);
  return Object.keys(plugins).filter((id) => id.startsWith(`${name}@`) && plugins[id] === true);
}
