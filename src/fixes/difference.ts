// How two runs of a command differ, and what they have in common.

import { posix } from "node:path";
import type { Call } from "../domain/event.ts";
import { pathWithin } from "../lib/paths.ts";
import { type Command, listOperands } from "../lib/shell/command.ts";

/** A command, and the tool call that it was part of. */
export interface Run {
  command: Command;
  call: Call;
}

interface Change {
  added: string[];
  removed: string[];
}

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

export function compareRuns(failed: Run, later: Run, worktree: string | undefined): Difference {
  const [before, after] = [failed.command, later.command];
  const compare = (list: (command: Command) => string[]): Change => {
    const [had, has] = [new Set(list(before)), new Set(list(after))];
    return {
      added: list(after).filter((item) => !had.has(item)),
      removed: list(before).filter((item) => !has.has(item)),
    };
  };
  return {
    launcher: before.launcher !== after.launcher,
    shell: failed.call.powershell !== later.call.powershell,
    folder: findRunFolder(failed, worktree) !== findRunFolder(later, worktree),
    cd: before.invocation.directory !== after.invocation.directory,
    variables: compare(listVariables),
    options: compare(listOptions),
    operands: compare(({ args }) => listOperands(args, MESSAGE_OPTIONS)),
    spelling: spell(before) !== spell(after),
  };
}

export function isChanged({ added, removed }: Change): boolean {
  return added.length + removed.length > 0;
}

/** Whether it is the same command in the same place, give or take its messages and verbosity. */
export function isRepeat({ launcher, shell, folder, variables, options, operands }: Difference): boolean {
  return !launcher && !shell && !folder && ![variables, options, operands].some(isChanged);
}

/** Where the command ran: relative to the worktree inside it, else absolute. */
export function findRunFolder({ command, call }: Run, worktree: string | undefined): string {
  const shell = call.directory ?? ".";
  const target = command.invocation.directory?.replace(/(?<=.)\/$/, "");
  if (target === undefined) return shell;
  const inside = worktree && pathWithin(worktree, target);
  if (inside) return inside;
  if (/^(?:[/~$]|[A-Za-z]:)/.test(target)) return target;
  // A hook reports the shell's folder after the call, and a transcript the one before it.
  return `/${shell}`.endsWith(`/${target}`) ? shell : posix.join(shell, target);
}

/** Whether both name one file, number or pattern, perhaps as part of a path. */
export function sharesSubject(one: Command, other: Command): boolean {
  // A goal with a dot in it is a script, which is a subject too.
  const operands = listOperands(other.goal.includes(".") ? other.ownArgs : other.args, ["-C"]);
  const parts = new Set(operands.flatMap((operand) => operand.split(/[/\\]/)).map(findSubject));
  return listOperands(one.args, ["-C"]).some((operand) => parts.has(findSubject(operand)));
}

/** Whether one name holds the other, give or take case, punctuation and extension: `user-test.js`, `UserTests.ts`. */
export function isRespelled(name: string, other: string): boolean {
  const stem = (word: string): string =>
    findSubject(word)
      .toLowerCase()
      .replace(/(?<=.)\.\w+$|[\W_]/g, "");
  const [one, two] = [stem(name), stem(other)];
  const alike = one.length > 2 && two.length > 2 && (one.includes(two) || two.includes(one));
  // A file's folder is not another spelling of the file.
  const isItsFolder = name.startsWith(other) && !other.includes(".") && name.includes(".");
  return findSubject(name) === findSubject(other) || (alike && !isItsFolder);
}

/** What an operand names, wherever that lies: the last part of a path. */
export function findSubject(operand: string): string {
  const name = operand.split(/[/\\]/).findLast((part) => /\w/.test(part)) ?? operand;
  // A wrong guess at the default branch's name still means that branch.
  return name.replace(/^master\b/, "main");
}

function listVariables({ env }: Command): string[] {
  return Object.entries(env).flatMap(([name, value]) => (VERBOSITY_VARIABLE.test(name) ? [] : `${name}=${value}`));
}

function listOptions({ args, goal }: Command): string[] {
  const options = args.filter((arg) => arg.startsWith("-") && !VERBOSITY_OPTION.test(arg));
  return goal === "git commit" ? options.filter((option) => !ROUTINE_COMMIT_OPTION.test(option)) : options;
}

function spell({ line, invocation: { span, argSpans, stdin } }: Command): string {
  return line.slice(span.start, argSpans.at(-1)?.end ?? span.end) + (stdin === undefined ? "" : "<<");
}
