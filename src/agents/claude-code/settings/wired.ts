import { existsSync } from "node:fs";
import { join } from "node:path";
import { readJsonObject } from "../../../lib/files.ts";
import { asArray, asObject, asText, type JsonObject } from "../../../lib/json.ts";
import type { Program } from "../../program.ts";
import { configFolder } from "../config-folder.ts";
import { PLUGIN_NAME, PLUGIN_ROOT, SERVER_NAME, type Transport } from "../wiring.ts";
import { enabledPlugins, handlersIn, isLcmHandler, isWarmHandler, lcmProgram } from "./entries.ts";
import { settingsFile, stateFile } from "./files.ts";

const MANIFEST = ".claude-plugin/plugin.json";

/** What the client will run for lcm. */
export interface Wired {
  source: "settings" | "plugin";
  transport: Transport;
  /** The events that have one of lcm's hooks. */
  events: string[];
  /** `lcm hook` and `lcm mcp`, each distinct program once. */
  hooks: Program[];
  server: Program | undefined;
  /** What the client adds to their environment. */
  env?: NodeJS.ProcessEnv;
}

/** lcm's active wiring: that of `lcm install`, else of an enabled plugin. Like the client, it skips invalid JSON. */
export function readWired(): Wired | undefined {
  const settings = readJsonObject(settingsFile());
  return wiredBy("settings", settings, readJsonObject(stateFile())) ?? wiredByPlugins(settings)[0];
}

function wiredBy(source: Wired["source"], hookFile: JsonObject, serverFile: JsonObject): Wired | undefined {
  const ours = handlersIn(hookFile).filter(({ handler }) => isLcmHandler(handler));
  if (ours.length === 0) return undefined;
  const hooks = ours.flatMap(({ handler }) => lcmProgram(handler, "hook") ?? []);
  return {
    source,
    transport: ours.some(({ handler }) => isWarmHandler(handler)) ? "mcp" : "command",
    events: [...new Set(ours.map(({ path }) => String(path[1])))],
    hooks: [...new Map(hooks.map((hook) => [JSON.stringify(hook), hook])).values()],
    server: lcmProgram(asObject(serverFile.mcpServers)[SERVER_NAME], "mcp"),
  };
}

/** The predecessor's plugin has the same name, but none of lcm's hooks. */
function wiredByPlugins(settings: JsonObject): Wired[] {
  return enabledPlugins(settings, PLUGIN_NAME).flatMap((id) => wiredByPlugin(id) ?? []);
}

function wiredByPlugin(id: string): Wired | undefined {
  const root = pluginRoot(id);
  if (!root) return undefined;
  const manifest = readJsonObject(join(root, MANIFEST));
  const wired = wiredBy("plugin", manifest, manifest);
  const rooted = (program: Program): Program => ({
    ...program,
    args: program.args?.map((arg) => arg.replace(PLUGIN_ROOT, () => root)),
  });
  return (
    wired && {
      ...wired,
      env: { CLAUDE_PLUGIN_ROOT: root },
      hooks: wired.hooks.map(rooted),
      server: wired.server && rooted(wired.server),
    }
  );
}

/** A plugin that is its own local marketplace runs from there, and any other from the client's copy. */
function pluginRoot(id: string): string | undefined {
  const registry = (name: string): JsonObject => readJsonObject(join(configFolder(), "plugins", name));
  const source = asObject(asObject(registry("known_marketplaces.json")[id.slice(id.indexOf("@") + 1)]).source);
  const [installed] = asArray(asObject(registry("installed_plugins.json").plugins)[id]);
  const folders = [asText(source.path), asText(asObject(installed).installPath)];
  return folders.find((folder) => folder && existsSync(join(folder, MANIFEST)));
}
