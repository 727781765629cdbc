/**
 * Who speaks in a message:
 * - `user`: a person; `assistant`: the model.
 * - `tool`: a tool call, as its name and its command or path; `output`: what a tool or local command printed.
 * - `system`: what the client or another agent sent in the user's place, such as a notification or a subagent's task.
 * - `compaction`: the client's own summary of the conversation so far.
 */
export type Role = "user" | "assistant" | "tool" | "output" | "system" | "compaction";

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
  text: string;
  /** The user's words were judged to hold no rule or role, so a restore need not judge them again. */
  statesNothing?: boolean;
}
