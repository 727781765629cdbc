// An action as checks see it: each program it runs, with its folder, its branch and the files it touches.

import { homedir } from "node:os";
import { isAbsolute, relative, resolve, sep } from "node:path";
import type { Action } from "../domain/activity.ts";
import { respellFor, slashed, stripNestedWorktree } from "../lib/paths.ts";
import { findRepository, readBranch } from "../lib/repository.ts";
import { type Invocation, parseShell } from "../lib/shell/parse.ts";
import { branchChange } from "./branch.ts";
import { type Command, commandsIn, isInert } from "./command.ts";
import { type HandedOn, handedOnBy } from "./runners.ts";
import { isBystander, sweepOf } from "./sweep.ts";
import { type Touch, touchesOf, type Way } from "./touches.ts";

export interface Place {
  cwd: string;
  /** The project's worktrees, the session's own first. */
  roots: string[];
}

export interface Step {
  /** The program and its wrappers, outermost first. None for a file tool. */
  commands: Command[];
  /** What a package manager or a container is told to start. */
  handedOn: HandedOn[];
  env: Record<string, string>;
  /** The settings given to git with `-c`. */
  settings: string[];
  files: TouchedFile[];
  /** The files that it stages without naming them, as `git add .` does. */
  swept?(): TouchedFile[];
  /** False only when it is known to run outside the project. */
  inProject: boolean;
  branch(): string | undefined;
}

export interface TouchedFile {
  way: Way;
  /** With forward slashes. */
  absolute: string;
  /** Set inside the project. */
  within?: { root: string; segments: string[] };
}

const MAX_PATH_LENGTH = 4096;
/** The Read tool is neither checked nor counted, so that the commonest hook need not open the main database. */
const FILE_WAYS = new Map<string, Way>([
  ["edit", "edit"],
  ["write", "edit"],
]);

/** `hasRun` says that HEAD already shows the action's effect. */
export function stepsOf(action: Action, given: Place, hasRun = false): Step[] {
  const place = withOwnWorktree(given);
  if (action.type === "command") return shellSteps(action.command, place, hasRun);
  const way = action.type === "file" && FILE_WAYS.get(action.operation);
  if (!way) return [];
  const files = locate({ way, path: action.path }, place.cwd, place);
  return [{ commands: [], handedOn: [], env: {}, settings: [], files, inProject: true, branch: () => undefined }];
}

/** The shell may have moved to another worktree of the project since the session began. */
function withOwnWorktree(place: Place): Place {
  const repository = within(place.cwd, place) ? undefined : findRepository(place.cwd);
  const isOurs = repository && place.roots.includes(repository.root);
  return isOurs ? { ...place, roots: [repository.worktree, ...place.roots] } : place;
}

function shellSteps(source: string, place: Place, hasRun: boolean): Step[] {
  const runs = parseShell(source).invocations.flatMap((invocation) => {
    const commands = commandsIn(invocation);
    const command = commands.at(-1);
    if (!command || isInert(command)) return [];
    return [{ invocation, commands, command, change: branchChange(command, invocation.args) }];
  });
  let moved: { branch?: string } | undefined = hasRun && runs.some(({ change }) => change) ? {} : undefined;
  const isForeseeable = !hasRun && runs.every(({ invocation, command }) => isBystander(invocation, command));
  return runs.map(({ invocation, commands, command, change }) => {
    const folder = folderOf(invocation, place.cwd);
    const known = moved;
    moved = change ?? moved;
    return {
      commands,
      handedOn: handedOnBy(invocation),
      env: invocation.env,
      settings: invocation.args.filter((_, index) => invocation.args[index - 1] === "-c"),
      files: touchesOf(invocation, command).flatMap((touch) => locate(touch, folder, place)),
      swept: isForeseeable && folder ? sweptBy(command, folder, place) : undefined,
      inProject: folder === undefined || within(folder, place) !== undefined,
      branch: () => (known || !folder ? known?.branch : readBranch(folder)),
    };
  });
}

function sweptBy(command: Command, folder: string, place: Place): Step["swept"] {
  const list = sweepOf(command, folder);
  if (!list) return undefined;
  let files: TouchedFile[] | undefined;
  return () => {
    files ??= list().flatMap((path) => locate({ way: "stage", path }, folder, place));
    return files;
  };
}

function folderOf({ program, args, directory }: Invocation, cwd: string): string | undefined {
  const folder = absolute(directory ?? ".", cwd);
  return program === "git" && args[0] === "-C" ? absolute(args[1] ?? ".", folder) : folder;
}

/** Nothing when the path depends on a variable, or on a folder that does. */
function absolute(path: string, folder: string | undefined): string | undefined {
  const expanded = respellFor(homedir(), path).replace(/^(~|\$HOME)(?=\/|$)/, () => homedir());
  if (/^[$`]/.test(expanded) || expanded.length > MAX_PATH_LENGTH) return undefined;
  return folder || isAbsolute(expanded) ? resolve(folder ?? "", expanded) : undefined;
}

function locate({ way, path }: Touch, folder: string | undefined, place: Place): TouchedFile[] {
  const file = absolute(path, folder);
  return file ? [{ way, absolute: slashed(file), within: within(file, place) }] : [];
}

function within(path: string, { roots }: Place): TouchedFile["within"] {
  for (const root of roots) {
    const segments = relative(root, path).split(sep);
    if (segments[0] === ".." || isAbsolute(segments.join(sep))) continue;
    return { root, segments: stripNestedWorktree(segments) };
  }
  return undefined;
}
