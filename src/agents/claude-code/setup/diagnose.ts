// Finds what the client will run for lcm, and the settings that keep it from doing so.
import { join } from "node:path";
import { listFolder, readJsonObject, readText } from "../../../lib/files.ts";
import { SERVER_NAME } from "../../../lib/installation.ts";
import { asArray, asObject, asText, type JsonObject, parseJson } from "../../../lib/json.ts";
import { findLcmProgram, hasLcmHooks, isLcmHandler, isWarmHandler, listHandlers } from "../../hook-file.ts";
import type { Installed, Problem, SetupReport } from "../../setup.ts";
import { configFolder } from "../client.ts";
import { listEnabledPlugins, settingsFile, stateFile } from "./entries.ts";
import { PLUGIN_NAME, PLUGIN_ROOT, PLUGIN_SERVER_NAME, pluginWiring } from "./wiring.ts";

const MANIFEST = ".claude-plugin/plugin.json";

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

/** The entries of `lcm install` count first, since the plugin stays silent beside them. */
export function diagnose(
  folders: string[],
  managedFolder = MANAGED_FOLDERS[process.platform] ?? "/etc/claude-code",
): SetupReport {
  const file = settingsFile();
  const text = readText(file)?.trim();
  if (text && parseJson(text) === undefined) {
    const message = `${file} is not valid JSON, so Claude Code ignores its hooks.`;
    return { file, problems: [{ message, next: "Mend it, then run `lcm install`." }] };
  }

  const settings = readJsonObject(file);
  const root = hasLcmHooks(settings) ? undefined : findPluginRoot(settings);
  const hookFile = root ? readJsonObject(join(root, MANIFEST)) : settings;
  if (!hasLcmHooks(hookFile)) return { file, problems: [] };

  const installed = describeInstalled(hookFile, root);
  const problems = [
    ...findSwitches(listScopes(folders, managedFolder), root ? PLUGIN_SERVER_NAME : SERVER_NAME),
    ...findFaultyHooks(hookFile).map((message) => ({ message, next: installed.remedy })),
  ];
  return { file, problems, installed };
}

/** A plugin that is its own local marketplace runs from there, and any other from the client's copy. */
function findPluginRoot(settings: JsonObject): string | undefined {
  const readRegistry = (name: string): JsonObject => readJsonObject(join(configFolder(), "plugins", name));
  const folders = listEnabledPlugins(settings, PLUGIN_NAME).flatMap((id) => {
    const marketplace = asObject(readRegistry("known_marketplaces.json")[id.slice(id.indexOf("@") + 1)]);
    const [copy] = asArray(asObject(readRegistry("installed_plugins.json").plugins)[id]);
    return [asText(asObject(marketplace.source).path), asText(asObject(copy).installPath)];
  });
  // The predecessor's plugin has the same name, but none of lcm's hooks.
  return folders.find((folder) => folder && hasLcmHooks(readJsonObject(join(folder, MANIFEST))));
}

function describeInstalled(hookFile: JsonObject, pluginRoot: string | undefined): Installed {
  const handlers = listHandlers(hookFile).map(({ handler }) => handler);
  const servers = asObject((pluginRoot ? hookFile : readJsonObject(stateFile())).mcpServers);
  const findProgram = (entry: unknown, subcommand: "hook" | "mcp") => {
    const program = findLcmProgram(entry, subcommand);
    return (
      program && { ...program, args: program.args?.map((arg) => arg.replace(PLUGIN_ROOT, () => pluginRoot ?? "")) }
    );
  };
  const hooks = handlers.flatMap((handler) => findProgram(handler, "hook") ?? []);
  return {
    where: pluginRoot ? "by the plugin" : `in ${settingsFile()}`,
    remedy: pluginRoot ? "Reinstall the plugin, or run `lcm install`." : "Run `lcm install` to write it anew.",
    transport: handlers.some(isWarmHandler) ? "mcp" : "command",
    hooks: [...new Map(hooks.map((hook) => [JSON.stringify(hook), hook])).values()],
    server: findProgram(servers[SERVER_NAME], "mcp"),
    buildEnvironment: (folder) => ({
      CLAUDE_PROJECT_DIR: folder,
      CLAUDE_PLUGIN_ROOT: pluginRoot ?? "",
      // Doctor may itself run in a headless or a private session, where a rule would rightly not be recalled.
      CLAUDE_CODE_ENTRYPOINT: "cli",
      CLAUDE_CODE_SKIP_PROMPT_HISTORY: "",
    }),
    buildPayloads: (prompt) => ({
      prompted: { hook_event_name: "UserPromptSubmit", session_id: "doctor-1", prompt },
      started: { hook_event_name: "SessionStart", session_id: "doctor-2", source: "startup" },
    }),
  };
}

function findFaultyHooks(hookFile: JsonObject): string[] {
  const ours = listHandlers(hookFile).filter(({ handler }) => isLcmHandler(handler));
  if (process.platform !== "win32" && ours.some(({ handler }) => asObject(handler).args)) {
    return [
      "The hooks were written by an earlier lcm, and are unsafe. A client that drops their `args` can execute text from the conversation.",
    ];
  }
  const missing = Object.keys(pluginWiring().hooks).filter((event) => !ours.some(({ path }) => path[1] === event));
  return missing.length > 0 ? [`The wiring lacks hooks for ${missing.join(", ")}.`] : [];
}

interface Scope {
  source: string;
  settings: JsonObject;
}

/** All settings that lie in files, the strongest last. */
function listScopes(folders: string[], managedFolder: string): Scope[] {
  const dropIns = join(managedFolder, "managed-settings.d");
  const files = [
    settingsFile(),
    ...["settings.json", "settings.local.json"].flatMap((name) =>
      folders.map((folder) => join(folder, ".claude", name)),
    ),
    join(managedFolder, "managed-settings.json"),
    ...listFolder(dropIns)
      .filter((name) => name.endsWith(".json"))
      .sort()
      .map((name) => join(dropIns, name)),
    join(configFolder(), "remote-settings.json"),
  ];
  // This is where the client's `/mcp` menu records the servers that it has switched off.
  const projects = asObject(readJsonObject(stateFile()).projects);
  return [
    ...folders.map((folder) => ({ source: `${stateFile()} (under ${folder})`, settings: asObject(projects[folder]) })),
    ...files.map((source) => ({ source, settings: readJsonObject(source) })),
  ];
}

/** The settings that switch off lcm's hooks or its server. A flag is decided by the strongest scope, and lists add up. */
function findSwitches(scopes: Scope[], server: string): Problem[] {
  const flags = ["disableAllHooks", "allowManagedHooksOnly"].flatMap((key) => {
    const scope = scopes.findLast(({ settings }) => key in settings);
    if (scope?.settings[key] !== true) return [];
    return {
      message: `${key} is set in ${scope.source}, and can switch off lcm's hooks.`,
      next: `Remove ${key} there, or ask your administrator to.`,
    };
  });
  const namesServer = (item: unknown): boolean => (asObject(item).serverName ?? item) === server;
  const lists = ["disabledMcpServers", "deniedMcpServers"].flatMap((key) => {
    const scope = scopes.find(({ settings }) => asArray(settings[key]).some(namesServer));
    if (!scope) return [];
    return { message: `${key} in ${scope.source} lists lcm's MCP server.`, next: `Remove "${server}" from that list.` };
  });
  return [...flags, ...lists];
}
