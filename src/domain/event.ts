import type { FileOperation, Outcome } from "./activity.ts";

/** The little that is kept of an activity. All of its text is redacted. */
export interface Event<Seen extends Observation = Observation> {
  /** The same however often, and by whichever way, the activity arrives. */
  key: string;
  /** The id of the agent whose session this is. */
  agent: string;
  sessionId: string;
  subagentId?: string;
  at: number;
  hook: string;
  /** It comes from a prompt in a session without a terminal. */
  headless?: boolean;
  /** The tool call it came from. One call can yield several events. */
  call?: Call;
  observation: Seen;
}

export interface Call {
  id: string;
  outcome: Outcome["status"];
  /** The tool reported success, and the outcome is unknown only because the command hid its status. */
  piped?: boolean;
  /** A hash of the line of output that says what went wrong, if the call failed or may have. */
  errorLine?: string;
  /** A shell command, without file contents and sensitive paths. */
  command?: string;
  powershell?: true;
  /** The shell's folder, relative to the worktree ("." at its root), or absolute outside it. */
  directory?: string;
}

export type Observation =
  | StatedRule
  /** Words that may correct the command before them. With `isRule`, they also state a rule. */
  | { type: "objection"; text: string; isRule: boolean }
  | { type: "role"; text: string }
  | { type: "decision"; question: string; answer: string; reason?: string }
  | { type: "plan"; step: "entered" | "approved" | "rejected"; title?: string; gist?: string }
  | { type: "error"; exitCode?: number; signature: ErrorSignature; worktree?: string }
  | { type: "git"; operation: GitOperation; branch?: string; subject?: string; worktree: string }
  | { type: "env"; manager: string; packages: string[]; removed?: true }
  | { type: "file"; operation: FileOperation; path: string }
  | { type: "mcp"; name: string }
  | { type: "skill"; name: string }
  | { type: "intent"; intent: Intent }
  /** A shell command that is nothing else; `Event.call` holds it. */
  | { type: "command"; projectCommands?: ProjectCommand[] }
  /** A prompt in a headless session, without its text. A second one shows that the session is no script. */
  | { type: "turn" };

export interface StatedRule {
  type: "rule";
  text: string;
  /** The words as typed, if `text` has tidied them. */
  quote?: string;
  /** False for what is only plausibly a standing rule. */
  certain: boolean;
  /** It may take a rule back. */
  retracts?: true;
  /** It may be meant for this once, so it ends no rule unless the user confirms it. */
  tentative?: true;
  /** It may be someone else's, so it stays a candidate however often it is seen. */
  mayBePasted?: true;
  /** As the person named it. */
  folder?: string;
  isGlobal?: true;
}

export type Observed<Type extends Observation["type"]> = Extract<Observation, { type: Type }>;

/** A way to build, test, lint or run the project. `folder` is relative to the project's root. */
export interface ProjectCommand {
  purpose: string;
  command: string;
  folder: string;
}

export type GitOperation = "commit" | "merge" | "rebase" | "switch";
export type Intent = "investigate" | "implement" | "review" | "refactor";

/** Identifies a failure without any free text from its output. */
export interface ErrorSignature {
  /** An identifier such as `ERESOLVE` or "command not found". */
  name: string;
  /** Of the normalised error line. */
  hash: string;
  /** The fingerprint of the command's own word that the error line names: a program, flag or path. */
  blamed?: string;
}

export const PRIORITY: Record<Observation["type"], 1 | 2 | 3> = {
  rule: 1,
  decision: 1,
  plan: 1,
  error: 1,
  role: 2,
  objection: 2,
  git: 2,
  env: 2,
  file: 3,
  mcp: 3,
  skill: 3,
  intent: 3,
  command: 3,
  turn: 1,
};

/** Priority 3 teaches nothing by itself: at most it marks what a session used, and marking that twice changes nothing. */
export function isRoutine({ observation }: Event): boolean {
  return PRIORITY[observation.type] === 3;
}

export function observes<Type extends Observation["type"]>(event: Event, type: Type): event is Event<Observed<Type>> {
  return event.observation.type === type;
}
