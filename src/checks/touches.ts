// The files that a shell command visibly changes, stages or prints. What a program does inside is not known.

import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { listChangedFiles } from "../lib/repository.ts";
import { type Command, listOperands, listWords } from "../lib/shell/command.ts";

export type Access = "edit" | "delete" | "stage" | "read";

export interface Touch {
  access: Access;
  path: string;
}

const ACCESS_BY_PROGRAM: [Access, RegExp][] = [
  ["edit", /^(?:tee|touch|truncate)$/],
  ["delete", /^(?:rm|rmdir|unlink|shred)$/],
  ["read", /^(?:cat|head|tail|less|more|bat)$/],
];
const TRACKED_ONLY = ["-u", "--update"];

export function listTouches(command: Command): Touch[] {
  return [...touch("edit", command.invocation.writes), ...listOperandTouches(command)];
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

/** Whether a command leaves the files and the ignore rules alone, so that git can tell now what its line will stage. */
export function changesNoFiles({ goal, invocation, env }: Command): boolean {
  const harmless = /^(?:(?:cd|echo)(?: .*)?|cat|head|tail|git (?:add|commit|status|diff|log|push))$/.test(goal);
  return harmless && invocation.writes.every((path) => path === "/dev/null") && Object.keys(env).length === 0;
}

/** `git add .` and `git commit -a` stage files that they do not name. The function returned asks git which. */
export function findBulkStaging(command: Command, folder: string): (() => string[]) | undefined {
  const { goal, flags } = command;
  const paths = listWords(command).slice(1);
  const trackedOnly = TRACKED_ONLY.some((flag) => flags.has(flag));
  const isPlain = [...flags].every((flag) => ["--all", "-v", "--verbose", ...TRACKED_ONLY].includes(flag));
  const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();
  const isWide = (path: string): boolean => /^:|\*/.test(path) || isFolder(join(folder, path));
  const adds = goal === "git add" && isPlain && (paths.length ? paths.some(isWide) : trackedOnly || flags.has("--all"));
  if (!adds && !(goal === "git commit" && flags.has("--all") && paths.length === 0)) return undefined;
  // A file that no longer exists is only having its removal staged.
  return () =>
    listChangedFiles(folder, paths.length ? paths : [":/"], adds && !trackedOnly).filter((path) =>
      existsSync(join(folder, path)),
    );
}
