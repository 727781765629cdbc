// How lcm is put into an agent's settings, taken out of them and checked there. Each agent implements `Setup`.
import type { Home } from "../lib/home.ts";
import type { JsonObject } from "../lib/json.ts";
import type { Program } from "./program.ts";

export interface Setup {
  install(home: Home, transport: Transport): Plan;
  uninstall(home: Home): Plan;
  /** Reads the settings that apply to a session in `folders`: a project's root, and perhaps a folder of it. */
  diagnose(folders: string[]): SetupReport;
  /** Whether the agent has been used on this machine and lacks lcm, so that a bare `lcm install` offers it. */
  isWorthOffering?(): boolean;
  /** For an agent that lets an extension call a model through the session's own login. */
  readonly mod?: ModSetup;
}

/** The extension that carries reflection's requests from `lcm reflect --next` to a model, and the answers to `--answer`. */
export interface ModSetup {
  install(home: Home): Plan;
  uninstall(): Plan;
  /** When it was written. Undefined if it is missing, or is not what `install` would write now. */
  findInstallTime(home: Home): number | undefined;
  /** The reasons why the agent may not run it. */
  readonly advice: string;
}

/** How prompt, tool and subagent hooks reach lcm: through the running MCP server, or a new process each. */
export type Transport = "mcp" | "command";

/** Edits to an agent's files. Nothing is written until `apply`, which writes all of them or none. */
export interface Plan {
  /** For each file that would change, what goes into it or comes out of it. */
  changes: { what: string; file: string }[];
  /** Another program whose entries make way for lcm's, and what happens to them. */
  replaces?: string;
  /** What the user should know or do besides. */
  notes: string[];
  apply(): void;
}

export interface SetupReport {
  /** Where `lcm install` puts the hooks. */
  file: string;
  /** Whatever keeps lcm from working, other than not being installed. */
  problems: Problem[];
  /** Undefined if lcm is not installed. */
  installed?: Installed;
}

export interface Problem {
  message: string;
  next: string;
}

/** What the agent will run, which `lcm doctor` then tries out. */
export interface Installed {
  /** Completes "Installed …". */
  where: string;
  /** What to do if one of the programs is broken. */
  remedy: string;
  transport: Transport;
  /** Each distinct program once. Missing for an agent that has no command hooks. */
  hooks?: Program[];
  server: Program | undefined;
  /** What the agent adds to their environment in an interactive session in `folder`. */
  buildEnvironment(folder: string): Record<string, string>;
  /** The payloads of a session in which the user types `prompt`, and of the start of the next. */
  buildPayloads(prompt: string): { prompted: JsonObject; started: JsonObject };
}
