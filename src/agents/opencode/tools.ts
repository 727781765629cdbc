// What a tool call did and how it ended, from the `state` that the client keeps for it.

import { resolve } from "node:path";
import type { Action, ActivityContext, Answer, FileOperation, Outcome, ToolCall } from "../../domain/activity.ts";
import { SERVER_NAME } from "../../lib/installation.ts";
import { asArray, asObject, asText, type JsonObject } from "../../lib/json.ts";
import { isSensitivePath } from "../../lib/privacy/sensitive-paths.ts";
import { findCommittedBranch, parseMcpCall, parseOptions, parsePatch, SIGNALLED } from "../tool-input.ts";

const FILE_TOOLS: string[] = ["read", "edit", "write", "glob", "grep"] satisfies FileOperation[];
/** Any other name with an underscore is `<server>_<tool>`. */
const BUILT_IN = /^(?:plan_exit|apply_patch|lsp_\w+|(?:list|read)_mcp_\w+)$/;
const FEEDBACK = "The user rejected permission to use this specific tool call with the following feedback: ";
const REFUSAL = /^(?:The user (?:rejected|has specified a rule|dismissed)|lcm: )/;

/** Reads a `tool` part. `server` is the tool's MCP server, if that is known: its name may hold an underscore too. */
export function parseToolCall(part: JsonObject, context: ActivityContext, server?: string): ToolCall {
  const { agent, sessionId, subagentId, at, cwd = "" } = context;
  const state = asObject(part.state);
  const actions = parseActions(asText(part.tool) ?? "", state, server);
  const outcome = parseOutcome(actions[0], state);
  const workdir = part.tool === "bash" && asText(asObject(state.input).workdir);
  return {
    kind: "tool",
    agent,
    sessionId,
    subagentId,
    at,
    cwd: workdir ? resolve(cwd, workdir) : cwd,
    hook: outcome.status === "failed" ? "PostToolUseFailure" : "PostToolUse",
    // Some providers number the calls of each conversation from zero.
    id: `${subagentId ?? sessionId}:${part.callID}`,
    actions,
    outcome,
  };
}

function parseActions(tool: string, state: JsonObject, server?: string): Action[] {
  const input = asObject(state.input);
  if (tool === "apply_patch") {
    const files = parsePatch(asText(input.patchText) ?? "");
    if (files.length > 0) return files;
  }
  return [(FILE_TOOLS.includes(tool) && parseFileAction(tool, input)) || parseOtherAction(tool, state, server)];
}

function parseFileAction(tool: string, input: JsonObject): Action | undefined {
  const operation = tool as FileOperation;
  const isSearch = operation === "glob" || operation === "grep";
  // A search for `.env*` is an access to those files, whichever folder it starts in.
  const glob = asText(operation === "glob" ? input.pattern : input.include);
  if (glob && isSensitivePath(glob)) return { type: "file", operation, path: glob };
  const path = isSearch ? (asText(input.path) ?? ".") : asText(input.filePath);
  if (!path) return undefined;
  const [content, added] = [asText(input.content), asText(input.newString)];
  const edit = content ? { added: content } : added && { removed: asText(input.oldString) ?? "", added };
  return { type: "file", operation, path, ...(edit && { edits: [edit] }) };
}

function parseOtherAction(tool: string, state: JsonObject, server = tool.split("_")[0] ?? ""): Action {
  const input = asObject(state.input);
  const command = tool === "bash" && asText(input.command);
  if (command) {
    const branch = command.includes("commit") ? findCommittedBranch(asText(state.output)) : undefined;
    return { type: "command", command, branch };
  }
  const skill = tool === "skill" && asText(input.name);
  if (skill) return { type: "skill", name: skill };
  if (tool === "question") return { type: "question", answers: parseAnswers(input, asObject(state.metadata)) };
  if (tool === "plan_enter") return { type: "enter-plan" };
  if (!tool.includes("_") || BUILT_IN.test(tool)) return { type: "other" };
  // The plugin offers lcm's tools under their own names.
  const name = server === SERVER_NAME ? tool.replace(/^lcm_(?=lcm_)/, "") : tool.slice(server.length + 1);
  return parseMcpCall(`mcp__${server}__${name}`, input);
}

function parseAnswers(input: JsonObject, metadata: JsonObject): Answer[] {
  return asArray(input.questions).flatMap((asked, index) => {
    const question = asText(asObject(asked).question);
    const answer = asArray(asArray(metadata.answers)[index]).filter(asText).join(", ");
    const options = parseOptions(asked);
    return question && answer ? [{ question, answer, ...(options.length > 0 && { options }) }] : [];
  });
}

/** `action` is the call's first. */
function parseOutcome(action: Action | undefined, state: JsonObject): Outcome {
  if (state.status === "error") return parseError(action, asText(state.error) ?? "");
  if (action?.type !== "command") return { status: "succeeded" };
  const { exit } = asObject(state.metadata);
  const output = state.output === "(no output)" ? "" : (asText(state.output) ?? "");
  // There is no exit code after a timeout or an interrupt. `grep` and `test` answer "no" with a silent 1.
  if (typeof exit !== "number" || SIGNALLED.includes(exit) || (exit === 1 && !output)) return { status: "unknown" };
  return exit === 0 ? { status: "succeeded", output } : { status: "failed", exitCode: exit, output };
}

function parseError(action: Action | undefined, error: string): Outcome {
  // An MCP server words its own errors, and could put anything after the client's phrase.
  if (error.startsWith(FEEDBACK) && action?.type !== "mcp") {
    return { status: "refused", feedback: error.slice(FEEDBACK.length).trim() };
  }
  if (error.startsWith("Tool execution aborted")) return { status: "unknown" };
  // A command that ran is never an error, so a plugin has denied this one, in any words.
  if (REFUSAL.test(error) || action?.type === "command") return { status: "refused" };
  return action?.type === "mcp" ? { status: "failed", output: error } : { status: "cancelled" };
}
