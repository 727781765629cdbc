import type { Activity, ActivityContext } from "../../domain/activity.ts";
import { INJECTED_TAGS } from "../../domain/injected.ts";
import { fingerprint } from "../../lib/text.ts";
import { leadingTag, withoutElements, withoutNotices } from "../markup.ts";

/** What the client, or lcm, adds to a user's turn. It can hold the contents of files. */
export const ADDED_TAGS = ["system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics", ...INJECTED_TAGS];

const MACHINE_TAG = /^(task-notification|teammate-message|channel|tick|scheduled-task|(local-)?command-\w+|bash-\w+)$/;
const MACHINE_OPENING =
  /^(\[Request interrupted|Caveat: The messages below|Base directory for this skill|\w+ hook feedback:|Operation stopped by hook:|Warmup$|This session is being continued from)/;
const SLASH_COMMAND = /^\/([\w:.-]+)(?:\s|$)/;
/** How the client hands a plan to a fresh context once the user has approved it. */
const APPROVED_PLAN = "Implement the following plan:";

/** True for text that the client or another agent sent in the user's place. */
export function isMachineText(text: string): boolean {
  return MACHINE_TAG.test(leadingTag(text) ?? "") || MACHINE_OPENING.test(text.trimStart());
}

/** True in a run without a terminal, by `CLAUDE_CODE_ENTRYPOINT` or a transcript's `entrypoint`. */
export function isHeadless(entrypoint: string | undefined): boolean {
  return /^sdk-|github-action/.test(entrypoint ?? "");
}

/** What a user's turn amounts to; nothing when no person wrote it. */
export function parsePrompt(turn: string, context: ActivityContext, headless: boolean): Activity | undefined {
  if (context.subagentId || isMachineText(turn)) return undefined;
  const text = withoutElements(turn, ["pasted_content", "task-notification", ...ADDED_TAGS]).trim();
  if (text.startsWith(APPROVED_PLAN) && !headless) {
    const action = { type: "propose-plan", plan: text.slice(APPROVED_PLAN.length).trim() } as const;
    const id = fingerprint(context.sessionId, text);
    return { ...context, kind: "tool", id, actions: [action], outcome: { status: "succeeded" } };
  }
  const command = SLASH_COMMAND.exec(text)?.[1];
  const ownWords = command ? "" : withoutNotices(text);
  const withPastes = turn.includes("<pasted_content") ? withoutElements(turn, ADDED_TAGS) : undefined;
  return { kind: "prompt", text: ownWords, withPastes, command, headless, ...context };
}
