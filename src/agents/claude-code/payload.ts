import type { Outcome } from "../../domain/activity.ts";
import type { Boundary, HookContext, HookEvent } from "../../domain/hook-event.ts";
import { LcmError } from "../../lib/errors.ts";
import { asArray, asObject, asText, isObject, type JsonObject, parseJson } from "../../lib/json.ts";
import { fingerprint } from "../../lib/text.ts";
import { actionOf, outcomeOfResponse } from "./actions.ts";
import { outcomeOfFailure } from "./failure.ts";
import { activityOfPrompt, isHeadless } from "./prompts.ts";

const BOUNDARIES = new Map<string, Boundary["cause"]>([
  ["Stop", "stop"],
  ["Interrupt", "interrupt"],
  ["PreCompact", "compaction"],
  ["SessionEnd", "end"],
]);

/** The moment that a hook's payload reports; nothing for an event that lcm has no use for. */
export function parseHookEvent(payload: unknown): HookEvent | undefined {
  if (!isObject(payload)) throw new LcmError("The hook's payload is not a JSON object.");
  const hook = asText(payload.hook_event_name);
  const sessionId = asText(payload.session_id);
  if (!hook || !sessionId) throw new LcmError("The hook's payload lacks hook_event_name or session_id.");
  const occasion: HookContext = {
    hook,
    sessionId,
    subagentId: asText(payload.agent_id),
    cwd: asText(payload.cwd),
    transcript: asText(payload.transcript_path),
    at: Date.now(),
  };

  switch (hook) {
    case "SessionStart":
      return { ...occasion, type: "session-start", source: asText(payload.source) ?? "startup" };
    case "SubagentStart":
      return { ...occasion, type: "subagent-start" };
    case "UserPromptSubmit": {
      const headless = isHeadless(process.env.CLAUDE_CODE_ENTRYPOINT);
      const activity = activityOfPrompt(asText(payload.prompt) ?? "", occasion, headless);
      return activity && { ...occasion, type: "prompt", activity };
    }
    case "PreToolUse":
    case "PostToolUse":
    case "PostToolUseFailure":
      return toolMoment(payload, occasion);
  }
  const cause = BOUNDARIES.get(hook);
  const scheduledPrompts = asArray(payload.session_crons).flatMap((cron) => asText(asObject(cron).prompt) ?? []);
  return cause && { ...occasion, type: "boundary", cause, scheduledPrompts };
}

function toolMoment(payload: JsonObject, occasion: HookContext): HookEvent | undefined {
  const input = asObject(payload.tool_input);
  const response = asObject(payload.tool_response);
  const action = actionOf(asText(payload.tool_name) ?? "", input, response);
  const id = asText(payload.tool_use_id) ?? fingerprint(occasion.sessionId, occasion.at, Math.random());
  if (occasion.hook === "PreToolUse") {
    if (action.type !== "command" && action.type !== "file") return undefined;
    return { ...occasion, type: "attempt", callId: id, action };
  }
  const outcome = occasion.hook === "PostToolUse" ? outcomeOfResponse(input, response) : failureIn(payload);
  return { ...occasion, type: "tool", call: { ...occasion, kind: "tool", id, action, outcome } };
}

function failureIn(payload: JsonObject): Outcome {
  return payload.is_interrupt === true ? { status: "unknown" } : outcomeOfFailure(asText(payload.error) ?? "");
}

const TYPED_FIELDS = {
  tool_input: ["run_in_background"],
  tool_response: ["interrupted", "gitOperation", "answers"],
};

/** Restores the payload from an `mcp_tool` hook's arguments, in which the client has made every value a string. */
export function payloadOfTemplate(filled: JsonObject): JsonObject {
  const revive = (value: unknown): unknown => (asText(value) ? parseJson(value as string) : value);
  const payload: JsonObject = { ...filled, is_interrupt: revive(filled.is_interrupt) };
  for (const [group, fields] of Object.entries(TYPED_FIELDS)) {
    const values = { ...asObject(revive(filled[group])) };
    for (const field of fields) values[field] = revive(values[field]);
    payload[group] = values;
  }
  return payload;
}
