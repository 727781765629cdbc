// `git add .` and `git commit -a` stage files that they do not name. Only git knows which.

import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { listChangedFiles } from "../lib/repository.ts";
import type { Invocation } from "../lib/shell/parse.ts";
import { type Command, wordsOf } from "./command.ts";

const EVERY_FILE = ["--all"];
const TRACKED_FILES = ["-u", "--update"];
const VERBOSE = ["-v", "--verbose"];
const BYSTANDERS = /^(?:cd|cat|echo|head|tail|git (?:add|commit|status|diff|log|push))$/;

/** Whether a command leaves the files, the ignore rules and what is staged as a sweep beside it finds them. */
export function isBystander({ writes, env }: Invocation, command: Command): boolean {
  const name = command.program === "git" ? `git ${wordsOf(command)[0]}` : command.program;
  return BYSTANDERS.test(name) && writes.every((path) => path === "/dev/null") && Object.keys(env).length === 0;
}

/** For a command that stages files without naming each, a way to list them. Listing them starts git. */
export function sweepOf(command: Command, folder: string): (() => string[]) | undefined {
  const { program, flags } = command;
  const [subcommand, ...paths] = wordsOf(command);
  if (program !== "git") return undefined;
  const has = (listed: string[]): boolean => listed.some((flag) => flags.has(flag));
  const isPlain = [...flags].every((flag) => [...EVERY_FILE, ...TRACKED_FILES, ...VERBOSE].includes(flag));
  const isWide = (path: string): boolean => /^:|\*/.test(path) || isFolder(join(folder, path));
  const adds =
    subcommand === "add" && isPlain && (paths.length ? paths.some(isWide) : has([...EVERY_FILE, ...TRACKED_FILES]));
  if (!adds && !(subcommand === "commit" && flags.has("--all") && paths.length === 0)) return undefined;
  const untracked = adds && !has(TRACKED_FILES);
  // Staging the removal of a file does not commit it.
  return () =>
    listChangedFiles(folder, paths.length ? paths : [":/"], untracked).filter((path) => existsSync(join(folder, path)));
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}
