import type { ActivityContext } from "../../../domain/activity.ts";
import { INJECTED_TAGS } from "../../../domain/injected.ts";
import type { Message, Role } from "../../../domain/message.ts";
import { asObject, asText, type JsonObject, parseJson } from "../../../lib/json.ts";
import type { Entry } from "../../agent.ts";
import { withoutElements } from "../../markup.ts";
import { AGENT_ID } from "../client.ts";
import { readCommandTemplates } from "../instructions.ts";
import { createExpansionTest, isHeadlessPermission, parseUserTurn } from "../prompts.ts";
import { parseToolCall } from "../tools.ts";
import type { SessionRow } from "./database.ts";

const PLAN_FILE = /opencode[\\/]plans[\\/][^\\/]+\.md$/;
const USERS_COMMAND = "The following tool was executed by the user";

type CreateMessage = (role: Role, text: string, at?: unknown) => Message;

/** Turns one session's messages, in order, into entries. */
export class MessageReader {
  readonly headless: boolean;
  private readonly context: Omit<ActivityContext, "at">;
  private isExpansion: ((text: string) => boolean) | undefined;
  private isUsersCommand = false;
  private plan = "";

  constructor(
    private readonly session: SessionRow,
    sessionId: string,
  ) {
    this.headless = isHeadlessPermission(parseJson(session.permission ?? ""));
    const subagentId = session.parentId ? session.id : undefined;
    this.context = { agent: AGENT_ID, sessionId, subagentId, cwd: session.directory, hook: "UserPromptSubmit" };
  }

  read(at: number, info: JsonObject, parts: JsonObject[]): Entry[] {
    const { agent, sessionId, subagentId } = this.context;
    // A fork copies messages under new ids, and keeps only their times and contents.
    const forPart =
      (name: string): CreateMessage =>
      (role, text, ownTime) => {
        const key = `${agent}:${subagentId ?? ""}:${at}:${name}:${role === "output" ? "" : text.length}`;
        return { key, agent, sessionId, subagentId, at: Number(ownTime) || at, role, text };
      };
    if (info.role === "user") return this.readUserMessage(parts, forPart("user"));

    const isComplete = Boolean(asObject(info.time).completed);
    const entries = parts.flatMap((part, index): Entry[] => {
      if (part.type === "tool") return this.readToolPart(part, forPart(`${index}:${part.callID}`));
      const text = part.type === "text" && asText(part.text);
      const { start, end } = asObject(part.time);
      if (!text || !(isComplete || end)) return [];
      return [{ message: forPart(`${index}`)(info.summary === true ? "compaction" : "assistant", text, start) }];
    });
    if (asObject(info.error).name !== "MessageAbortedError") return entries;
    const message = forPart("end")("system", "[Interrupted by the user]", asObject(info.time).completed);
    return [...entries, { message: { ...message, isInterruption: true } }];
  }

  private readUserMessage(parts: JsonObject[], createMessage: CreateMessage): Entry[] {
    this.isUsersCommand = parts.some(({ synthetic, text }) => synthetic && text === USERS_COMMAND);
    const turn = parseUserTurn(parts, this.headless, (text) => {
      this.isExpansion ??= createExpansionTest(readCommandTemplates(this.session.directory));
      return this.isExpansion(text);
    });
    if (!turn) return [];
    if (this.context.subagentId) return [{ message: createMessage("system", turn.archived) }];
    const message = createMessage("user", turn.archived);
    return [{ message, activity: { ...this.context, ...turn.prompt, kind: "prompt", at: message.at } }];
  }

  /** The activity goes with the call's own message, so that a fork's copy of it is skipped along with that. */
  private readToolPart(part: JsonObject, createMessage: CreateMessage): Entry[] {
    const state = asObject(part.state);
    if (state.status !== "completed" && state.status !== "error") return [];
    // The plugin appends hints to a result.
    const output = withoutElements(asText(state.output) ?? "", INJECTED_TAGS, { keepInline: true });
    const { start, end } = asObject(state.time);
    const message = createMessage("tool", "", start);
    const context = { ...this.context, at: Number(end) || message.at };
    const activity = parseToolCall({ ...part, state: { ...state, output } }, context);
    if (activity.outcome.status === "succeeded") this.followPlan(asObject(state.input));
    if (part.tool === "plan_exit" && this.plan && !this.context.subagentId) {
      activity.actions = [{ type: "propose-plan", plan: this.plan }];
    }
    const { id: callId, outcome, actions } = activity;
    const [action, ...others] = actions;
    const call: Entry = this.isUsersCommand
      ? { message: { ...message, action: "user-command" }, action }
      : { message, action, callId, activity };
    // Feedback and answers are the user's words, though they are filed as a tool's result.
    const spoken =
      (outcome.status === "refused" && outcome.feedback) ||
      (action?.type === "question" && action.answers.map(({ question, answer }) => `${question} ${answer}`).join("\n"));
    return [
      call,
      ...others.map((other, index) => ({ message: { ...message, key: `${message.key}:${index}` }, action: other })),
      {
        message: createMessage(spoken ? "user" : "output", spoken || output || (asText(state.error) ?? ""), end),
        action,
      },
    ];
  }

  /** A plan is a file, which may have changed or gone since, so it is put together from the calls that wrote it. */
  private followPlan({ filePath, content, oldString, newString }: JsonObject): void {
    if (!PLAN_FILE.test(asText(filePath) ?? "")) return;
    this.plan = asText(content) ?? this.plan.replace(asText(oldString) ?? "", () => asText(newString) ?? "");
  }
}
