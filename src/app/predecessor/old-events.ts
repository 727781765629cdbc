// What the predecessor noted is turned back into the activity behind it, and today's extractors judge that.

import { activityOfPrompt } from "../../agents/claude-code/prompts.ts";
import { capture } from "../../capture/capture.ts";
import { type Action, type Activity, ORIGINAL_AGENT, type Place } from "../../domain/activity.ts";
import { type Event, observes } from "../../domain/event.ts";
import type { Redact } from "../../lib/privacy/redact.ts";
import { fingerprint } from "../../lib/text.ts";
import { OLD_DECISION, OLD_FILE_CLASS, type OldRow } from "../../store/queue/old-rows.ts";

type OldEvent = Omit<OldRow, "id">;

/** It cut an event's text here, and added "...". */
const CUT_AT = 2000;
const FILE_OPERATIONS = ["read", "edit", "write", "glob", "grep"] as const;
const COMMIT = "git commit: ";
/** An answer that it failed to read, or kept as the tool's raw response. */
const NO_ANSWER = /^\s*(?:$|[[{]|undefined$|null$)/;

/** The events that one of the predecessor's yields today. A prompt's have the keys that its transcript gives. */
export function eventsOf(old: OldEvent, place: Place, redact: Redact): Event[] {
  const activity = activityOf(old);
  const events = activity ? capture(activity, place, redact) : [];
  return (
    events
      .filter((event) => !observes(event, "command") && !(observes(event, "git") && !event.observation.subject))
      // It saw only some calls, so these must not be paired with the failures in a transcript of the same session.
      .map(({ call: _call, ...event }) => event)
  );
}

function activityOf({ sessionId, type, data, hook, at }: OldEvent): Activity | undefined {
  const occasion = { agent: ORIGINAL_AGENT, sessionId, hook, at };
  if (type === "user_decision" || type === "user_role") return activityOfPrompt(wholeSentences(data), occasion, false);
  const action = actionOf(type, data);
  const id = fingerprint(sessionId, type, at);
  return action && { ...occasion, kind: "tool", id, actions: [action], outcome: { status: "succeeded" } };
}

/** Half a sentence may say the opposite of the whole. */
function wholeSentences(prompt: string): string {
  // Redaction may have shortened it since.
  if (prompt.length < CUT_AT / 2 || !prompt.endsWith("...")) return prompt;
  return /^.*(?:[.!?]\s|[。\n])/s.exec(prompt)?.[0] ?? "";
}

/** Nothing for what it kept too little of: a plan without its text, an error without its message. */
function actionOf(type: string, data: string): Action | undefined {
  const operation = FILE_OPERATIONS.find((name) => type === `file_${name}`);
  if (operation) return { type: "file", operation, path: data.replace(OLD_FILE_CLASS, "") };
  switch (type) {
    case "decision": {
      const [, question = "", answer = ""] = OLD_DECISION.exec(data) ?? [];
      return question.trim() && !NO_ANSWER.test(answer)
        ? { type: "question", answers: [{ question, answer }] }
        : undefined;
    }
    case "git_commit": {
      const message = data.slice(COMMIT.length).replaceAll("'", String.raw`'\''`);
      return data.startsWith(COMMIT) ? { type: "command", command: `git commit -m '${message}'` } : undefined;
    }
    case "env_install":
      return { type: "command", command: data };
    case "mcp_call":
      return { type: "mcp", name: data };
    case "skill_use":
      return { type: "skill", name: data };
    default:
      return undefined;
  }
}
