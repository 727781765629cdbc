// An action as checks see it: each program it runs, with its folder, its branch and the files it touches.

import { homedir } from "node:os";
import { isAbsolute, relative, resolve, sep } from "node:path";
import type { Action } from "../domain/activity.ts";
import { respellFor, slashed, stripNestedWorktree } from "../lib/paths.ts";
import { findRepository, readBranch } from "../lib/repository.ts";
import { type Command, isInert, listWords } from "../lib/shell/command.ts";
import { listLocalCommands, listStarted, type StartedCommand } from "../lib/shell/runners.ts";
import { type Access, changesNoFiles, findBulkStaging, listTouches, type Touch } from "./touches.ts";

export interface Workspace {
  cwd: string;
  /** The project's worktrees, the session's own first. */
  roots: string[];
}

export interface Step {
  /** The program and its wrappers, outermost first. None for a file tool. */
  commands: Command[];
  /** What a package manager or a container is told to start. */
  started: StartedCommand[];
  files: TouchedFile[];
  /** The files that it stages without naming them, as `git add .` does. */
  swept?(): TouchedFile[];
  /** False only when it is known to run outside the project. */
  inProject: boolean;
  branch(): string | undefined;
}

export interface TouchedFile {
  access: Access;
  /** With forward slashes. */
  absolute: string;
  /** Set inside the project. */
  within?: { root: string; segments: string[] };
}

const MAX_PATH_LENGTH = 4096;
/** The Read tool is neither checked nor counted, so that the commonest hook need not open the main database. */
const FILE_ACCESS = new Map<string, Access>([
  ["edit", "edit"],
  ["write", "edit"],
]);

/** `hasRun` says that HEAD already shows the action's effect. */
export function listSteps(action: Action, given: Workspace, hasRun = false): Step[] {
  const workspace = addOwnWorktree(given);
  if (action.type === "command") return listShellSteps(action.command, workspace, hasRun);
  const access = action.type === "file" && FILE_ACCESS.get(action.operation);
  if (!access) return [];
  const files = locate({ access, path: action.path }, workspace.cwd, workspace);
  return [{ commands: [], started: [], files, inProject: true, branch: () => undefined }];
}

/** The shell may have moved to another worktree of the project since the session began. */
function addOwnWorktree(workspace: Workspace): Workspace {
  const repository = findInProject(workspace.cwd, workspace) ? undefined : findRepository(workspace.cwd);
  const isOurs = repository && workspace.roots.includes(repository.root);
  return isOurs ? { ...workspace, roots: [repository.worktree, ...workspace.roots] } : workspace;
}

function listShellSteps(line: string, workspace: Workspace, hasRun: boolean): Step[] {
  const commands = listLocalCommands(line).filter((command) => !isInert(command));
  let moved: BranchChange | undefined = hasRun && commands.some(findBranchChange) ? {} : undefined;
  const isForeseeable = !hasRun && commands.every(changesNoFiles);
  return commands.map((command) => {
    const folder = resolvePath(command.folder ?? ".", workspace.cwd);
    const known = moved;
    moved = findBranchChange(command) ?? moved;
    return {
      commands: [...command.wrappers, command],
      started: listStarted(command)
        .filter(({ by }) => by !== "shell")
        .flatMap(({ command: inner, by }) => [...inner.wrappers, inner].map((one) => ({ command: one, by }))),
      files: listTouches(command).flatMap((touch) => locate(touch, folder, workspace)),
      swept: isForeseeable && folder ? locateStaged(command, folder, workspace) : undefined,
      inProject: folder === undefined || findInProject(folder, workspace) !== undefined,
      branch: () => (known || !folder ? known?.branch : readBranch(folder)),
    };
  });
}

/** Where HEAD moves to. Without a name, that is not known. */
type BranchChange = { branch?: string };

function findBranchChange(command: Command): BranchChange | undefined {
  const { goal, flags, args } = command;
  const [, name, ...more] = listWords(command);
  if (goal === "git branch") return flags.has("-m") || flags.has("-M") ? {} : undefined;
  if (goal === "git init" || goal === "gh pr checkout") return {};
  if (goal !== "git checkout" && goal !== "git switch") return undefined;
  if (["-b", "-B", "-c", "-C", "--create", "--orphan"].some((flag) => flags.has(flag))) return { branch: name };
  const restoresFiles = args.includes("--") || more.length > 0 || name === ".";
  if (restoresFiles) return undefined;
  return name === "-" || flags.has("--detach") ? {} : { branch: name };
}

function locateStaged(command: Command, folder: string, workspace: Workspace): Step["swept"] {
  const list = findBulkStaging(command, folder);
  if (!list) return undefined;
  let files: TouchedFile[] | undefined;
  return () => {
    files ??= list().flatMap((path) => locate({ access: "stage", path }, folder, workspace));
    return files;
  };
}

/** Undefined when the path depends on a variable, or on a folder that does. */
function resolvePath(path: string, folder: string | undefined): string | undefined {
  const expanded = respellFor(homedir(), path).replace(/^(~|\$HOME)(?=\/|$)/, () => homedir());
  if (/^[$`]/.test(expanded) || expanded.length > MAX_PATH_LENGTH) return undefined;
  return folder || isAbsolute(expanded) ? resolve(folder ?? "", expanded) : undefined;
}

function locate({ access, path }: Touch, folder: string | undefined, workspace: Workspace): TouchedFile[] {
  const file = resolvePath(path, folder);
  return file ? [{ access, absolute: slashed(file), within: findInProject(file, workspace) }] : [];
}

function findInProject(path: string, { roots }: Workspace): TouchedFile["within"] {
  for (const root of roots) {
    const segments = relative(root, path).split(sep);
    if (segments[0] === ".." || isAbsolute(segments.join(sep))) continue;
    return { root, segments: stripNestedWorktree(segments) };
  }
  return undefined;
}
