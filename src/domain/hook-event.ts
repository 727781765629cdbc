import type { Action, Activity, ActivityContext, ToolCall } from "./activity.ts";

/** A point in a live session at which lcm is called. */
export type HookEvent = SessionStart | SubagentStart | PromptSent | Attempt | OwnCall | ToolFinished | Boundary;

export interface HookContext extends ActivityContext {
  /** The folder that the session started in or was moved to, if this event tells. `cwd` only follows the shell. */
  folder?: string;
  /** What the agent calls the kind of subagent that this is. */
  subagentType?: string;
  /** Nothing of this session may be stored. It is still given what lcm knows. */
  isPrivate?: boolean;
  /** The location of the session's transcript, for the agent's `history`. */
  transcript?: string;
  /** The client's process, if it tells. Otherwise it is taken to be lcm's parent. */
  clientPid?: number;
}

export interface SessionStart extends HookContext {
  type: "session-start";
  /** `startup`, `resume`, `compact`, `clear` or `fork`. */
  source: string;
}

interface SubagentStart extends HookContext {
  type: "subagent-start";
}

export interface PromptSent extends HookContext {
  type: "prompt";
  activity: Activity;
}

/** A tool call that is about to run. */
export interface Attempt extends HookContext {
  type: "attempt";
  callId: string;
  actions: Action[];
}

/** The model is about to call one of lcm's own tools. */
export interface OwnCall extends HookContext {
  type: "own-call";
  /** As lcm's server names it. */
  tool: string;
}

export interface ToolFinished extends HookContext {
  type: "tool";
  call: ToolCall;
}

export interface Boundary extends HookContext {
  type: "boundary";
  cause: "stop" | "interrupt" | "compaction" | "end";
  /** Prompts that the model has scheduled. They will arrive looking like the user's. */
  scheduledPrompts: string[];
  /** What the agent said last, which the user may answer with a bare "yes". Without it, the transcript is used. */
  lastReply?: string;
}

/** What lcm answers to a hook event. Usually nothing. */
export interface Reply {
  /** For the model. */
  context?: string;
  /** For the user. */
  notice?: string;
  /** Denies a tool call or asks the user. lcm never approves a call for the user, except of its own tools. */
  objection?: { verdict: "deny" | "ask"; reason: string };
  /** Lets a call of one of lcm's own tools go ahead without a question. */
  approves?: boolean;
}
