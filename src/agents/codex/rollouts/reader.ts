import type { Activity, ActivityContext } from "../../../domain/activity.ts";
import type { Message, Role } from "../../../domain/message.ts";
import { asObject, asText, type JsonObject } from "../../../lib/json.ts";
import { fingerprint } from "../../../lib/text.ts";
import type { Entry } from "../../agent.ts";
import { type FinishedCall, parseItem } from "../actions.ts";
import { AGENT_ID } from "../client.ts";
import { isMachineText, PLAN_APPROVAL, parsePrompt, withoutEditorContext } from "../prompts.ts";
import { isHeadlessTurn, type RolloutHeader, readRecordAt } from "./file.ts";
import { joinText, parseModelCall } from "./model-calls.ts";

/** More calls than this without an output are not running side by side: the oldest will never get one. */
const MAX_OPEN_CALLS = 64;
/** How many prompts a legacy rewind can be followed back. */
const MAX_REWOUND_PROMPTS = 50;
const SUMMARY_PREAMBLE = /^Another language model started to solve this problem.*\n/;

/** What a reading hands on to the next. It is stored unredacted, so it holds offsets and keys, and no text. */
export interface ReaderState {
  /** The offsets of the calls that await their output, by id. */
  openCalls: Record<string, number>;
  /** A hash of the messages so far. The older formats give those no id, and a fork copies them with new times. */
  chain: string;
  /** The keys of the latest prompts of a legacy rollout. */
  prompts: string[];
  at: number;
  headless: boolean;
  folder: string;
  formerFolders?: string[];
  /** The offset of a plan that the user has yet to answer. */
  plan?: number;
  /** What follows `/review` is filed as a prompt, but is a task for the reviewer. */
  isReviewing?: boolean;
  /** The key of the first message that the user has taken back, until the next prompt. */
  rewindsTo?: string;
}

/** Turns one rollout's records, in file order, into entries. */
export class RolloutReader {
  /** The open calls that this reading has met, which it need not read again. */
  private readonly requests = new Map<string, JsonObject>();

  constructor(
    private readonly file: string,
    private readonly header: RolloutHeader,
    readonly state: ReaderState,
  ) {}

  /** `offset` is where the record's line starts. */
  read(record: JsonObject, offset: number): Entry[] {
    const { header, state } = this;
    if (Number(record.ordinal) < header.firstOwnOrdinal) return [];
    // File order is the true order, and the oldest format has no times.
    state.at = Math.max(state.at, Date.parse(asText(record.timestamp) ?? "") || state.at + 1);
    if (header.format === "bare") return this.readModelItem(record, offset);
    const payload = asObject(record.payload);
    switch (record.type) {
      case "session_meta":
        // A legacy fork repeats its parent's header before its messages, so the two chains start alike.
        state.chain = String(payload.forked_from_id ?? payload.id);
        return [];
      case "turn_context":
        if (payload.cwd !== state.folder) state.formerFolders = [...new Set(state.formerFolders).add(state.folder)];
        state.folder = asText(payload.cwd) ?? state.folder;
        return [];
      case "compacted":
        return this.say("compaction", (asText(payload.message) ?? "").replace(SUMMARY_PREAMBLE, ""));
      case "response_item":
        return this.readModelItem(payload, offset);
      case "event_msg":
        return this.readEvent(payload, offset);
    }
    return [];
  }

  private readEvent(event: JsonObject, offset: number): Entry[] {
    const { state } = this;
    const isLegacy = this.header.format === "legacy";
    switch (event.type) {
      case "item_completed": {
        const item = asObject(event.item);
        return isLegacy && item.type !== "Plan" ? [] : this.readItem(item, offset);
      }
      case "user_message":
        return isLegacy ? this.readUserTurn(joinText(event.message)) : [];
      case "agent_message":
        return isLegacy ? this.say("assistant", joinText(event.message)) : [];
      case "task_started":
        state.headless = isHeadlessTurn(event, this.header);
        break;
      case "entered_review_mode":
      case "exited_review_mode":
        state.isReviewing = event.type === "entered_review_mode";
        break;
      case "thread_rolled_back":
        if (Number(event.num_turns) > 0)
          state.rewindsTo = state.prompts.splice(-Number(event.num_turns))[0] ?? state.rewindsTo;
    }
    return [];
  }

  private readItem(item: JsonObject, offset: number): Entry[] {
    const id = asText(item.id);
    switch (item.type) {
      case "UserMessage":
        return this.readUserTurn(joinText(item.content), id);
      case "AgentMessage":
        return this.say("assistant", joinText(item.content), id);
      case "Plan":
        this.state.plan = offset;
        return this.say("assistant", joinText(item.text), id);
      case "EnteredReviewMode":
      case "ExitedReviewMode":
        this.state.isReviewing = item.type === "EnteredReviewMode";
        return [];
    }
    const call = parseItem(item);
    if (!call) return [];
    const entries = this.listCallEntries(
      call,
      asText(item.aggregated_output) ?? joinText(asObject(item.result).content),
    );
    if (item.source !== "user_shell") return entries;
    // What the user runs with `!` is archived, but teaches nothing.
    if (entries[0]) entries[0].message.action = "user-command";
    return entries.map(({ message, action }) => ({ message, action }));
  }

