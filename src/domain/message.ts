import type { Action, FileOperation } from "./activity.ts";

/**
 * Who speaks in a message:
 * - `user`: a person; `assistant`: the model.
 * - `tool`: a tool call; `output`: what a tool or local command printed.
 * - `system`: what the client or another agent sent in the user's place, such as a notification or a subagent's task.
 * - `compaction`: the client's own summary of the conversation so far.
 */
export type Role = "user" | "assistant" | "tool" | "output" | "system" | "compaction";

/**
 * What a tool call did, whichever agent made it. A `user-command` is one that the user typed into the session, and a
 * `failed-edit` is an edit or a write that was refused or went wrong.
 */
export type ActionType = Exclude<Action["type"], "file"> | FileOperation | "user-command" | "failed-edit";

/** One piece of a transcript, for the archive. */
export interface Message {
  /** The same wherever this message is met again, as in a forked session. */
  key: string;
  /** The id of the agent whose session this is. */
  agent: string;
  sessionId: string;
  /** Set inside a subagent. */
  subagentId?: string;
  /** Milliseconds since the epoch. */
  at: number;
  role: Role;
  /** Set for a tool call, whose text is then only its command, path or name, and may be empty. */
  action?: ActionType;
  text: string;
  /** The user rewound the session to before this message. */
  isAbandoned?: boolean;
  /** A `system` message by which the client records that the user stopped the agent. */
  isInterruption?: boolean;
  /** The user's words were judged to hold no rule or role, so a restore need not judge them again. */
  statesNothing?: boolean;
}

/** What an agent's history says about a session as a whole. */
export interface SessionLabels {
  /** The git branch that it was last on. */
  branch?: string;
  /** The title that the client made up. */
  title?: string;
  /** The title that the user gave it. */
  customTitle?: string;
}

/** Passes each label through a function, such as a redactor. */
export function mapLabels(labels: SessionLabels, change: (text: string) => string): SessionLabels {
  const names = (["branch", "title", "customTitle"] as const).filter((name) => labels[name]);
  return Object.fromEntries(names.map((name) => [name, change(labels[name] ?? "")]));
}

/** A message's text as people and models read it: `edit src/cart.ts` for a tool call. */
export function renderMessage({ action, text }: Pick<Message, "action" | "text">): string {
  return action && text ? `${action} ${text}` : (action ?? text);
}

/** Enough of a session's id to name it by. Some agents' ids start with the time, which sessions close together share. */
export function shortSessionId(id: string): string {
  return /^(?:[a-z]+_[0-9a-f]{12}|[0-9a-f]{8}-[0-9a-f]{4}(?=-7))/.exec(id)?.[0] ?? id.slice(0, 8);
}
