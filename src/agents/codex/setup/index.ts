import { existsSync } from "node:fs";
import { readText } from "../../../lib/files.ts";
import type { Home } from "../../../lib/home.ts";
import { SERVER_NAME } from "../../../lib/installation.ts";
import { asArray, asObject } from "../../../lib/json.ts";
import { findLcmProgram, isLcmHandler, listHandlers } from "../../hook-file.ts";
import { SettingsFile, saveTogether } from "../../settings-file.ts";
import type { Plan, Setup, Transport } from "../../setup.ts";
import { AGENT_ID, configFolder } from "../client.ts";
import { ConfigFile } from "./config-file.ts";
import { diagnose } from "./diagnose.ts";
import { isTrusted, removeWithTrust, TRUST_ADVICE } from "./trust.ts";
import { buildHooks, buildServer, configFile, hooksFile } from "./wiring.ts";

const SERVER = ["mcp_servers", SERVER_NAME];

export const setup: Setup = { install, uninstall, diagnose, isWorthOffering };

function isWorthOffering(): boolean {
  return existsSync(configFolder()) && !readText(hooksFile())?.includes(`--agent ${AGENT_ID}`);
}

function install(home: Home, transport: Transport): Plan {
  const [hooks, config] = [new SettingsFile(hooksFile(), home), new ConfigFile(configFile())];
  hooks.requireStrictJson("Codex");

  const [server, wantedServer] = [config.get(...SERVER), buildServer()];
  if (
    Object.keys(server).length > 0 &&
    !findLcmProgram(server, "mcp") &&
    !/^lcm,mcp\b/.test(String([server.command, server.args]))
  ) {
    throw config.refusal(`has another MCP server named "${SERVER_NAME}"`);
  }
  // What the user has added to the table, such as `env`, is kept.
  const merged = { ...wantedServer, ...server, command: wantedServer.command, args: wantedServer.args };
  if (JSON.stringify(Object.keys(merged).map((key) => server[key])) !== JSON.stringify(Object.values(merged))) {
    config.removeTable(SERVER);
    config.addTable(SERVER, merged);
  }

  // An event whose hooks are right is left alone, so that they stay trusted.
  const wanted = buildHooks(transport);
  const listOwnGroups = (event: string): unknown[] =>
    asArray(asObject(hooks.value.hooks)[event]).filter((group) => asArray(asObject(group).hooks).some(isLcmHandler));
  const right = Object.keys(wanted).filter(
    (event) => JSON.stringify(listOwnGroups(event)) === JSON.stringify(wanted[event]),
  );
  removeWithTrust(hooks, config, (handler, [, event]) => isLcmHandler(handler) && !right.includes(event));
  for (const [event, groups] of Object.entries(wanted)) {
    for (const group of right.includes(event) ? [] : groups) hooks.push(["hooks", event], group);
  }

  const { value } = hooks;
  const awaitsTrust = listHandlers(value).some(
    ({ handler, path }) => isLcmHandler(handler) && !isTrusted(config, value, path),
  );
  const note = `One step is yours: Codex skips lcm's hooks until you trust them. ${TRUST_ADVICE} Then \`lcm doctor\` confirms it.`;
  return { ...toPlan(home, hooks, config), notes: awaitsTrust ? [note] : [] };
}

function uninstall(home: Home): Plan {
  // A fault in files that lcm was never in is no reason to fail.
  const isMentioned = [hooksFile(), configFile()].some((file) => readText(file)?.includes(SERVER_NAME));
  if (!isMentioned) return { changes: [], notes: [], apply: () => {} };
  const [hooks, config] = [new SettingsFile(hooksFile(), home), new ConfigFile(configFile())];
  removeWithTrust(hooks, config, isLcmHandler);
  if (findLcmProgram(config.get(...SERVER), "mcp")) config.removeTable(SERVER);
  return toPlan(home, hooks, config);
}

function toPlan(home: Home, hooks: SettingsFile, config: ConfigFile): Plan {
  return {
    changes: [
      ...(hooks.isChanged ? [{ what: "the hooks", file: hooks.path }] : []),
      ...(config.isChanged ? [{ what: `the MCP server "${SERVER_NAME}"`, file: config.path }] : []),
    ],
    notes: [],
    apply: () => saveTogether(home, [config, hooks]),
  };
}
