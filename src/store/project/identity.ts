import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve, win32 } from "node:path";
import type { Place } from "../../domain/activity.ts";
import { readText, writePrivateFile } from "../../lib/files.ts";
import type { Home } from "../../lib/home.ts";
import { repositoryOf } from "../../lib/repository.ts";
import { sha256 } from "../../lib/text.ts";

const CLIENT_WORKTREE = /[\\/]\.claude[\\/]worktrees[\\/].*$/;

/** The project that a session belongs to, from the folder that it started in. */
export function locate(home: Home, folder: string): Place {
  // A transcript from Windows, or an edited one, names a folder that cannot be on this system.
  if (!isAbsolute(folder)) return { project: lessWorktree(folder), worktree: folder };
  const path = resolve(folder);
  if (!existsSync(path)) return { project: projectOfMissing(home, path), worktree: path };
  const real = realpathSync.native(statSync(path).isDirectory() ? path : dirname(path));
  const repository = repositoryOf(real);
  return { project: repository?.root ?? real, worktree: repository?.worktree ?? real };
}

/** A folder as the user typed it. It is relative to the current one, unless a project from elsewhere has that very name. */
export function folderNamed(home: Home, typed: string): string {
  const isForeign = !isAbsolute(typed) && (win32.isAbsolute(typed) || existsSync(home.filesOf(sha256(typed)).record));
  return isForeign && !existsSync(typed) ? typed : resolve(typed);
}

/** Records which project a folder belongs to, for the day that the folder is gone. */
export function recordFolder(home: Home, folder: string, project: string): void {
  if (!isAbsolute(folder)) return;
  const file = join(home.folders, sha256(resolve(folder)));
  if (resolve(folder) !== resolve(project) && readText(file) !== project) writePrivateFile(file, project);
}

function projectOfMissing(home: Home, path: string): string {
  let ancestor = path;
  for (; !existsSync(ancestor) && ancestor !== dirname(ancestor); ancestor = dirname(ancestor)) {
    const recorded = recordedProject(home, ancestor);
    if (recorded) return recorded;
  }
  if (existsSync(home.filesOf(sha256(path)).record)) return path;
  const isFolder = statSync(ancestor, { throwIfNoEntry: false })?.isDirectory();
  return (isFolder && repositoryOf(realpathSync.native(ancestor))?.root) || lessWorktree(path);
}

/** Follows the records, since the project that a folder was recorded for may itself have moved. */
function recordedProject(home: Home, folder: string, visited = new Set<string>()): string | undefined {
  const project = readText(join(home.folders, sha256(folder)));
  if (!project || existsSync(project) || visited.has(project)) return project;
  return recordedProject(home, project, visited.add(project)) ?? project;
}

function lessWorktree(path: string): string {
  return path.replace(CLIENT_WORKTREE, "");
}
