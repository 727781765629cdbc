import type { Home } from "../../../lib/home.ts";
import { SERVER_NAME } from "../../../lib/installation.ts";
import { asObject } from "../../../lib/json.ts";
import { pluralize } from "../../../lib/text.ts";
import { findLcmProgram, isLcmHandler, removeHandlers, toCommandLine } from "../../hook-file.ts";
import { hookProgram, serverProgram } from "../../program.ts";
import { SettingsFile, saveTogether } from "../../settings-file.ts";
import type { Plan, Transport } from "../../setup.ts";
import { listEnabledPlugins, settingsFile, stateFile } from "./entries.ts";
import { hookSettings, PLUGIN_ID, PLUGIN_NAME } from "./wiring.ts";

// The entries that @lossless-claude/lcm leaves behind. Its early releases ran a bare `lcm compact` before compaction.
const PREDECESSOR_NAMES = ["lcm", "lossless-claude"];
const PREDECESSOR_PROGRAM = String.raw`(?:^|[\s"'/\\])(?:lcm|lossless-claude)(?:\.m?js)?["']?`;
const PREDECESSOR_COMMANDS = "restore|post-tool|user-prompt|compact --hook|session-end|session-snapshot";
const PREDECESSOR_HOOK = new RegExp(
  String.raw`${PREDECESSOR_PROGRAM} (?:(?:${PREDECESSOR_COMMANDS})(?:\s|$)|compact$)`,
);
const PREDECESSOR_SERVER = new RegExp(`${PREDECESSOR_PROGRAM} mcp$|lossless-claude`);

interface Files {
  settings: SettingsFile;
  state: SettingsFile;
}

export function install(home: Home, transport: Transport): Plan {
  const files = openFiles(home);
  const { settings, state } = files;
  for (const file of [settings, state]) file.requireStrictJson("Claude Code");
  removeLcm(files);
  const replaces = removePredecessor(files);

  if (findServer(state, SERVER_NAME) !== undefined)
    throw state.refusal(`has another MCP server named "${SERVER_NAME}"`);
  state.put(["mcpServers"], SERVER_NAME, { type: "stdio", ...serverProgram() });
  const hooks = hookSettings((event) => hookProgram({ warns: event === "SessionStart" }), SERVER_NAME, transport);
  for (const [event, groups] of Object.entries(hooks)) {
    for (const group of groups) settings.push(["hooks", event], group);
  }
  const pluginNote = "lcm's plugin is enabled too. It stays silent while this wiring is in place.";
  return { ...toPlan(home, files, pluginNote), replaces };
}

export function uninstall(home: Home): Plan {
  const files = openFiles(home);
  removeLcm(files);
  return toPlan(home, files, `lcm's plugin is still enabled. Remove it with: claude plugin uninstall ${PLUGIN_ID}`);
}

function openFiles(home: Home): Files {
  return { settings: new SettingsFile(settingsFile(), home), state: new SettingsFile(stateFile(), home) };
}

function toPlan(home: Home, { settings, state }: Files, pluginNote: string): Plan {
  return {
    changes: [
      ...(settings.isChanged ? [{ what: "the hooks", file: settings.path }] : []),
      ...(state.isChanged ? [{ what: `the MCP server "${SERVER_NAME}"`, file: state.path }] : []),
    ],
    notes: listEnabledPlugins(settings.value, PLUGIN_NAME).includes(PLUGIN_ID) ? [pluginNote] : [],
    apply: () => saveTogether(home, [state, settings]),
  };
}

function removeLcm({ settings, state }: Files): void {
  removeHandlers(settings, isLcmHandler);
  if (findLcmProgram(findServer(state, SERVER_NAME), "mcp")) state.remove(["mcpServers", SERVER_NAME]);
}

/** Returns what was taken out, in words, or undefined if the predecessor was not there. */
function removePredecessor({ settings, state }: Files): string | undefined {
  const hooks = removeHandlers(settings, (handler) => PREDECESSOR_HOOK.test(toCommandLine(handler)));
  const servers = removePredecessorServers(settings) + removePredecessorServers(state);
  const plugins = PREDECESSOR_NAMES.flatMap((name) => listEnabledPlugins(settings.value, name)).filter(
    (id) => id !== PLUGIN_ID,
  );
  for (const id of plugins) settings.replace(["enabledPlugins", id], false);
  const parts = [
    hooks && `${pluralize(hooks, "hook")} removed`,
    servers && `${pluralize(servers, "MCP server")} removed`,
    ...plugins.map((id) => `plugin ${id} disabled`),
  ].filter(Boolean);
  return parts.length > 0 ? `@lossless-claude/lcm: ${parts.join(", ")}` : undefined;
}

function removePredecessorServers(file: SettingsFile): number {
  const names = PREDECESSOR_NAMES.filter((name) => PREDECESSOR_SERVER.test(toCommandLine(findServer(file, name))));
  for (const name of names) file.remove(["mcpServers", name]);
  return names.length;
}

function findServer(file: SettingsFile, name: string): unknown {
  return asObject(file.value.mcpServers)[name];
}
