// The files that a shell command visibly changes, stages or prints. What a program does inside is not known.

import type { Invocation } from "../lib/shell/parse.ts";
import { type Command, wordsOf } from "./command.ts";

export type Way = "edit" | "delete" | "stage" | "read";

export interface Touch {
  way: Way;
  path: string;
}

const WAYS = new Map<string, Way>([
  ...["tee", "touch", "truncate"].map((program): [string, Way] => [program, "edit"]),
  ...["rm", "rmdir", "unlink", "shred"].map((program): [string, Way] => [program, "delete"]),
  ...["cat", "head", "tail", "less", "more", "bat"].map((program): [string, Way] => [program, "read"]),
]);

export function touchesOf(invocation: Invocation, command: Command): Touch[] {
  return [...all("edit", invocation.writes), ...operandTouches(invocation, command)];
}

const all = (way: Way, paths: string[]): Touch[] => paths.map((path) => ({ way, path }));

function operandTouches(invocation: Invocation, command: Command): Touch[] {
  const { program, flags } = command;
  const words = wordsOf(command).filter(Boolean);
  const way = WAYS.get(program);
  if (way) return all(way, words);
  if (program === "git") return gitTouches(words, flags);
  if (program === "cp" || program === "mv") return transferTouches(program, words, flags);
  const editsInPlace = (program === "sed" && flags.has("--in-place")) || (program === "perl" && flags.has("-i"));
  return editsInPlace ? all("edit", filesAfterScripts(invocation.args)) : [];
}

function gitTouches([subcommand, ...paths]: string[], flags: Set<string>): Touch[] {
  if (subcommand === "add" || subcommand === "commit") return all("stage", paths);
  if (subcommand === "rm" && !flags.has("--cached")) return all("delete", paths);
  return subcommand === "mv" ? transferTouches("mv", paths, flags) : [];
}

function transferTouches(program: string, words: string[], flags: Set<string>): Touch[] {
  const target = flags.has("-t") ? words.slice(0, 1) : words.slice(-1);
  const sources = words.filter((word) => !target.includes(word));
  return [...all("edit", target), ...(program === "mv" ? all("delete", sources) : [])];
}

/** A script such as `s/dist/out/` looks like a path, and is none. */
function filesAfterScripts(args: string[]): string[] {
  const takesScript = (word = ""): boolean => /^(-[a-z]{0,5}[ef]|--expression|--file)$/i.test(word);
  const plain = args.filter((word, index) => word && !word.startsWith("-") && !takesScript(args[index - 1]));
  return args.some((word) => takesScript(word) || word.startsWith("--expression=")) ? plain : plain.slice(1);
}
