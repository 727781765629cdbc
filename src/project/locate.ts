// Which project a folder lies in.

import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve, win32 } from "node:path";
import type { Place } from "../domain/activity.ts";
import { readText, writePrivateFile } from "../lib/files.ts";
import type { Home } from "../lib/home.ts";
import { NESTED_WORKTREES } from "../lib/paths.ts";
import { findRepository, findWorktreeOwner } from "../lib/repository.ts";
import { sha256 } from "../lib/text.ts";
import { readRecord, readRecords } from "./registry.ts";

/** The project that a session belongs to, from the folder that it started in and, if that is gone, its branch. */
export function locate(home: Home, folder: string, branch?: string): Place {
  // A transcript from Windows, or an edited one, names a folder that cannot be on this system.
  if (!isAbsolute(folder)) return { project: stripClientWorktree(folder), worktree: folder };
  const path = resolve(folder);
  if (!existsSync(path)) return { project: locateMissing(home, path, branch), worktree: path };
  const real = realpathSync.native(statSync(path).isDirectory() ? path : dirname(path));
  const repository = findRepository(real);
  if (!repository || (real !== repository.worktree && isPlainProject(home, real)))
    return { project: real, worktree: real };
  return { project: repository.root, worktree: repository.worktree };
}

/** A project outside git keeps its memory, pause and patterns after a `git init` above it, until the user merges it. */
function isPlainProject(home: Home, folder: string): boolean {
  const record = readRecord(home, sha256(folder));
  return record?.path === folder && !record.gitInode && !record.rootCommit && !record.mergedInto;
}

/** A folder as the user typed it. It is relative to the current one, unless a project from elsewhere has that very name. */
export function resolveTypedFolder(home: Home, typed: string): string {
  const isForeign = !isAbsolute(typed) && (win32.isAbsolute(typed) || existsSync(home.getFiles(sha256(typed)).record));
  return isForeign && !existsSync(typed) ? typed : resolve(typed);
}

/** Records which project a folder belongs to, for the day that the folder is gone. */
export function recordFolder(home: Home, folder: string, project: string): void {
  if (!isAbsolute(folder)) return;
  const file = join(home.folders, sha256(resolve(folder)));
  if (resolve(folder) !== resolve(project) && readText(file) !== project) writePrivateFile(file, project);
}

function locateMissing(home: Home, path: string, branch?: string): string {
  let ancestor = path;
  let removed = path;
  for (; !existsSync(ancestor) && ancestor !== dirname(ancestor); ancestor = dirname(ancestor)) {
    const recorded = findRecordedProject(home, ancestor);
    if (recorded) return recorded;
    removed = ancestor;
  }
  if (readRecords(home).some((record) => record.path === path)) return path;
  const isFolder = statSync(ancestor, { throwIfNoEntry: false })?.isDirectory();
  const around = isFolder && findRepository(realpathSync.native(ancestor))?.root;
  return around || findWorktreeOwner(removed, branch) || stripClientWorktree(path);
}

/** Follows the records, since the project that a folder was recorded for may itself have moved. */
function findRecordedProject(home: Home, folder: string, visited = new Set<string>()): string | undefined {
  const project = readText(join(home.folders, sha256(folder)));
  if (!project || existsSync(project) || visited.has(project)) return project;
  return findRecordedProject(home, project, visited.add(project)) ?? project;
}

function stripClientWorktree(path: string): string {
  const start = path.replaceAll("\\", "/").indexOf(`/${NESTED_WORKTREES}`);
  return start < 0 ? path : path.slice(0, start);
}
