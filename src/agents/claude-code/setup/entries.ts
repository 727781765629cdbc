// Where the client's settings are, and which entries in them are lcm's.
import { homedir } from "node:os";
import { join } from "node:path";
import { cacheUntilChanged, readJsonObject } from "../../../lib/files.ts";
import { HOOK_TOOL } from "../../../lib/installation.ts";
import { asArray, asObject, asText, type JsonObject } from "../../../lib/json.ts";
import type { Program } from "../../program.ts";
import { configFolder } from "../client.ts";

const LCM_COMMAND = /[\s\\/]lcm\.mjs["']? (hook|mcp)(?:\s|$)/;

/** A hook handler, and the keys that lead to it from the top of its file. */
interface PlacedHandler {
  path: (string | number)[];
  handler: unknown;
}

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

export function hasLcmHooks(hookFile: JsonObject): boolean {
  return listHandlers(hookFile).some(({ handler }) => isLcmHandler(handler));
}

/** Every hook handler in a settings file or a plugin's manifest. */
export function listHandlers(settings: unknown): PlacedHandler[] {
  return Object.entries(asObject(asObject(settings).hooks)).flatMap(([event, groups]) =>
    asArray(groups).flatMap((group, groupIndex) =>
      asArray(asObject(group).hooks).map((handler, index) => ({
        path: ["hooks", event, groupIndex, "hooks", index],
        handler,
      })),
    ),
  );
}

/** The program of a hook or server entry, when it runs that subcommand of some copy of lcm. */
export function findLcmProgram(entry: unknown, subcommand: "hook" | "mcp"): Program | undefined {
  const command = asText(asObject(entry).command);
  if (!command || LCM_COMMAND.exec(toCommandLine(entry))?.[1] !== subcommand) return undefined;
  const { args } = asObject(entry);
  return { command, args: Array.isArray(args) ? args.map(String) : undefined };
}

/** An entry's command and arguments as one text, to match against. It is not fit to run. */
export function toCommandLine(entry: unknown): string {
  const { command, args } = asObject(entry);
  return [command, ...asArray(args)].join(" ");
}

export function isWarmHandler(handler: unknown): boolean {
  return asObject(handler).tool === HOOK_TOOL;
}

export function isLcmHandler(handler: unknown): boolean {
  return isWarmHandler(handler) || findLcmProgram(handler, "hook") !== undefined;
}

/** The ids, such as `name@marketplace`, under which the plugin with this name is enabled. */
export function listEnabledPlugins(settings: unknown, name: string): string[] {
  const plugins = asObject(asObject(settings).enabledPlugins);
  return Object.keys(plugins).filter((id) => id.startsWith(`${name}@`) && plugins[id] === true);
}
