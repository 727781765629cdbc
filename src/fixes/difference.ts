import { posix } from "node:path";
import type { Call } from "../domain/event.ts";
import { pathWithin } from "../lib/paths.ts";
import { operandsOf } from "../lib/shell/options.ts";
import type { Step } from "./steps.ts";

/** A step, and the call that it was part of. */
export interface Attempt<Tried extends Step = Step> {
  step: Tried;
  call: Call;
}

export interface Change {
  added: string[];
  removed: string[];
}

/** How a later attempt differs from the one that failed. */
export interface Difference {
  launcher: boolean;
  /** One ran in Bash and the other in PowerShell. */
  shell: boolean;
  /** It ran in another folder. */
  folder: boolean;
  /** Its `cd` was added, dropped or changed, wherever that led. */
  cd: boolean;
  variables: Change;
  options: Change;
  operands: Change;
  /** It is written differently, be it only in its quotes. */
  spelling: boolean;
}

/** These only change how much is printed. */
const VERBOSITY_OPTION =
  /^-(?:v+|q|s|x|-verbose|-quiet|-silent|-debug|-nocapture|-(?:no-)?colou?r|-reporter|-tb|-no-pager|-)(?:=|$)/;
const VERBOSITY_VARIABLE = /DEBUG|VERBOSE|TRACE|LOG|COLOR/;
const ROUTINE_COMMIT_OPTION = /^-[aqm]+$/;
const MESSAGE_OPTIONS = ["-m", "-am", "--message", "--body", "--title", "--notes", "--description", "--reporter"];

export function differenceOf(failed: Attempt, later: Attempt, worktree: string | undefined): Difference {
  const [before, after] = [failed.step, later.step];
  return {
    launcher: before.launcher !== after.launcher,
    shell: failed.call.powershell !== later.call.powershell,
    folder: folderOf(failed, worktree) !== folderOf(later, worktree),
    cd: before.invocation.directory !== after.invocation.directory,
    variables: change(variablesOf(before), variablesOf(after)),
    options: change(optionsOf(before), optionsOf(after)),
    operands: change(operandsOf(before.args, MESSAGE_OPTIONS), operandsOf(after.args, MESSAGE_OPTIONS)),
    spelling: spellingOf(before) !== spellingOf(after),
  };
}

export function changed({ added, removed }: Change): boolean {
  return added.length + removed.length > 0;
}

/** The same command in the same place, give or take its messages and verbosity. */
export function isRepeat({ launcher, shell, folder, variables, options, operands }: Difference): boolean {
  return !launcher && !shell && !folder && ![variables, options, operands].some(changed);
}

/** Where the step ran: relative to the worktree inside it, else absolute. */
export function folderOf({ step, call }: Attempt, worktree: string | undefined): string {
  const shell = call.directory ?? ".";
  const target = step.invocation.directory?.replace(/(?<=.)\/$/, "");
  if (target === undefined) return shell;
  const inside = worktree && pathWithin(worktree, target);
  if (inside) return inside;
  if (/^(?:[/~$]|[A-Za-z]:)/.test(target)) return target;
  // A hook reports the shell's folder after the call, and a transcript the one before it.
  return `/${shell}`.endsWith(`/${target}`) ? shell : posix.join(shell, target);
}

function change(before: string[], after: string[]): Change {
  const [had, has] = [new Set(before), new Set(after)];
  return { added: after.filter((item) => !had.has(item)), removed: before.filter((item) => !has.has(item)) };
}

function variablesOf({ env }: Step): string[] {
  const entries = Object.entries(env).filter(([name]) => !VERBOSITY_VARIABLE.test(name));
  return entries.map(([name, value]) => `${name}=${value}`);
}

function optionsOf({ args, goal }: Step): string[] {
  const options = args.filter((arg) => arg.startsWith("-") && !VERBOSITY_OPTION.test(arg));
  return goal === "git commit" ? options.filter((option) => !ROUTINE_COMMIT_OPTION.test(option)) : options;
}

function spellingOf({ source, invocation }: Step): string {
  const end = invocation.argSpans.at(-1)?.end ?? invocation.span.end;
  return source.slice(invocation.span.start, end) + (invocation.stdin === undefined ? "" : "<<");
}
