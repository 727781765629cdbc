// The files that a shell command visibly changes, stages or prints. What a program does inside is not known.

import { existsSync, statSync } from "node:fs";
import { basename, join } from "node:path";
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
  ["read", /^(?:cat|head|tail|less|more|bat|nl|tac|cut|sort|strings|base64|xxd|od|diff)$/],
];
/** Their values are no files to read. */
const FILTER_OPTIONS = ["-A", "-B", "-C", "-m", "-g", "-t", "--glob", "--include", "--exclude", "--exclude-dir"];
const FORCE = ["-f", "--force"];
const TRACKED_ONLY = ["-u", "--update"];

export function listTouches(command: Command): Touch[] {
  const { reads, writes, stdin } = command.invocation;
  const touches = [...touch("read", reads), ...touch("edit", writes), ...listOperandTouches(command)];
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
  if (/^git (?:add|stage|commit)$/.test(goal)) return touch("stage", words);
  if (goal === "git rm" && !flags.has("--cached")) return touch("delete", words);
  if (["cp", "mv", "git mv"].includes(goal)) {
    const target = flags.has("-t") ? words.slice(0, 1) : words.slice(-1);
    const removed = goal === "cp" ? [] : words.filter((word) => !target.includes(word));
    return [...touch("edit", target), ...touch("delete", removed)];
  }
  const editsInPlace = (program === "sed" && flags.has("--in-place")) || (program === "perl" && flags.has("-i"));
  if (editsInPlace) return touch("edit", listScriptedFiles(command.ownArgs));
  return /^(?:[ef]?grep|rg|sed|awk|jq|yq)$/.test(program) ? touch("read", listScriptedFiles(command.ownArgs)) : [];
}

/** The operands of a program such as sed or grep, without its script or pattern: `s/dist/out/` looks like a path, and is none. */
function listScriptedFiles(args: string[]): string[] {
  const scriptOptions = args.filter((word) => /^(-[a-zA-Z]{0,5}[ef]|--expression|--file)$/.test(word));
  const files = listOperands(args, [...new Set(scriptOptions), ...FILTER_OPTIONS]).filter(Boolean);
  return scriptOptions.length > 0 || args.some((word) => word.startsWith("--expression=")) ? files : files.slice(1);
}

/**
 * The names that a command may keep out of a later commit, by removing, unstaging or ignoring them. Git is asked before
 * the line runs, and so still lists them. `*` stands for what cannot be worked out.
 */
export function listSparedNames(command: Command): string[] {
  const { goal, args, env, invocation } = command;
  if (Object.keys(env).some((name) => /^GIT_(?!AUTHOR|COMMITTER|EDITOR|PAGER)/.test(name))) return ["*"];
  if (goal === "git config" && args.some((arg) => /excludes/i.test(arg))) return ["*"];
  if (/^git (?:stash(?: push| save)?|clean|update-index)$/.test(goal)) return ["*"];
  const touches = listTouches(command);
  const names = touches.filter(({ access }) => access === "delete").map(({ path }) => path);
  if (/^git (?:reset|restore|rm|checkout)$/.test(goal)) {
    const operands = listWords(command).slice(1);
    names.push(...(operands.length > 0 ? operands : ["*"]));
  }
  if (touches.some(({ access, path }) => access === "edit" && /ignore$|exclude$/.test(path))) {
    const text = /^(?:echo|printf)$/.test(command.program) ? args.join(" ") : invocation.stdin;
    names.push(...(text?.split(/\s+|\\n/).filter(Boolean) ?? ["*"]));
  }
  return names.map((name) => (/[?[{$`:]|^[./]*$/.test(name) ? "*" : basename(name)));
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
  const adds =
    /^git (?:add|stage)$/.test(goal) &&
    isPlain &&
    (paths.length ? paths.some(isWide) : trackedOnly || flags.has("--all"));
  const commits = goal === "git commit" && paths.length === 0;
  if (!adds && !commits) return undefined;
  return () => {
    const widest = commits || trackedOnly ? "tracked" : isForced ? "ignored" : "new";
    const changed = adds || flags.has("--all") ? listChangedFiles(folder, paths.length ? paths : [":/"], widest) : [];
    // A file that no longer exists is only having its removal staged.
    return [...changed.filter((path) => existsSync(join(folder, path))), ...(commits ? listStagedFiles(folder) : [])];
  };
}
