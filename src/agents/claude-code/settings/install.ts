import { rmSync } from "node:fs";
import { readJsonObject, writePrivateFile } from "../../../lib/files.ts";
import type { Home } from "../../../lib/home.ts";
import { asArray, asObject } from "../../../lib/json.ts";
import { hookProgram, serverProgram } from "../../program.ts";
import { hookSettings, PLUGIN_ID, PLUGIN_NAME, SERVER_NAME, type Transport } from "../wiring.ts";
import { type Blanks, ClientFile } from "./client-file.ts";
import { enabledPlugins, handlersIn, isLcmHandler, lcmProgram } from "./entries.ts";
import { settingsFile, stateFile } from "./files.ts";
import {
  isPredecessorHandler,
  isPredecessorServer,
  PREDECESSOR_SERVER_NAMES,
  predecessorPlugins,
} from "./predecessor.ts";

/** Edits to the client's two files. Nothing is written until `applyChange`. */
export interface WiringChange {
  settings: ClientFile;
  state: ClientFile;
  /** lcm's own plugin is enabled too. */
  hasPlugin: boolean;
}

export interface Installation extends WiringChange {
  /** What was taken out of the predecessor's wiring. */
  replaced: { hooks: number; servers: number; plugins: string[] };
}

export function planInstall(home: Home, transport: Transport): Installation {
  const change = openFiles(home);
  const { settings, state } = change;
  settings.requireStrictJson();
  state.requireStrictJson();
  removeLcm(change);

  const replaced = {
    hooks: removeHandlers(settings, isPredecessorHandler),
    servers: removePredecessorServers(settings) + removePredecessorServers(state),
    plugins: predecessorPlugins(settings.value),
  };
  for (const id of replaced.plugins) settings.replace(["enabledPlugins", id], false);

  if (serverIn(state, SERVER_NAME) !== undefined) throw state.refusal(`has another MCP server named "${SERVER_NAME}"`);
  state.put(["mcpServers"], SERVER_NAME, { type: "stdio", ...serverProgram() });
  const hooks = hookSettings((event) => hookProgram({ warns: event === "SessionStart" }), SERVER_NAME, transport);
  for (const [event, groups] of Object.entries(hooks)) {
    for (const group of groups) settings.push(["hooks", event], group);
  }
  return { ...change, replaced };
}

export function planUninstall(home: Home): WiringChange {
  const change = openFiles(home);
  removeLcm(change);
  return change;
}

/** Writes both files or neither: hooks without their server would show an error at every tool call. */
export function applyChange(home: Home, { settings, state }: WiringChange): void {
  const saved: ClientFile[] = [];
  try {
    for (const file of [state, settings].filter((file) => file.isChanged)) {
      file.save();
      saved.push(file);
    }
    recordBlanks(home, saved);
  } catch (error) {
    for (const file of saved) file.restore();
    throw error;
  }
}

function openFiles(home: Home): WiringChange {
  const blanks = recordedBlanks(home);
  const settings = new ClientFile(settingsFile(), blanks[settingsFile()]);
  const state = new ClientFile(stateFile(), blanks[stateFile()]);
  return { settings, state, hasPlugin: enabledPlugins(settings.value, PLUGIN_NAME).includes(PLUGIN_ID) };
}

function removeLcm({ settings, state }: WiringChange): void {
  removeHandlers(settings, isLcmHandler);
  if (lcmProgram(serverIn(state, SERVER_NAME), "mcp")) state.remove(["mcpServers", SERVER_NAME]);
}

/** Returns how many went. A group goes with its last handler. */
function removeHandlers(settings: ClientFile, shouldGo: (handler: unknown) => boolean): number {
  const leaving = handlersIn(settings.value).filter(({ handler }) => shouldGo(handler));
  // Last first, so that the paths of the others stay true.
  for (const { path } of leaving.toReversed()) {
    const [, event = "", groupIndex] = path;
    const group = asArray(asObject(settings.value.hooks)[event])[Number(groupIndex)];
    settings.remove(asArray(asObject(group).hooks).length > 1 ? path : path.slice(0, 3));
  }
  return leaving.length;
}

function removePredecessorServers(file: ClientFile): number {
  const names = PREDECESSOR_SERVER_NAMES.filter((name) => isPredecessorServer(serverIn(file, name)));
  for (const name of names) file.remove(["mcpServers", name]);
  return names.length;
}

function serverIn(file: ClientFile, name: string): unknown {
  return asObject(file.value.mcpServers)[name];
}

function recordedBlanks(home: Home): Record<string, Blanks> {
  return readJsonObject(home.installRecord) as Record<string, Blanks>;
}

function recordBlanks(home: Home, files: ClientFile[]): void {
  const byFile = { ...recordedBlanks(home), ...Object.fromEntries(files.map(({ path, blanks }) => [path, blanks])) };
  const needed = Object.entries(byFile).filter(([, blanks]) => Object.keys(blanks).length > 0);
  if (needed.length > 0) writePrivateFile(home.installRecord, JSON.stringify(Object.fromEntries(needed)));
  else rmSync(home.installRecord, { force: true });
}
