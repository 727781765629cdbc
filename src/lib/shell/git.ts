import type { Invocation } from "./script.ts";

interface GitCommand {
  subcommand: string;
  args: string[];
}

const VALUED_OPTIONS = ["-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"];

/** What a git invocation asks for, past git's own options. */
export function gitCommand({ program, args }: Invocation): GitCommand | undefined {
  if (program !== "git") return undefined;
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? "";
    if (VALUED_OPTIONS.includes(word)) index++;
    else if (!word.startsWith("-")) return { subcommand: word, args: args.slice(index + 1) };
  }
  return undefined;
}
