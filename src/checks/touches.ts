// The files that a shell command visibly changes, stages or prints. What a program does inside is not known.

import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { TextEdit } from "../domain/activity.ts";
import type { Access } from "../domain/check.ts";
import { listChangedFiles, listStagedFiles } from "../lib/repository.ts";
import { type Command, listOperands, listWords } from "../lib/shell/command.ts";

export interface Touch {
  access: Access;
  path: string;
  edits?: TextEdit[];
}

const ACCESS_BY_PROGRAM: [Access, RegExp][] = [
  ["edit", /^(?:tee|touch|truncate)$/],
  ["delete", /^(?:rm|rmdir|unlink|shred)$/],
  ["read", /^(?:cat|head|tail|less|more|bat)$/],
];
const FORCE = ["-f", "--force"];
const TRACKED_ONLY = ["-u", "--update"];

export function listTouches(command: Command): Touch[] {
  const { writes, stdin } = command.invocation;
  const touches = [...touch("edit", writes), ...listOperandTouches(command)];
  if (stdin === undefined || !/^(?:cat|tee)$/.test(command.program)) return touches;
  // A heredoc that is appended counts as the whole file too, which can only make a check miss something.
  return touches.map((one) => (one.access === "edit" ? { ...one, edits: [{ added: stdin }] } : one));
}

const touch = (access: Access, paths: string[]): Touch[] => paths.map((path) => ({ access, path }));

function listOperandTouches(command: Command): Touch[] {
  const { program, goal, flags } = command;
  const words = listWords(command)
    .filter(Boolean)
    .slice(program === "git" ? 1 : 0);
  const [access] = ACCESS_BY_PROGRAM.find(([, programs]) => programs.test(program)) ?? [];
  if (access) return touch(access, words);
  if (goal === "git add" || goal === "git commit") return touch("stage", words);
  if (goal === "git rm" && !flags.has("--cached")) return touch("delete", words);
  if (["cp", "mv", "git mv"].includes(goal)) {
    const target = flags.has("-t") ? words.slice(0, 1) : words.slice(-1);
    const removed = goal === "cp" ? [] : words.filter((word) => !target.includes(word));
    return [...touch("edit", target), ...touch("delete", removed)];
  }
  const editsInPlace = (program === "sed" && flags.has("--in-place")) || (program === "perl" && flags.has("-i"));
  return editsInPlace ? touch("edit", listEditedFiles(command.ownArgs)) : [];
}

/** The operands of sed or perl, without its script: `s/dist/out/` looks like a path, and is none. */
function listEditedFiles(args: string[]): string[] {
  const scriptOptions = args.filter((word) => /^(-[a-z]{0,5}[ef]|--expression|--file)$/i.test(word));
  const files = listOperands(args, [...new Set(scriptOptions)]).filter(Boolean);
  return scriptOptions.length > 0 || args.some((word) => word.startsWith("--expression=")) ? files : files.slice(1);
}

/**
 * Whether a command changes what git would stage in a way that cannot be worked out, so that asking git before the line
 * has run would mislead. The removal of a named file can be worked out.
 */
export function altersStaging(command: Command): boolean {
  const { goal, flags, args, env } = command;
  if (/^git (?:reset|restore|rm|mv|stash|clean|update-index)\b/.test(goal)) return true;
  if (goal === "git checkout" && !flags.has("-b") && !flags.has("-B")) return true;
  if (goal === "git config" && args.some((arg) => /excludes/i.test(arg))) return true;
  if (Object.keys(env).some((name) => /^GIT_(?!AUTHOR|COMMITTER|EDITOR|PAGER)/.test(name))) return true;
  return listTouches(command).some(({ access, path }) =>
    access === "delete" ? /[*?[{$`]/.test(path) : access === "edit" && /ignore$|exclude$/.test(path),
  );
}

/** `git add .` and `git commit` take files that they do not name. The function returned asks git which. */
export function findBulkStaging(command: Command, folder: string): (() => string[]) | undefined {
  const { goal, flags } = command;
  const paths = listWords(command).slice(1);
  const trackedOnly = TRACKED_ONLY.some((flag) => flags.has(flag));
  const isForced = FORCE.some((flag) => flags.has(flag));
  const isPlain = [...flags].every((flag) => ["--all", "-v", "--verbose", ...FORCE, ...TRACKED_ONLY].includes(flag));
  const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();
  const isWide = (path: string): boolean => /^:|\*/.test(path) || isFolder(join(folder, path));
  const adds = goal === "git add" && isPlain && (paths.length ? paths.some(isWide) : trackedOnly || flags.has("--all"));
  const commits = goal === "git commit" && paths.length === 0;
  if (!adds && !commits) return undefined;
  return () => {
    const widest = commits || trackedOnly ? "tracked" : isForced ? "ignored" : "new";
    const changed = adds || flags.has("--all") ? listChangedFiles(folder, paths.length ? paths : [":/"], widest) : [];
    // A file that no longer exists is only having its removal staged.
    return [...changed.filter((path) => existsSync(join(folder, path))), ...(commits ? listStagedFiles(folder) : [])];
  };
}
