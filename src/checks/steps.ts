// An action as checks see it: each program it runs, with its folder, its branch and the files it touches.

import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Action, FileOperation, TextEdit } from "../domain/activity.ts";
import type { Access } from "../domain/check.ts";
import { respellFor, slashed, stripNestedWorktree, withAncestors } from "../lib/paths.ts";
import { findPushTarget, findRepository, readBranch, readTraits } from "../lib/repository.ts";
import { type Command, isInert, listWords } from "../lib/shell/command.ts";
import { listLocalCommands, listStarted, type StartedCommand } from "../lib/shell/runners.ts";
import { listRunNames } from "./history.ts";
import { matchesGlob } from "./path-pattern.ts";
import { findBulkStaging, listSparedNames, listTouches, type Touch } from "./touches.ts";

interface Workspace {
  cwd: string;
  /** The project's worktrees, the session's own first. */
  roots: string[];
  /** Whether the session has done something, by its name in history.ts. */
  hasHappened?(name: string): boolean;
}

export interface Step {
  /** The program and its wrappers, outermost first. None for a file tool. */
  commands: Command[];
  /** What a package manager or a container is told to start. */
  started: StartedCommand[];
  files: TouchedFile[];
  /** The files that it stages without naming them, as `git add .` does. */
  swept?(): TouchedFile[];
  /** The name of the MCP tool that it calls. */
  tool?: string;
  /** Where a command runs, from the project's root. Unset outside the project, or when that is not known. */
  folder?: string[];
  /** False only when it is known to run outside the project. */
  inProject: boolean;
  branch(): string | undefined;
  /** The branch that a bare `git push` would change. */
  pushTarget(): string | undefined;
  /** As for the workspace, with the earlier commands of the same line. */
  hasHappened(name: string): boolean;
}

export interface TouchedFile {
  access: Access;
  /** With forward slashes. */
  absolute: string;
  /** Set inside the project. */
  within?: { root: string; segments: string[] };
  edits?: TextEdit[];
  /** Each added line from where it first has a text that some check bans. Unset if those were not looked for. */
  excerpt?: string;
}

const MAX_PATH_LENGTH = 4096;
const FILE_ACCESS: Partial<Record<FileOperation, Access>> = { edit: "edit", write: "edit", read: "read", grep: "read" };
const unknown = (): undefined => undefined;

/** `hasRun` says that HEAD already shows the action's effect. */
export function listSteps(action: Action, given: Workspace, hasRun = false): Step[] {
  const workspace = addOwnWorktree(given);
  if (action.type === "command") return listShellSteps(action.command, workspace, hasRun);
  const { cwd, hasHappened = () => false } = workspace;
  const step = {
    commands: [],
    started: [],
    files: [],
    inProject: true,
    branch: unknown,
    pushTarget: unknown,
    hasHappened,
  };
  if (action.type === "mcp") return [{ ...step, tool: action.name }];
  const access = action.type === "file" && FILE_ACCESS[action.operation];
  return access ? [{ ...step, files: locate({ access, path: action.path, edits: action.edits }, cwd, workspace) }] : [];
}

/** A step as it might be taken at any time: its branch and staged files unknown, and whatever had to come first done. */
export function dropCircumstances(step: Step): Step {
  return { ...step, branch: unknown, pushTarget: unknown, swept: undefined, hasHappened: () => true };
}

/** The part of a step that happens in a folder of the project. Nothing if none does. */
export function narrowToFolder(step: Step, folder: string): Step | undefined {
  const isInside = (segments?: string[]): boolean =>
    `${segments?.join("/")}/`.toLowerCase().startsWith(`${folder.toLowerCase()}/`);
  const keepInside = (files: TouchedFile[]): TouchedFile[] => files.filter(({ within }) => isInside(within?.segments));
  const { swept } = step;
  const narrowed = { ...step, files: keepInside(step.files), swept: swept && (() => keepInside(swept())) };
  if (isInside(step.folder)) return narrowed;
  return narrowed.files.length > 0 || swept ? { ...narrowed, commands: [], started: [] } : undefined;
}

/** The shell may have moved to another worktree of the project since the session began. */
function addOwnWorktree(workspace: Workspace): Workspace {
  const repository = findInProject(workspace.cwd, workspace) ? undefined : findRepository(workspace.cwd);
  const isOurs = repository && workspace.roots.includes(repository.root);
  return isOurs ? { ...workspace, roots: [repository.worktree, ...workspace.roots] } : workspace;
}

function listShellSteps(line: string, workspace: Workspace, hasRun: boolean): Step[] {
  const commands = listLocalCommands(line).filter((command) => !isInert(command));
  const findChange = (command: Command): BranchChange | undefined =>
    findBranchChange(command, resolvePath(command.folder ?? ".", workspace.cwd));
  let moved: BranchChange | undefined = hasRun && commands.some(findChange) ? {} : undefined;
  // What follows the last commit keeps nothing out of it.
  const lastCommit = commands.findLastIndex(({ goal }) => goal === "git commit");
  const listSpared = once(() =>
    commands.slice(0, lastCommit < 0 ? undefined : lastCommit + 1).flatMap(listSparedNames),
  );
  return commands.map((command, index) => {
    const folder = resolvePath(command.folder ?? ".", workspace.cwd);
    const known = moved;
    moved = findChange(command) ?? moved;
    const { inProject, isThrowaway, segments } = placeCommand(command, folder, workspace);
    const branch = once(() => (isThrowaway ? undefined : known || !folder ? known?.branch : readBranch(folder)));
    return {
      commands: [...command.wrappers, command],
      started: listStarted(command)
        .filter(({ by }) => by !== "shell")
        .flatMap(({ command: inner, by }) => [...inner.wrappers, inner].map((one) => ({ command: one, by }))),
      files: listTouches(command).flatMap((touch) => locate(touch, folder, workspace)),
      swept: !hasRun && folder ? locateStaged(command, folder, workspace, listSpared) : undefined,
      folder: segments,
      inProject,
      branch,
      pushTarget: once(() => {
        const name = branch();
        return name && folder ? findPushTarget(folder, name, command.settings) : name;
      }),
      hasHappened: (name) =>
        workspace.hasHappened?.(name) || commands.slice(0, index).some((one) => listRunNames(one).includes(name)),
    };
  });
}

