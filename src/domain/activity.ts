// What happened in a session, in lcm's own terms. A hook payload and a transcript record both become an Activity,
// and nothing past that point knows the client's formats.

export type Activity = Prompt | ToolCall;

/** The agent of whatever was stored before lcm worked with several. */
export const ORIGINAL_AGENT = "claude-code";

/** Where and when something happened. */
export interface ActivityContext {
  /** The id of the agent whose session this is. */
  agent: string;
  sessionId: string;
  /** Set inside a subagent. */
  subagentId?: string;
  /** Milliseconds since the epoch. */
  at: number;
  /** The shell's folder at that time. */
  cwd?: string;
  /** The hook that reports such activity, even when it was read from a transcript. */
  hook: string;
}

/** A message that a person sent. Notifications, scheduled prompts and subagents' tasks are never prompts. */
export interface Prompt extends ActivityContext {
  kind: "prompt";
  /** Without what the client marked as pasted or added itself. */
  text: string;
  /** Set if the client marked something as pasted: the prompt with that left in. It is never learned from. */
  withPastes?: string;
  /** The name of the slash command that was typed. Such a prompt has no text. */
  command?: string;
  /** The session has no terminal, so it may be a script. */
  headless: boolean;
  /** A headless run that takes only this prompt. More of them in one session are no sign that a person is there. */
  isOneShot?: boolean;
}

export interface ToolCall extends ActivityContext {
  kind: "tool";
  id: string;
  /** Usually one, but a patch touches several files. At most one is a command. */
  actions: Action[];
  outcome: Outcome;
}

export type Action =
  | CommandAction
  | FileAction
  | { type: "question"; answers: Answer[] }
  | { type: "enter-plan" }
  | { type: "propose-plan"; plan: string }
  /** `name` is `mcp__<server>__<tool>`, however the agent spells it. */
  | { type: "mcp"; name: string; namesSensitivePath?: boolean }
  | { type: "skill"; name: string }
  | { type: "other" };

export interface Answer {
  question: string;
  answer: string;
  /** The options that were offered. */
  options?: { label: string; description?: string }[];
  /** What the user added to their choice. */
  note?: string;
}

interface CommandAction {
  type: "command";
  powershell?: true;
  command: string;
  /** The branch that the client saw a commit land on. */
  branch?: string;
}

export type FileOperation = "read" | "edit" | "write" | "glob" | "grep";

export interface FileAction {
  type: "file";
  operation: FileOperation;
  path: string;
  /** Only on an attempt, for the checks of content. It is never stored. */
  edits?: TextEdit[];
}

export interface TextEdit {
  /** Without it, `added` is the whole file. */
  removed?: string;
  added: string;
}

export type Outcome =
  /** `output` is a command's. It may show a failure that a pipe hid, and is never stored. */
  | { status: "succeeded"; output?: string }
  /** It ran and failed. `output` is for the error signature and is never stored. */
  | { status: "failed"; exitCode?: number; output: string }
  /** Backgrounded, interrupted, timed out, or its status was hidden. */
  | { status: "unknown"; output?: string }
  /** The user, a permission rule or a hook stopped it. Only the user's own words are `feedback`. */
  | { status: "refused"; feedback?: string }
  /** It never ran: bad input, or a sibling call failed. */
  | { status: "cancelled" };

/** Where a session works. */
export interface Place {
  /** The main repository's root, or the folder outside git. */
  project: string;
  /** The root of the session's own working tree. */
  worktree: string;
}

/** An activity's actions of one type. A prompt has none. */
export function findActions<Type extends Action["type"]>(
  activity: Activity,
  type: Type,
): Extract<Action, { type: Type }>[] {
  if (activity.kind !== "tool") return [];
  return activity.actions.filter((action): action is Extract<Action, { type: Type }> => action.type === type);
}

export function hasSucceeded(activity: Activity): boolean {
  return activity.kind === "tool" && activity.outcome.status === "succeeded";
}

/** Takes a file operation, or an archived call's action. */
export function changesFile(operation: string | undefined): boolean {
  return operation === "edit" || operation === "write";
}
