import type { Cause } from "../capture/error-kinds.ts";
import type { Event } from "../domain/event.ts";
import { type Command, readCommands } from "../lib/shell/command.ts";
import type { Failure } from "./failure.ts";
import { bypassesGuard, isForceful, isGuardFile } from "./guards.ts";
import { listCommandsRun, type Retry } from "./retry.ts";
import { type CommandRole, checksCode, findRole, listWorkingCommands, runsTask } from "./roles.ts";

/** A command that may have prepared the way for a retry. */
export interface Preparation {
  command: Command;
  role: CommandRole;
  event: Event;
}

const MAX_PREPARATIONS = 2;
const SCRATCH_FILE = /^\/(?:dev|tmp)\/|\.(?:log|out)$/;

/** The kinds of set-up that can cure each cause. */
const SETUPS: Record<Cause, CommandRole[]> = {
  program: ["install", "shell", "build"],
  syntax: [],
  usage: ["install", "sync", "shell"],
  path: ["sync", "install", "build", "shell"],
  dependency: ["install", "build", "clean", "shell"],
  state: ["service", "sync", "clean", "shell", "build", "install"],
  code: ["format", "install", "build", "clean", "service", "shell"],
  guard: ["format", "install", "build", "clean"],
  network: [],
  unknown: ["format", "install", "build", "clean", "service", "shell", "sync"],
};

/** What was done between a failure and its retry. */
export class CallsBeforeRetry {
  edited = false;
  bypassed = false;
  forced = false;
  /** How many command lines have run since the last failed try, the latest included. */
  lines = 0;
  /** A repeat has failed with another error, so what follows is the cure for that one. */
  private superseded = false;
  private preparations: Preparation[] = [];
  private readonly failedLine: Set<string>;

  constructor(private readonly failure: Failure) {
    this.failedLine = new Set(listWorkingCommands(failure.command.line).map(joinWords));
  }

  /** Takes in the next call, up to the retry that it holds. */
  add(event: Event, retry: Retry | undefined): void {
    const { call, observation } = event;
    this.edited ||= editsFile(event);
    this.bypassed ||= editsFile(event) && observation.type === "file" && isGuardFile(observation.path);
    if (!call?.command || call.outcome === "refused" || call.outcome === "cancelled") return;
    this.lines++;
    const written = readCommands(call.command).flatMap(({ invocation }) => invocation.writes);
    this.edited ||= written.some((path) => !SCRATCH_FILE.test(path));
    this.bypassed ||= written.some(isGuardFile);
    for (const command of retry?.before ?? listCommandsRun(event)) this.addCommand(command, event);
    // `lint --fix` is both a retry and the set-up for the next.
    if (retry && !retry.repeat && findRole(retry.command) === "format") this.addCommand(retry.command, event);
    if (!retry || (observation.type !== "error" && !repeatsError(retry))) return;
    this.lines = 0;
    if (!retry.repeat) return;
    // Whatever was tried until now did not cure it.
    this.preparations = [];
    this.superseded ||= observation.type === "error" && observation.signature.name !== this.failure.error.name;
  }

  /**
   * The set-up commands that explain why an unchanged retry passed. After edits, only one aimed at this error counts.
   */
  listPreparations(): Preparation[] {
    if (this.superseded) return [];
    const { cause, name } = this.failure.error;
    const answering = this.preparations.filter(
      ({ role }) =>
        (role === "install" && (cause === "program" || cause === "dependency")) ||
        (role === "service" && name === "connection refused") ||
        (role === "sync" && name === "push rejected"),
    );
    const known = this.preparations.filter(({ role }) => role !== "work");
    const best = (this.edited ? [answering] : [answering, known, this.preparations]).find((some) => some.length > 0);
    return [...new Map(best?.map((one) => [joinWords(one.command), one])).values()].slice(-MAX_PREPARATIONS);
  }

  private addCommand(command: Command, event: Event): void {
    // What the failed line had already done cannot be what cured it.
    if (this.failedLine.has(joinWords(command))) return;
    const role = findRole(command);
    const prepares = role === "work" ? mendsOwnState(this.failure, command) : canPrepare(this.failure, role);
    this.edited ||= role === "edit" || command.inline || (role === "sync" && !prepares);
    this.bypassed ||= bypassesGuard(command);
    this.forced ||= isForceful(command) && role !== "install" && (role !== "service" || /kill/.test(command.goal));
    if (prepares && event.call?.outcome !== "failed") this.preparations.push({ command, role, event });
  }
}

/** Whether a retry printed the failure's own error again, whatever its exit status was. */
export function repeatsError({ call, failure }: Retry): boolean {
  return call.errorLine !== undefined && call.errorLine === failure.call.errorLine;
}

export function editsFile({ observation, call }: Event): boolean {
  return observation.type === "file" && call?.outcome === "succeeded" && /^(?:edit|write)$/.test(observation.operation);
}

/** Whether a command of this role, run before the retry, can have cured the failure. */
export function canPrepare({ error, command }: Failure, role: CommandRole): boolean {
  // For anything but git itself, a pull or a stash just changes the sources.
  if (role === "sync" && !/^(?:git|gh) /.test(command.goal)) return false;
  if (error.name === "not formatted") return role === "format";
  return SETUPS[error.cause].includes(role) && !(role === "format" && error.name === "test failed");
}

/** A program's own subcommands are how its state is mended, whatever they are called: `git init`, `vault login`. */
function mendsOwnState({ error: { cause }, command: failed }: Failure, command: Command): boolean {
  if (!["state", "path", "dependency", "unknown"].includes(cause) || command.goal === failed.goal) return false;
  if (runsTask(command) || !/ (?!api$)/.test(command.goal) || checksCode(command) || checksCode(failed)) return false;
  // With no diagnosis, a commit that went through later may owe that to anything.
  return command.tool === failed.tool && !(cause === "unknown" && /^git (?:commit|push)$/.test(failed.goal));
}

function joinWords({ invocation }: Command): string {
  return invocation.words.join(" ");
}
