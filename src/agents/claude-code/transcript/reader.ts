import type { Action, Activity, ActivityContext } from "../../../domain/activity.ts";
import type { Message, Role, SessionLabels } from "../../../domain/message.ts";
import { asArray, asObject, asText, type JsonObject } from "../../../lib/json.ts";
import { fingerprint } from "../../../lib/text.ts";
import type { Entry } from "../../agent.ts";
import { parseAction } from "../actions.ts";
import { AGENT_ID } from "../client.ts";
import { isHeadless, parsePrompt } from "../prompts.ts";
import { readResult } from "./tool-result.ts";
import { readContentText, readUserTurn } from "./user-turn.ts";

/** More calls than this without a result are not running side by side: the oldest will never get one. */
const MAX_OPEN_CALLS = 64;

interface OpenCall {
  tool: string;
  input: JsonObject;
  cwd: string | undefined;
  offset: number;
}

type Stamp = Omit<ActivityContext, "hook"> & { key: string };

/** Turns one transcript's records, in file order, into entries. It pairs each tool call with its result. */
export class TranscriptReader {
  /** Whether the session runs without a terminal, as far as has been read. */
  headless = false;
  readonly labels: SessionLabels = {};
  private readonly openCalls = new Map<string, OpenCall>();
  private lastShellInput: Action | undefined;
  private lastAt: number | undefined;

  constructor(private readonly fallback: { sessionId: string; at: number }) {}

  /** Where the next reading must start, so that it meets every call that still awaits its result. */
  resumeOffset(end: number): number {
    return this.openCalls.values().next().value?.offset ?? end;
  }

  /** `offset` is where the record's line starts. */
  read(record: JsonObject, offset: number): Entry[] {
    if (record.type === "custom-title") this.labels.customTitle = asText(record.customTitle);
    if (record.type === "ai-title") this.labels.title = asText(record.aiTitle);
    // Outside git, and on a detached head, the client writes "HEAD".
    if (record.gitBranch && record.gitBranch !== "HEAD" && !record.isSidechain)
      this.labels.branch = asText(record.gitBranch);
    if (record.type === "attachment") return this.queuedPrompt(record, offset);
    if (record.type !== "user" && record.type !== "assistant") return [];
    const stamp = this.readStamp(record, offset);
    const { content, model } = asObject(record.message);
    const text = readContentText(content);
    const entries: Entry[] = [];
    if (text && record.type === "user") entries.push(this.userText(text, record, stamp));
    // The client files its own notices, such as a usage limit or an API error, as replies of a made-up model.
    const speaker = model === "<synthetic>" || record.isApiErrorMessage === true ? "system" : "assistant";
    if (text && record.type === "assistant") entries.push({ message: stamped(stamp, speaker, text) });
    for (const [index, block] of asArray(content).map(asObject).entries()) {
      const blockStamp = { ...stamp, key: `${stamp.key}:${index}` };
      if (block.type === "tool_use") entries.push(this.toolUse(block, blockStamp, offset));
      if (block.type === "tool_result") entries.push(...this.toolResult(block, record, blockStamp));
    }
    return entries;
  }

  private readStamp(record: JsonObject, offset: number): Stamp {
    if (record.entrypoint) this.headless = isHeadless(asText(record.entrypoint));
    const sessionId = asText(record.sessionId) ?? this.fallback.sessionId;
    // File order is the true order; timestamps sometimes run backwards.
    const stated = Date.parse(asText(record.timestamp) ?? "");
    this.lastAt = stated > 0 ? Math.max(stated, this.lastAt ?? 0) : (this.lastAt ?? this.fallback.at);
    const subagentId = record.isSidechain === true ? (asText(record.agentId) ?? "subagent") : undefined;
    const key = asText(record.uuid) ?? fingerprint(sessionId, subagentId ?? "", offset);
    return { key, agent: AGENT_ID, sessionId, subagentId, at: this.lastAt, cwd: asText(record.cwd) };
  }

  /** A prompt that was sent while a turn was running appears nowhere else. */
  private queuedPrompt(record: JsonObject, offset: number): Entry[] {
    const attachment = asObject(record.attachment);
    const text = attachment.type === "queued_command" && readContentText(attachment.prompt);
    if (!text) return [];
    const isTyped = (attachment.commandMode ?? "prompt") === "prompt" && attachment.isMeta !== true;
    const sender = { ...record, origin: isTyped ? attachment.origin : { kind: "client" } };
    return [this.userText(text, sender, this.readStamp(record, offset))];
  }

  private userText(text: string, record: JsonObject, stamp: Stamp): Entry {
    const turn = readUserTurn(text, record);
    const message = stamped(stamp, turn.role, turn.text);
    if (turn.role === "system" && text.startsWith("[Request interrupted")) message.isInterruption = true;
    if (turn.role === "tool") {
      message.action = "user-command";
      this.lastShellInput = turn.action;
    }
    if (turn.role === "output") return { message, action: turn.action ?? this.lastShellInput };
    if (!turn.isPrompt) return { message, action: turn.action };
    if (record.type === "user") this.openCalls.clear();
    return { message, activity: parsePrompt(text, { hook: "UserPromptSubmit", ...stamp }, this.headless) };
  }

  private toolUse(block: JsonObject, stamp: Stamp, offset: number): Entry {
    const tool = asText(block.name) ?? "unknown";
    const input = asObject(block.input);
    const callId = asText(block.id) ?? "";
    this.openCalls.set(callId, { tool, input, cwd: stamp.cwd, offset });
    if (this.openCalls.size > MAX_OPEN_CALLS) this.openCalls.delete(this.openCalls.keys().next().value as string);
    return { message: stamped(stamp, "tool", tool), action: parseAction(tool, input), callId };
  }

  private toolResult(block: JsonObject, record: JsonObject, stamp: Stamp): Entry[] {
    const id = asText(block.tool_use_id);
    const call = id && this.openCalls.get(id);
    if (!call) return [];
    this.openCalls.delete(id);
    const text = readContentText(block.content);
    const { action, outcome } = readResult(call, { text, isError: block.is_error === true }, record);
    const hook = outcome.status === "failed" ? "PostToolUseFailure" : "PostToolUse";
    const activity: Activity = {
      kind: "tool",
      hook,
      id,
      actions: [action],
      outcome,
      ...stamp,
      cwd: stamp.cwd ?? call.cwd,
    };
    // Feedback and answers are the user's words, though they are filed as a tool's result.
    const spoken =
      (outcome.status === "refused" && outcome.feedback) ||
      (action.type === "question" && action.answers.map(({ question, answer }) => `${question} ${answer}`).join("\n"));
    return [{ message: stamped(stamp, spoken ? "user" : "output", spoken || text), action, activity }];
  }
}

function stamped({ key, agent, sessionId, subagentId, at }: Stamp, role: Role, text: string): Message {
  return { key, agent, sessionId, subagentId, at, role, text };
}
