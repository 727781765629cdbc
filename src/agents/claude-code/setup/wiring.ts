// How lcm is wired into Claude Code. `lcm install` and the plugin's manifest are both made from this.

import { HOOK_TOOL, SERVER_NAME } from "../../../lib/installation.ts";
import type { Program } from "../../program.ts";
import type { Transport } from "../../setup.ts";

/** Also the prefix of the plugin's slash commands. */
export const PLUGIN_NAME = "lcm";
/** With its marketplace, which tells it from the predecessor's plugin of the same name. */
export const PLUGIN_ID = `${PLUGIN_NAME}@lcm`;
/** The client fills this in with the plugin's folder. */
export const PLUGIN_ROOT = placeholder("CLAUDE_PLUGIN_ROOT");
/** The client's name for the plugin's MCP server. */
export const PLUGIN_SERVER_NAME = `plugin:${PLUGIN_NAME}:${SERVER_NAME}`;

type Template = { [field: string]: string | Template };
type Handler = { timeout?: number } & (
  | ({ type: "command" } & Program)
  | { type: "mcp_tool"; server: string; tool: string; input: Template }
);

interface HookGroup {
  matcher?: string;
  hooks: Handler[];
}

interface WarmHook {
  event: string;
  /** The tools to hear of, as a pattern. */
  tools?: string;
  /** The only parts of the payload that reach lcm through the MCP server. */
  fields: string[];
}

const WARM_TIMEOUT_SECONDS = 5;

/**
 * These start a process, so that they work even when the server does not. Only events that every supported client has
 * may be named here: one that lacks `Interrupt`, for example, warns about the settings and refuses the plugin.
 */
const BOUNDARIES = ["SessionStart", "Stop", "PreCompact", "SessionEnd"];

const SHELLS = "Bash|PowerShell";
const EDITORS = "Edit|MultiEdit|Write|NotebookEdit";

const ALWAYS = ["hook_event_name", "session_id", "cwd", "agent_id"];
const CALL = ["tool_name", "tool_use_id"];
const COMMAND = [...CALL, "tool_input.command", "tool_input.run_in_background"];
const FILE = [...CALL, "tool_input.file_path", "tool_input.notebook_path"];
/** A template cannot depend on the rules, so this text always arrives. Only a check of content looks at it. */
const EDITED_TEXT = ["tool_input.old_string", "tool_input.new_string", "tool_input.content"];
const COMMAND_OUTCOME = [
  "stdout",
  "interrupted",
  "backgroundTaskId",
  "hiddenRunFailure",
  "returnCodeInterpretation",
  "gitOperation",
].map((field) => `tool_response.${field}`);

const WARM_HOOKS: WarmHook[] = [
  { event: "UserPromptSubmit", fields: ["prompt", "transcript_path"] },
  { event: "SubagentStart", fields: ["agent_type"] },
  { event: "PreToolUse", tools: SHELLS, fields: COMMAND },
  { event: "PreToolUse", tools: EDITORS, fields: [...FILE, ...EDITED_TEXT] },
  { event: "PreToolUse", tools: "Read|Grep", fields: [...CALL, "tool_input.file_path", "tool_input.path"] },
  // A plugin cannot add permission rules, so this hook also spares the user a question about lcm's own tools.
  { event: "PreToolUse", tools: "^mcp__.*", fields: CALL },
  { event: "PostToolUse", tools: SHELLS, fields: [...COMMAND, ...COMMAND_OUTCOME] },
  { event: "PostToolUse", tools: `${EDITORS}|Read|Glob|Grep`, fields: [...FILE, "tool_input.path"] },
  {
    event: "PostToolUse",
    tools: "AskUserQuestion|EnterPlanMode|ExitPlanMode",
    fields: [
      ...CALL,
      "tool_response.answers",
      "tool_response.questions",
      "tool_response.annotations",
      "tool_response.plan",
    ],
  },
  { event: "PostToolUse", tools: "Skill", fields: [...CALL, "tool_input.skill"] },
  { event: "PostToolUse", tools: "^mcp__.*", fields: CALL },
  { event: "PostToolUseFailure", tools: SHELLS, fields: [...COMMAND, "error", "is_interrupt"] },
];

/** The value of Claude Code's `hooks` setting. `server` is the client's name for `lcm mcp`. */
export function hookSettings(
  programFor: (event: string) => Program,
  server: string,
  transport: Transport,
): Record<string, HookGroup[]> {
  const command = (event: string): Handler => ({ type: "command", ...programFor(event) });
  const settings: Record<string, HookGroup[]> = Object.fromEntries(
    BOUNDARIES.map((event) => [event, [{ hooks: [command(event)] }]]),
  );
  for (const { event, tools, fields } of WARM_HOOKS) {
    const call: Handler = { type: "mcp_tool", server, tool: HOOK_TOOL, input: buildTemplate([...ALWAYS, ...fields]) };
    const handler = { ...(transport === "mcp" ? call : command(event)), timeout: WARM_TIMEOUT_SECONDS };
    settings[event] = [...(settings[event] ?? []), { ...(tools && { matcher: tools }), hooks: [handler] }];
  }
  return settings;
}

/** The `hooks` and `mcpServers` of the plugin's manifest. With `--plugin`, lcm stays silent if `lcm install` is active. */
export function pluginWiring(): { hooks: Record<string, HookGroup[]>; mcpServers: Record<string, Program> } {
  // The shell reads the folder from the environment. With braces, the client would paste it into the command line,
  // where a quote or a `$` in it would be read as code.
  const hook = { command: 'exec node "$CLAUDE_PLUGIN_ROOT/lcm.cjs" hook --plugin' };
  return {
    hooks: hookSettings(() => hook, PLUGIN_SERVER_NAME, "mcp"),
    mcpServers: { [SERVER_NAME]: { command: "node", args: [`${PLUGIN_ROOT}/lcm.cjs`, "mcp", "--plugin"] } },
  };
}

/** The payload's own shape, with a placeholder for the client to fill at each of `fields`. */
function buildTemplate(fields: string[]): Template {
  const template: Template = {};
  for (const field of fields) {
    const [outer = "", inner] = field.split(".");
    template[outer] = inner ? { ...(template[outer] as Template), [inner]: placeholder(field) } : placeholder(field);
  }
  return template;
}

function placeholder(name: string): string {
  return `\${${name}}`;
}