  /** A record of what the model was given or said. Most repeat an event, among text that only looks like the user's. */
  private readModelItem(item: JsonObject, offset: number): Entry[] {
    const { format } = this.header;
    if (item.type === "message") {
      if (format !== "bare") return [];
      const text = joinText(item.content);
      if (item.role === "assistant") return this.say("assistant", text);
      return item.role === "user" && !isMachineText(text) ? this.readUserTurn(text) : [];
    }
    const id = asText(item.call_id);
    if (!id) return [];
    const { openCalls, folder } = this.state;
    if (!String(item.type).endsWith("_output")) {
      if (format === "paginated" && item.name !== "request_user_input") return [];
      openCalls[id] = offset;
      this.requests.set(id, item);
      for (const oldest of Object.keys(openCalls).slice(0, -MAX_OPEN_CALLS)) this.close(oldest);
      return [];
    }
    if (!Object.hasOwn(openCalls, id)) return [];
    const output = joinText(item.output);
    const call = parseModelCall(this.requests.get(id) ?? this.readPayloadAt(Number(openCalls[id])), output, folder);
    this.close(id);
    // A script's output may come from any of its calls, a sensitive file's reader among them.
    return call ? this.listCallEntries(call, item.type === "custom_tool_call_output" ? "" : output) : [];
  }

  private close(id: string): void {
    delete this.state.openCalls[id];
    this.requests.delete(id);
  }

  private readPayloadAt(offset: number): JsonObject {
    const record = readRecordAt(this.file, offset);
    return asObject(record.payload ?? record);
  }

  private readUserTurn(text: string, id?: string): Entry[] {
    const { state } = this;
    const said = state.isReviewing ? undefined : parsePrompt(text, this.getContext("UserPromptSubmit"), state.headless);
    const activity = this.findApprovedPlan(text) ?? said;
    const action = said?.kind === "tool" ? said.actions[0] : undefined;
    const role = said && action?.type !== "propose-plan" ? "user" : "system";
    const [entry] = this.say(role, withoutEditorContext(text), id);
    const { rewindsTo } = state;
    state.plan = undefined;
    if (!entry) return [];
    state.rewindsTo = undefined;
    if (!id) state.prompts = [...state.prompts, entry.message.key].slice(-MAX_REWOUND_PROMPTS);
    return [{ ...entry, action, activity, rewindsTo }];
  }

  private findApprovedPlan(prompt: string): Activity | undefined {
    if (this.state.plan === undefined || prompt.trim() !== PLAN_APPROVAL || this.header.subagentId) return undefined;
    const { id, text } = asObject(this.readPayloadAt(this.state.plan).item);
    const actions = [{ type: "propose-plan", plan: joinText(text) } as const];
    return {
      ...this.getContext("PostToolUse"),
      kind: "tool",
      id: String(id),
      actions,
      outcome: { status: "succeeded" },
    };
  }

  /** One message for the call, or for each file of a patch, and one for its output. */
  private listCallEntries(call: FinishedCall, output: string): Entry[] {
    const [first] = call.actions;
    if (!first) return [];
    const context = this.getContext(call.outcome.status === "failed" ? "PostToolUseFailure" : "PostToolUse");
    const activity: Activity = { ...context, kind: "tool", ...call, cwd: call.cwd ?? context.cwd };
    // Some providers number their calls anew in each session. A legacy fork's copies have their parent's chain.
    const key = fingerprint(this.state.chain, call.id);
    if (first.type === "question") {
      const answers = first.answers.map(({ question, answer }) => `${question} ${answer}`).join("\n");
      return [{ message: this.createMessage(key, "user", answers), action: first, activity }];
    }
    const entries = (first.type === "file" ? call.actions : [first]).map(
      (action, index): Entry => ({
        message: this.createMessage(`${key}:${index}`, "tool", ""),
        action,
        activity: index === 0 ? activity : undefined,
      }),
    );
    return output
      ? [...entries, { message: this.createMessage(`${key}:output`, "output", output), action: first }]
      : entries;
  }

  private say(role: Role, text: string, id?: string): Entry[] {
    if (!text) return [];
    if (id) return [{ message: this.createMessage(makeKey(this.header, id), role, text) }];
    this.state.chain = fingerprint(this.state.chain, text);
    return [{ message: this.createMessage(this.state.chain, role, text) }];
  }

  private createMessage(key: string, role: Role, text: string): Message {
    const { sessionId, subagentId } = this.header;
    return { key, agent: AGENT_ID, sessionId, subagentId, at: this.state.at, role, text };
  }

  private getContext(hook: string): ActivityContext {
    const { sessionId, subagentId } = this.header;
    return { agent: AGENT_ID, sessionId, subagentId, at: this.state.at, cwd: this.state.folder, hook };
  }
}

/** The key of a message that has an id. A legacy fork copies those too, while a current one copies nothing. */
export function makeKey({ format, sessionId }: RolloutHeader, id: string): string {
  return format === "paginated" ? `${sessionId}:${id}` : id;
}
