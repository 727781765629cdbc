// Finds what Codex will run for lcm, and the settings that keep it from doing so.
import { readText } from "../../../lib/files.ts";
import { SERVER_NAME } from "../../../lib/installation.ts";
import { asObject, type JsonObject, parseJson } from "../../../lib/json.ts";
import { findLcmProgram, isLcmHandler, isWarmHandler, listHandlers } from "../../hook-file.ts";
import type { Installed, Problem, SetupReport } from "../../setup.ts";
import { AGENT_ID } from "../client.ts";
import { ConfigFile } from "./config-file.ts";
import { isTrusted, TRUST_ADVICE } from "./trust.ts";
import { buildHooks, configFile, hooksFile } from "./wiring.ts";

const REMEDY = `Run \`lcm install --agent ${AGENT_ID}\` to write it anew.`;
const TOP_LEVEL_KEYS = ["hooks", "description"];

export function diagnose(): SetupReport {
  const file = hooksFile();
  const text = readText(file) ?? "";
  const hookFile = asObject(parseJson(text));
  const ours = listHandlers(hookFile).filter(({ handler }) => isLcmHandler(handler));
  if (ours.length === 0) {
    const isBroken = text.includes("lcm.cjs") && parseJson(text) === undefined;
    return {
      file,
      problems: isBroken
        ? [{ message: `${file} is not valid JSON, so Codex ignores its hooks.`, next: "Mend it." }]
        : [],
    };
  }

  const config = new ConfigFile(configFile());
  const server = config.get("mcp_servers", SERVER_NAME);
  const missing = Object.keys(buildHooks("mcp")).filter((event) => !ours.some(({ path }) => path[1] === event));
  const untrusted = ours.filter(({ path }) => !isTrusted(config, hookFile, path));
  const unknown = findUnknownEntry(hookFile);
  const problems: (Problem | false)[] = [
    unknown !== undefined && {
      message: `${file} has ${unknown}, which makes Codex ignore the whole file.`,
      next: "Remove that.",
    },
    config.get("features").hooks === false && {
      message: `${config.path} switches all hooks off.`,
      next: "Remove `hooks = false` under [features].",
    },
    server.enabled === false && {
      message: `${config.path} switches lcm's MCP server off.`,
      next: `Remove \`enabled = false\` under [mcp_servers.${SERVER_NAME}].`,
    },
    missing.length > 0 && { message: `The wiring lacks hooks for ${missing.join(", ")}.`, next: REMEDY },
    untrusted.length > 0 && {
      message: `Codex skips ${untrusted.length} of lcm's ${ours.length} hooks: they are not trusted yet, have changed since, or are switched off.`,
      next: TRUST_ADVICE,
    },
  ];
  const installed = describeInstalled(
    ours.map(({ handler }) => handler),
    server,
  );
  return { file, problems: problems.filter((problem) => problem !== false), installed };
}

function findUnknownEntry(hookFile: JsonObject): string | undefined {
  const key = Object.keys(hookFile).find((each) => !TOP_LEVEL_KEYS.includes(each));
  if (key) return `the key "${key}"`;
  return listHandlers(hookFile).some(({ handler }) => asObject(handler).type === "http")
    ? 'a hook of type "http"'
    : undefined;
}

function describeInstalled(handlers: unknown[], server: JsonObject): Installed {
  const hooks = handlers.flatMap((handler) => findLcmProgram(handler, "hook") ?? []);
  return {
    where: `in ${hooksFile()}`,
    remedy: REMEDY,
    transport: handlers.some(isWarmHandler) ? "mcp" : "command",
    hooks: [...new Map(hooks.map((hook) => [hook.command, hook])).values()],
    server: findLcmProgram(server, "mcp"),
    buildEnvironment: () => ({}),
    buildPayloads: (prompt) => ({
      prompted: { hook_event_name: "UserPromptSubmit", session_id: "doctor-1", prompt },
      started: { hook_event_name: "SessionStart", session_id: "doctor-2", source: "startup" },
    }),
  };
}
