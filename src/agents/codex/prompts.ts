import type { Action, Activity, ActivityContext } from "../../domain/activity.ts";
import { INJECTED_TAGS } from "../../domain/injected.ts";
import { asArray, asObject, asText, parseJson } from "../../lib/json.ts";
import { fingerprint } from "../../lib/text.ts";
import { elementText, leadingTag, withoutElements, withoutNotices } from "../markup.ts";

const MACHINE_TAG =
  /^(?:environment_context|user_(?:instructions|shell_command|action)|turn_aborted|subagent_notification|hook_prompt|skill|heartbeat|codex_\w+)$/;
const MACHINE_OPENING = /^(?:# AGENTS\.md instructions|Automation: .*\r?\nAutomation ID: )/;
/** The editor's extension and the desktop app put open files and selections before this heading. */
const REQUEST_HEADING = /^## My request(?: for Codex)?:[ \t]*\r?$/gm;
/** How the client hands over a plan that the user has approved. The plan is the model's text. */
const HANDED_PLAN = /^(?:PLEASE IMPLEMENT THIS PLAN:|A previous agent produced the plan below.*)/;
const ANSWERS_TAG = "send_user_message_question_reply";

/** What the client sends when the user approves the plan of the turn before. */
export const PLAN_APPROVAL = "Implement the plan.";

/** True for text that the client or another agent sent in the user's place. */
export function isMachineText(text: string): boolean {
  return MACHINE_TAG.test(leadingTag(text) ?? "") || MACHINE_OPENING.test(text.trimStart());
}

/** A user's turn without the contents of files that an editor has put before it. */
export function withoutEditorContext(turn: string): string {
  const heading = turn.trimStart().startsWith("# ") ? [...turn.matchAll(REQUEST_HEADING)].at(-1) : undefined;
  return heading ? turn.slice(heading.index + heading[0].length).trim() : turn;
}

/** What a user's turn amounts to; nothing when no person wrote it. */
export function parsePrompt(turn: string, context: ActivityContext, headless: boolean): Activity | undefined {
  if (context.subagentId || isMachineText(turn)) return undefined;
  const text = withoutElements(withoutEditorContext(turn), INJECTED_TAGS).trim();
  const action = parseChoice(text);
  const ownWords = withoutNotices(text);
  // `codex exec` takes one prompt. A second in the same session comes from `exec resume`, which is a script too.
  if (!action) return { ...context, kind: "prompt", text: ownWords, headless, isOneShot: headless };
  if (headless) return undefined;
  const id = fingerprint(context.sessionId, text);
  return { ...context, kind: "tool", id, actions: [action], outcome: { status: "succeeded" } };
}

/** An approved plan and the answers to a question arrive as prompts, though most of their words are the model's. */
function parseChoice(text: string): Action | undefined {
  if (HANDED_PLAN.test(text)) return { type: "propose-plan", plan: text.replace(HANDED_PLAN, "").trim() };
  if (leadingTag(text) !== ANSWERS_TAG) return undefined;
  const replies = asArray(parseJson(elementText(text, ANSWERS_TAG) ?? "")).map(asObject);
  const answers = replies.map((reply) => ({
    question: asText(reply.question) ?? "",
    answer: asText(reply.answer) ?? "",
  }));
  return { type: "question", answers: answers.filter(({ question, answer }) => question && answer) };
}
