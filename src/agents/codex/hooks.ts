import type { Action } from "../../domain/activity.ts";
import type { HookContext, HookEvent, Reply } from "../../domain/hook-event.ts";
import { LcmError } from "../../lib/errors.ts";
import { SERVER_NAME } from "../../lib/installation.ts";
import { asObject, asText, type JsonObject } from "../../lib/json.ts";
import { fingerprint } from "../../lib/text.ts";
import type { Hooks } from "../agent.ts";
import { BOUNDARIES } from "../conventions.ts";
import { parseMcpCall, parsePatch } from "../tool-input.ts";
import { type FinishedCall, orderFiles, parseItem, parseQuestions, parseShellCall } from "./actions.ts";
import { AGENT_ID } from "./client.ts";
import { parsePrompt } from "./prompts.ts";
import { findLastPayload, isHeadlessTurn, parseThreadId, type RolloutHeader, readHeader } from "./rollouts/file.ts";

const OWN_PREFIX = `mcp__${SERVER_NAME}__`;
/** A patch that is given through the shell has an id like this, while the rollout has it under the shell call's. */
const NESTED_CALL_ID = /^[0-9a-f]{8}-[0-9a-f-]{27}$/;

export const hooks: Hooks = {
  // Codex takes `ask` for a fault of the hook, and runs the call.
  can: { ask: false },
  parse,
  decodeToolArguments: (values) => values,
  render,
  // No variable tells either of these. The payloads do.
  findStartFolder: () => undefined,
  isPrivate: () => false,
};

/** The rollout of the last hook, so that the server reads its header once. */
let lastRollout: { file: string; header: RolloutHeader } | undefined;

function parse(payload: JsonObject): HookEvent | undefined {
  const hook = asText(payload.hook_event_name);
  const sessionId = asText(payload.session_id);
  if (!hook || !sessionId) throw new LcmError("The hook's payload lacks hook_event_name or session_id.");
  const file = asText(payload.transcript_path);
  const header = file ? recallHeader(file) : undefined;
  // `agent_id` cannot be passed to the server, and `/review` has none. But a subagent has a rollout of its own.
  const threadId = file && parseThreadId(file);
  const subagentId =
    asText(payload.agent_id) ?? header?.subagentId ?? (header || threadId === sessionId ? undefined : threadId);
  // `--ephemeral` keeps no rollout.
  const isPrivate = payload.transcript_path === null;
  const cwd = asText(payload.cwd);
  // A tool event's `cwd` is the call's own. A session may be resumed in another folder than its header names.
  const isToolEvent = hook.endsWith("ToolUse");
  if (header && cwd && !isToolEvent) header.folder = cwd;
  const context: HookContext = {
    agent: AGENT_ID,
    hook,
    sessionId: isPrivate ? fingerprint("private", sessionId) : sessionId,
    isPrivate,
    subagentId,
    subagentType: asText(payload.agent_type),
    cwd,
    folder: isToolEvent ? header?.folder : cwd,
    transcript: subagentId ? undefined : file,
    // Both the server and the hook command, which starts with `exec`, are the client's own children.
    clientPid: process.ppid,
    at: Date.now(),
  };

  switch (hook) {
    case "SessionStart":
      return { ...context, type: "session-start", source: asText(payload.source) ?? "startup" };
    case "SubagentStart":
      return { ...context, type: "subagent-start" };
    case "UserPromptSubmit": {
      const turn = file && header && findLastPayload(file, '"type":"task_started"');
      const headless = header !== undefined && isHeadlessTurn(turn || {}, header);
      const activity = parsePrompt(asText(payload.prompt) ?? "", context, headless);
      return activity && { ...context, type: "prompt", activity };
    }
    case "PreToolUse":
      return parseAttempt(payload, context);
    case "PostToolUse": {
      // A legacy rollout gets the exit code only after this hook, so its commands are left to the end of the turn.
      if (payload.tool_name === "Bash" && header && header.format !== "paginated") return undefined;
      const call = parseFinishedCall(payload, header && file);
      if (!call) return undefined;
      const tagged = { ...context, hook: call.outcome.status === "failed" ? "PostToolUseFailure" : hook };
      return { ...context, type: "tool", call: { ...tagged, kind: "tool", ...call, cwd: call.cwd ?? cwd } };
    }
  }
  const cause = BOUNDARIES.get(hook);
  const lastReply = asText(payload.last_assistant_message);
  return cause && { ...context, type: "boundary", cause, scheduledPrompts: [], lastReply };
}

function recallHeader(file: string): RolloutHeader | undefined {
  if (lastRollout?.file !== file) {
    const header = readHeader(file);
    lastRollout = header && { file, header };
  }
  return lastRollout?.header;
}

function getCallId(payload: JsonObject): string {
  return asText(payload.tool_use_id) ?? fingerprint(Date.now(), Math.random());
}

function parseAttempt(payload: JsonObject, context: HookContext): HookEvent | undefined {
  const tool = asText(payload.tool_name) ?? "";
  if (tool.startsWith(OWN_PREFIX)) return { ...context, type: "own-call", tool: tool.slice(OWN_PREFIX.length) };
  const actions = parseActions(tool, asObject(payload.tool_input));
  return actions.length > 0 ? { ...context, type: "attempt", callId: getCallId(payload), actions } : undefined;
}

function parseActions(tool: string, input: JsonObject): Action[] {
  if (tool === "Bash") return [parseShellCall(input.command)];
  if (tool === "apply_patch") return parsePatch(asText(input.command) ?? "");
  return tool.startsWith("mcp__") ? [parseMcpCall(tool, input)] : [];
}

/** Only a command fires this hook when it has failed, and only the rollout says that it has. */
function parseFinishedCall(payload: JsonObject, rollout: string | undefined): FinishedCall | undefined {
  const [id, tool, input] = [getCallId(payload), asText(payload.tool_name) ?? "", asObject(payload.tool_input)];
  const findCall = (marker: string): FinishedCall | undefined =>
    rollout ? parseItem(asObject(findLastPayload(rollout, marker)?.item)) : undefined;
  const outcome = { status: "succeeded" } as const;
  if (tool === "Bash") {
    // A command that the sandbox has stopped is not in the rollout, and must not teach the way round it.
    if (rollout) return findCall(`"type":"CommandExecution","id":${JSON.stringify(id)}`);
    return { id, actions: parseActions(tool, input), outcome: { status: "unknown" } };
  }
  if (tool === "apply_patch") {
    const actions = orderFiles(parsePatch(asText(input.command) ?? ""), asText(payload.cwd));
    const recorded = NESTED_CALL_ID.test(id) ? findCall('"type":"FileChange"') : undefined;
    return JSON.stringify(recorded?.actions) === JSON.stringify(actions) ? recorded : { id, actions, outcome };
  }
  const response = asText(payload.tool_response) ?? "";
  const actions = tool === "request_user_input" ? [parseQuestions(input, response)] : parseActions(tool, input);
  return actions.length > 0 ? { id, actions, outcome } : undefined;
}

/** Codex drops the whole of a reply that has a key or a decision it does not know, a denial included. */
function render({ hook }: HookEvent, { context, notice, objection }: Reply): string {
  if (!context && !notice && !objection) return "";
  const denial = objection && { permissionDecision: "deny", permissionDecisionReason: objection.reason };
  const forTheModel =
    context || denial ? { hookEventName: hook, additionalContext: context || undefined, ...denial } : undefined;
  return JSON.stringify({ systemMessage: notice, hookSpecificOutput: forTheModel });
}
