// The payloads that lcm's own plugin sends (see `plugin/index.ts`), as hook events.

import type { HookContext, HookEvent, Reply } from "../../domain/hook-event.ts";
import { LcmError } from "../../lib/errors.ts";
import { asArray, asObject, asText, type JsonObject } from "../../lib/json.ts";
import { fingerprint } from "../../lib/text.ts";
import type { Environment, Hooks } from "../agent.ts";
import { BOUNDARIES } from "../conventions.ts";
import { AGENT_ID } from "./client.ts";
import { locateSession } from "./history/database.ts";
import { isHeadlessPermission, parseUserTurn } from "./prompts.ts";
import { parseToolCall } from "./tools.ts";

const OWN_TOOL = /^mcp__lcm__(lcm_\w+)$/;

export const hooks: Hooks = {
  can: { ask: false },
  parse,
  decodeToolArguments: (values) => values,
  render: (_event: HookEvent, reply: Reply) => JSON.stringify(reply),
  // The plugin starts a server for each folder, and every payload names it.
  findStartFolder: () => undefined,
  isPrivate,
};

function isPrivate(env: Environment): boolean {
  return env.OPENCODE_DB === ":memory:";
}

function parse(payload: JsonObject, env: Environment): HookEvent | undefined {
  const [hook, sessionId, folder] = [payload.hook, payload.sessionId, payload.folder].map(asText);
  if (!hook || !sessionId) throw new LcmError("The hook's payload lacks hook or sessionId.");
  const context: HookContext = {
    agent: AGENT_ID,
    hook,
    // Checks must know what they have told a private session, so it goes by another id.
    sessionId: isPrivate(env) ? fingerprint("private", sessionId) : sessionId,
    isPrivate: isPrivate(env),
    subagentId: asText(payload.subagentId),
    cwd: folder,
    folder,
    clientPid: Number(payload.pid) || undefined,
    at: Date.now(),
  };
  if (hook === "PreToolUse" || hook === "PostToolUse") return parseToolEvent(payload, context);

  context.transcript = context.isPrivate ? undefined : locateSession(sessionId);
  if (hook === "SessionStart") {
    if (context.subagentId) return { ...context, hook: "SubagentStart", type: "subagent-start" };
    return { ...context, type: "session-start", source: asText(payload.source) ?? "startup" };
  }
  if (context.subagentId) return undefined;
  if (hook === "UserPromptSubmit") {
    const turn = parseUserTurn(asArray(payload.parts).map(asObject), isHeadlessPermission(payload.permission));
    return turn && { ...context, type: "prompt", activity: { ...context, ...turn.prompt, kind: "prompt" } };
  }
  const cause = BOUNDARIES.get(hook);
  return cause && { ...context, type: "boundary", cause, scheduledPrompts: [] };
}

function parseToolEvent(payload: JsonObject, context: HookContext): HookEvent | undefined {
  // The client's tool for leaving plan mode does not hold the plan, so that call is left to the history.
  if (payload.tool === "plan_exit") return undefined;
  const call = parseToolCall(payload, context, asText(payload.server));
  if (context.hook === "PostToolUse") return { ...context, hook: call.hook, type: "tool", call };
  const [action] = call.actions;
  const tool = action?.type === "mcp" && OWN_TOOL.exec(action.name)?.[1];
  if (tool) return { ...context, type: "own-call", tool };
  if (action?.type !== "command" && action?.type !== "file" && action?.type !== "mcp") return undefined;
  return { ...context, cwd: call.cwd, type: "attempt", callId: call.id, actions: call.actions };
}
