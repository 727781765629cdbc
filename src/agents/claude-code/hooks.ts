import type { Outcome, TextEdit } from "../../domain/activity.ts";
import type { HookContext, HookEvent, Reply } from "../../domain/hook-event.ts";
import { LcmError } from "../../lib/errors.ts";
import { asArray, asObject, asText, type JsonObject, parseJson } from "../../lib/json.ts";
import { fingerprint } from "../../lib/text.ts";
import type { Environment, Hooks } from "../agent.ts";
import { BOUNDARIES } from "../conventions.ts";
import { parseAction, parseResponse } from "./actions.ts";
import { AGENT_ID, OWN_TOOLS } from "./client.ts";
import { parseError } from "./failure.ts";
import { isHeadless, parsePrompt } from "./prompts.ts";
import { findSessionFolder } from "./relocation.ts";

export const hooks: Hooks = { can: { ask: true }, parse, decodeToolArguments, render, findStartFolder, isPrivate };

function findStartFolder(env: Environment): string | undefined {
  return env.CLAUDE_PROJECT_DIR || undefined;
}

function isPrivate(env: Environment): boolean {
  return /^(?:1|true|yes|on)$/i.test(env.CLAUDE_CODE_SKIP_PROMPT_HISTORY?.trim() ?? "");
}

function parse(payload: JsonObject, env: Environment): HookEvent | undefined {
  const hook = asText(payload.hook_event_name);
  const sessionId = asText(payload.session_id);
  // Some editors run the hooks in Claude Code's settings too, and send them payloads of their own.
  const hasOtherFields = Object.keys(payload).some((field) => field !== "cwd" && field !== "session_id");
  const isForeign = hook ? /^[a-z]/.test(hook) : hasOtherFields;
  // Codex can import these hooks too. Its payloads look alike, but for the name of its transcripts.
  if (isForeign || /[\\/]rollout-[^\\/]+$/.test(asText(payload.transcript_path) ?? "")) return undefined;
  if (!hook || !sessionId) throw new LcmError("The hook's payload lacks hook_event_name or session_id.");
  const cwd = asText(payload.cwd);
  const transcript = asText(payload.transcript_path);
  const context: HookContext = {
    agent: AGENT_ID,
    hook,
    // Checks must know what they have told a private session, so it goes by another id.
    sessionId: isPrivate(env) ? fingerprint("private", sessionId) : sessionId,
    isPrivate: isPrivate(env),
    subagentId: asText(payload.agent_id),
    subagentType: asText(payload.agent_type),
    cwd,
    folder: transcript && findSessionFolder(transcript, cwd, findStartFolder(env)),
    transcript,
    // Where sh is dash, a hook's parent is a shell that ends with the hook.
    clientPid: Number(env.CLAUDE_PID) || undefined,
    at: Date.now(),
  };

  switch (hook) {
    case "SessionStart":
      return { ...context, type: "session-start", source: asText(payload.source) ?? "startup" };
    case "SubagentStart":
      return { ...context, type: "subagent-start" };
    case "UserPromptSubmit": {
      const headless = isHeadless(env.CLAUDE_CODE_ENTRYPOINT);
      const activity = parsePrompt(asText(payload.prompt) ?? "", context, headless);
      return activity && { ...context, type: "prompt", activity };
    }
    case "PreToolUse":
    case "PostToolUse":
    case "PostToolUseFailure":
      return parseToolEvent(payload, context);
  }
  const cause = BOUNDARIES.get(hook);
  const scheduledPrompts = asArray(payload.session_crons).flatMap((cron) => asText(asObject(cron).prompt) ?? []);
  const lastReply = asText(payload.last_assistant_message);
  return cause && { ...context, type: "boundary", cause, scheduledPrompts, lastReply };
}

function parseToolEvent(payload: JsonObject, context: HookContext): HookEvent | undefined {
  const input = asObject(payload.tool_input);
  const response = asObject(payload.tool_response);
  const action = parseAction(asText(payload.tool_name) ?? "", input, response);
  const id = asText(payload.tool_use_id) ?? fingerprint(context.sessionId, context.at, Math.random());
  if (context.hook === "PreToolUse") {
    const tool = action.type === "mcp" && action.name.match(OWN_TOOLS)?.[1];
    if (tool) return { ...context, type: "own-call", tool };
    if (action.type !== "command" && action.type !== "file" && action.type !== "mcp") return undefined;
    const actions = [action.type === "file" ? { ...action, edits: parseEdits(input) } : action];
    return { ...context, type: "attempt", callId: id, actions };
  }
  const outcome = context.hook === "PostToolUse" ? parseResponse(input, response) : parseFailedCall(payload);
  return { ...context, type: "tool", call: { ...context, kind: "tool", id, actions: [action], outcome } };
}

function parseEdits(input: JsonObject): TextEdit[] {
  return [input, ...asArray(input.edits).map(asObject)].flatMap((edit): TextEdit[] => {
    const [content, added] = [asText(edit.content), asText(edit.new_string)];
    if (content) return [{ added: content }];
    return added ? [{ removed: asText(edit.old_string) ?? "", added }] : [];
  });
}

function parseFailedCall(payload: JsonObject): Outcome {
  return payload.is_interrupt === true ? { status: "unknown" } : parseError(asText(payload.error) ?? "");
}

const TYPED_FIELDS = {
  tool_input: ["run_in_background"],
  tool_response: ["interrupted", "gitOperation", "answers", "questions", "annotations"],
};

/** Restores the payload from an `mcp_tool` hook's arguments, in which the client has made every value a string. */
function decodeToolArguments(filled: JsonObject): JsonObject {
  const revive = (value: unknown): unknown => (asText(value) ? parseJson(value as string) : value);
  const payload: JsonObject = { ...filled };
  if ("is_interrupt" in filled) payload.is_interrupt = revive(filled.is_interrupt);
  for (const [group, fields] of Object.entries(TYPED_FIELDS)) {
    if (!(group in filled)) continue;
    const values = { ...asObject(revive(filled[group])) };
    for (const field of fields) values[field] = revive(values[field]);
    payload[group] = values;
  }
  return payload;
}

function render({ hook }: HookEvent, { context, notice, objection, approves }: Reply): string {
  const permissionDecision = approves ? "allow" : objection?.verdict;
  if (!context && !notice && !permissionDecision) return "";
  const forTheModel = (context || permissionDecision) && {
    hookEventName: hook,
    additionalContext: context,
    permissionDecision,
    permissionDecisionReason: objection?.reason,
  };
  return JSON.stringify({ systemMessage: notice, hookSpecificOutput: forTheModel || undefined });
}
