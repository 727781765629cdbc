// What `lcm install` puts into Codex's settings. Any change to a hook makes the user trust it again.
import { join } from "node:path";
import { HOOK_TOOL, SERVER_NAME } from "../../../lib/installation.ts";
import type { JsonObject } from "../../../lib/json.ts";
import { hookProgram, serverProgram } from "../../program.ts";
import type { Transport } from "../../setup.ts";
import { AGENT_ID, configFolder } from "../client.ts";

const FLAGS = ["--agent", AGENT_ID];
const WARM_TIMEOUT_SECONDS = 5;

/** These start a process, so that they work even when the server does not. Codex gives the last two 3 s at most. */
const BOUNDARIES: Record<string, JsonObject> = {
  // In tokens of four bytes. With the default, Codex would cut the middle out of a block that is not in Latin letters.
  SessionStart: { timeout: 60, additionalContextLimit: 10_000 },
  Stop: { timeout: 60 },
  PreCompact: { timeout: 60 },
  Interrupt: { timeout: 3 },
  SessionEnd: { timeout: 3 },
};

/** A field that a payload lacks fails the hook, so each of these is one that its event always has. */
const ALWAYS = ["hook_event_name", "session_id", "transcript_path", "cwd"];
const CALL = ["tool_name", "tool_use_id", "tool_input"];
const TOOLS = "^(Bash|apply_patch|mcp__.*)$";
const WARM_HOOKS = [
  { event: "UserPromptSubmit", fields: ["prompt"] },
  { event: "SubagentStart", fields: ["agent_id", "agent_type"] },
  { event: "PreToolUse", matcher: TOOLS, fields: CALL },
  { event: "PostToolUse", matcher: TOOLS, fields: CALL },
  { event: "PostToolUse", matcher: "^request_user_input$", fields: [...CALL, "tool_response"] },
];

export const hooksFile = (): string => join(configFolder(), "hooks.json");
export const configFile = (): string => join(configFolder(), "config.toml");

/** The groups of hooks for each event. */
export function buildHooks(transport: Transport): Record<string, JsonObject[]> {
  const groups: Record<string, JsonObject[]> = {};
  for (const [event, limits] of Object.entries(BOUNDARIES))
    groups[event] = [{ hooks: [{ ...buildCommand(event), ...limits }] }];
  for (const { event, matcher, fields } of WARM_HOOKS) {
    const input = Object.fromEntries([...ALWAYS, ...fields].map((field) => [field, `\${${field}}`]));
    const handler =
      transport === "mcp" ? { type: "mcp_tool", server: SERVER_NAME, tool: HOOK_TOOL, input } : buildCommand(event);
    const group = { ...(matcher && { matcher }), hooks: [{ ...handler, timeout: WARM_TIMEOUT_SECONDS }] };
    groups[event] = [...(groups[event] ?? []), group];
  }
  return groups;
}

function buildCommand(event: string): JsonObject {
  const { command, args } = hookProgram({ warns: event === "SessionStart", flags: FLAGS });
  // Codex drops `args`, which only Windows has. There, a line that starts with a quoted path is no command in PowerShell.
  return { type: "command", command: args ? ["node", `"${args[0]}"`, ...args.slice(1)].join(" ") : command };
}

/** The table `[mcp_servers.lcm]`. */
export function buildServer(): JsonObject {
  return {
    ...serverProgram(FLAGS),
    // Codex passes a server almost none of its environment.
    env_vars: ["LCM_HOME", "CODEX_HOME", "TZ"],
    // lcm's tools only read, or store something that gets a receipt.
    default_tools_approval_mode: "approve",
  };
}
