// What lcm needs from a coding agent. Each folder beside this file translates one agent's formats into the types of
// `domain/`, and nothing outside this folder knows those formats.
import type { Action, Activity } from "../domain/activity.ts";
import type { HookEvent, Reply } from "../domain/hook-event.ts";
import type { Message, SessionLabels } from "../domain/message.ts";
import type { JsonObject } from "../lib/json.ts";
import type { Setup } from "./setup.ts";

export interface Agent {
  /** Stored with everything that comes from this agent, so it never changes. Also the value of `--agent`. */
  readonly id: string;
  /** What people call it. */
  readonly name: string;
  readonly hooks: Hooks;
  readonly history: History;
  /** The text of the instruction files that the agent loads by itself in these folders, or that a type of its subagents does. */
  instructions(folders: string[], subagentType?: string): string;
  /** For an agent that keeps notes of its own: those on the project with this root. */
  readNotes?(project: string): AgentNotes;
  /** What to tell a user whose AGENTS.md the agent does not load. */
  readonly agentsMdAdvice?: string;
  /** Imports the agent's `setup/index.ts`, which is left out of the hooks' bundle. */
  loadSetup(): Promise<Setup>;
  /** For an agent that can also load lcm as a plugin: whether `lcm install` is active, so that the plugin is not needed. */
  isPluginRedundant?(): boolean;
}

export interface AgentNotes {
  /** Where they are kept. */
  location: string;
  notes: AgentNote[];
}

export interface AgentNote {
  /** Not redacted yet. */
  text: string;
  /** The session that wrote it, if that is known. */
  sessionId?: string;
  modifiedAt: number;
}

export type Environment = Record<string, string | undefined>;

export interface Hooks {
  readonly can: Capabilities;
  /** The event that a payload reports. Undefined for an event that lcm does not use, or another client's payload. */
  parse(payload: JsonObject, env: Environment): HookEvent | undefined;
  /** The payload behind the arguments of an `lcm_hook` call, which a client may have encoded in its own way. */
  decodeToolArguments(values: JsonObject): JsonObject;
  /** What to print for the client; "" for nothing. */
  render(event: HookEvent, reply: Reply): string;
  /** The folder that the client was started in, if it tells the processes that it runs. */
  findStartFolder(env: Environment): string | undefined;
  /** Whether the user has told the client to keep no history, which then holds for lcm too. */
  isPrivate(env: Environment): boolean;
}

interface Capabilities {
  /** A hook can leave a tool call to the user's decision. Without this, lcm keeps denying the call. */
  ask: boolean;
}

export interface History {
  /** Where the agent keeps its history, which lcm never erases. */
  locate(): string;
  /** This agent's transcripts at the given paths, which exist, or else all that it has. */
  find(paths?: string[]): FoundHistory;
  /** The transcripts of the session whose hooks reported `location`: its own, then its subagents'. */
  findForSession(location: string): string[];
  /** Reads on from the cursor of an earlier page. Yields nothing if the transcript is gone or has not changed. */
  read(transcript: Transcript, cursor?: string): Iterable<Page>;
  /** What the person typed of an archived `user` message, without what the client marks as pasted or added. */
  findOwnWords(text: string): string;
  /** For an agent whose locations are not plain paths: the file that holds one. */
  getFile?(location: string): string;
}

/** The record of one session, or of one of its subagents. */
export interface Transcript {
  /** Unique, and meaningful only to its agent: a file's path, or a database's path with a session id. */
  location: string;
  sessionId: string;
}

export interface PastTranscript extends Transcript {
  /** The folder that the session started in. One that moved is listed again for each of its later folders. */
  folder: string;
  /** The git branch that it started on, which helps to place a worktree that has been removed. */
  branch?: string;
  /** Its size, or an estimate, for showing progress. */
  bytes: number;
  modifiedAt: number;
}

export interface FoundHistory {
  /** In the order to read them: a session comes before its forks and its subagents. */
  transcripts: PastTranscript[];
  /** Files that hold no conversation of this agent's. */
  empty: string[];
  unreadable: { file: string; reason: string }[];
}

/** A stretch of a transcript, small enough to hold in memory. */
export interface Page {
  entries: Entry[];
  /** Where to read on once this page has been stored. */
  cursor: string;
  /** If the session has moved: the folders that it has been in so far. These entries belong to the last. */
  folders?: string[];
  /** Whether the session runs without a terminal, as far as has been read. */
  headless: boolean;
  /** The latest that have been read, not yet redacted. */
  labels?: SessionLabels;
  bytes: number;
  badLines: BadLine[];
}

export interface BadLine {
  offset: number;
  /** An `unfinished` line may still be being written, and is read again next time. */
  fault: "not JSON" | "over the 64 MiB limit" | "unfinished";
}

/** One message of a transcript, and what can be learned from it. Nothing in it is redacted yet. */
export interface Entry {
  /** The text of a `tool` message is ignored: the archive keeps its action. */
  message: Message;
  /** The action that a `tool` or `output` message belongs to. */
  action?: Action;
  /** For a `tool` message, the id by which its result will name it. */
  callId?: string;
  activity?: Activity;
  /** Set on a prompt that follows a rewind: the key of the first message that the user took back. */
  rewindsTo?: string;
}
