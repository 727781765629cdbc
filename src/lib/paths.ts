// Paths as text. One from a transcript may be another system's, and on Windows one folder has several spellings:
// `C:\shop`, `c:/Shop`, and `/c/shop` in Git Bash.
import { dirname, posix } from "node:path";

const DRIVE = /^[a-z]:/i;
const GIT_BASH_DRIVE = /^\/([a-z])(?:\/|$)/i;
/** A backslash, or a segment that is empty or may be `.` or `..`. */
const UNTIDY = /\\|^\.|\/[./]|\/$|^$/;

/** Worktrees that are kept inside their repository lie here, each in a folder of its own. */
export const NESTED_WORKTREES = ".claude/worktrees/";

/** The segments of a path within a repository, counted from the root of the nested worktree if it lies in one. */
export function stripNestedWorktree(segments: string[]): string[] {
  return `${segments[0]}/${segments[1]}/` === NESTED_WORKTREES ? segments.slice(3) : segments;
}

export function isRooted(path: string): boolean {
  return /^(?:[a-z]:)?[\\/]/i.test(path);
}

/** With forward slashes, and without `..` or a closing slash. */
export function slashed(path: string): string {
  if (!UNTIDY.test(path)) return path;
  return posix.normalize(path.replaceAll("\\", "/")).replace(/(?<=.)\/$/, "");
}

/** A path from a shell, as the system that has `folder` spells it. */
export function respellFor(folder: string, path: string): string {
  return DRIVE.test(folder) ? path.replace(GIT_BASH_DRIVE, "$1:/") : path;
}

/** The ways in which a command may spell a folder. */
export function listSpellings(folder: string): string[] {
  if (!DRIVE.test(folder)) return [folder];
  return [folder, slashed(folder), `/${folder.charAt(0).toLowerCase()}${slashed(folder).slice(2)}`];
}

/** An absolute path as seen from a folder, "." for the folder itself. Nothing when it lies outside. */
export function pathWithin(folder: string, path: string): string | undefined {
  const prefix = `${slashed(folder)}/`;
  const full = `${slashed(respellFor(folder, path))}/`;
  const start = full.slice(0, prefix.length);
  const isInside = DRIVE.test(folder) ? start.toLowerCase() === prefix.toLowerCase() : start === prefix;
  return isInside ? full.slice(prefix.length, -1) || "." : undefined;
}

/** A local path and every folder above it, except the root. */
export function withAncestors(path: string): string[] {
  return path === dirname(path) ? [] : [path, ...withAncestors(dirname(path))];
}