function once<Value>(work: () => Value): () => Value {
  let result: { value: Value } | undefined;
  return () => {
    result ??= { value: work() };
    return result.value;
  };
}

/** A repository inside the project is not the project, and one without a remote is taken for an experiment. */
function placeCommand(
  { program, env, invocation }: Command,
  folder: string | undefined,
  workspace: Workspace,
): { inProject: boolean; isThrowaway?: boolean; segments?: string[] } {
  if (!folder) return { inProject: true };
  const within = findInProject(folder, workspace);
  const place = { inProject: within !== undefined, segments: within?.segments.filter(Boolean) };
  if (program !== "git") return place;
  if (env.GIT_DIR || invocation.args.some((word) => word.startsWith("--git-dir")))
    return { inProject: false, isThrowaway: true };
  const repository = existsSync(folder) ? findRepository(folder) : undefined;
  if (!repository) return place;
  const isOurs = workspace.roots.some((root) => findRepository(root)?.root === repository.root);
  if (isOurs) return { ...place, inProject: true };
  // A folder that holds several repositories is one project.
  if (within && !findRepository(within.root) && readTraits(repository.root).remote) return place;
  return { inProject: false, isThrowaway: !readTraits(repository.root).remote };
}

/** Where HEAD moves to. Without a name, that is not known. */
type BranchChange = { branch?: string };

function findBranchChange(command: Command, folder: string | undefined): BranchChange | undefined {
  const { goal, flags, args } = command;
  const [, name, ...more] = listWords(command);
  if (goal === "git branch") return flags.has("-m") || flags.has("-M") ? {} : undefined;
  if (goal === "git init" || goal === "gh pr checkout") return {};
  if (goal !== "git checkout" && goal !== "git switch") return undefined;
  if (["-b", "-B", "-c", "-C", "--create", "--orphan"].some((flag) => flags.has(flag))) return { branch: name };
  const restoresFiles = args.includes("--") || more.length > 0 || name === ".";
  if (restoresFiles || (goal === "git checkout" && folder && name && isFileName(name, folder))) return undefined;
  return name === "-" || flags.has("--detach") ? {} : { branch: name };
}

/** A folder may share its name with a branch, which git then prefers. That is unlikely of a file. */
function isFileName(name: string, folder: string): boolean {
  return /\.|\/$|^[A-Z]/.test(name) && existsSync(join(folder, name));
}

function locateStaged(
  command: Command,
  folder: string,
  workspace: Workspace,
  listSpared: () => string[],
): Step["swept"] {
  const list = findBulkStaging(command, folder);
  const isKept = ({ within, absolute }: TouchedFile): boolean =>
    !listSpared().some((name) => (within?.segments ?? absolute.split("/")).some((part) => matchesGlob(part, name)));
  return (
    list &&
    once(() =>
      list()
        .flatMap((path) => locate({ access: "stage", path }, folder, workspace))
        .filter(isKept),
    )
  );
}

/** Undefined when the path depends on a variable, or on a folder that does. */
function resolvePath(path: string, folder: string | undefined): string | undefined {
  const expanded = respellFor(homedir(), path).replace(/^(~|\$HOME)(?=\/|$)/, () => homedir());
  if (/^[$`]/.test(expanded) || expanded.length > MAX_PATH_LENGTH) return undefined;
  return folder || isAbsolute(expanded) ? resolve(folder ?? "", expanded) : undefined;
}

function locate({ access, path, edits }: Touch, folder: string | undefined, workspace: Workspace): TouchedFile[] {
  const file = resolvePath(path, folder);
  if (!file) return [];
  // Deleting or staging a link leaves its target alone.
  const spellings = new Set([file, access === "edit" || access === "read" ? followLinks(file) : file]);
  return [...spellings].map((one) => ({
    access,
    edits,
    absolute: slashed(one),
    within: findInProject(one, workspace),
  }));
}

/** The real path of a file that may not exist yet. */
function followLinks(file: string): string {
  // Links such as /dev/stdout lead to no path.
  const existing = /^\/(?:dev|proc)\//.test(file) ? undefined : withAncestors(file).find((path) => existsSync(path));
  return existing ? join(realpathSync.native(existing), relative(existing, file)) : file;
}

function findInProject(path: string, { roots }: Workspace): TouchedFile["within"] {
  for (const root of roots) {
    const segments = relative(root, path).split(sep);
    if (segments[0] === ".." || isAbsolute(segments.join(sep))) continue;
    return { root, segments: stripNestedWorktree(segments) };
  }
  return undefined;
}
