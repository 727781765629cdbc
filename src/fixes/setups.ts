import type { Cause, ErrorKind } from "../capture/error-kinds.ts";
import type { Role } from "./roles.ts";
import { judgesCode } from "./same-goal.ts";
import { runsTask, type Step, toolOf } from "./steps.ts";

const SETUPS_FOR: Record<Cause, Role[]> = {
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

/** A program's own subcommands are how its state is mended, whatever they are called: `git init`, `vault login`. */
export function mendsOwnState({ cause }: ErrorKind, failed: Step, step: Step): boolean {
  if (!["state", "path", "dependency", "unknown"].includes(cause) || step.goal === failed.goal) return false;
  if (runsTask(step) || !/ (?!api$)/.test(step.goal) || judgesCode(step) || judgesCode(failed)) return false;
  // With no diagnosis, a commit that went through later may owe that to anything.
  if (cause === "unknown" && /^git (?:commit|push)$/.test(failed.goal)) return false;
  return toolOf(step.invocation) === toolOf(failed.invocation);
}

/** Whether a step run before the retry can have cured this error. */
export function preparesFor(error: ErrorKind, failed: Step, role: Role): boolean {
  // For anything but git itself, a pull or a stash just changes the sources.
  if (role === "sync") return SETUPS_FOR[error.cause].includes(role) && /^(?:git|gh) /.test(failed.goal);
  if (role === "format" && error.name === "test failed") return false;
  if (error.name === "not formatted") return role === "format";
  return SETUPS_FOR[error.cause].includes(role);
}
