// Commands as a lesson shows them: as typed, less whatever is particular to one occasion.

import { listSpellings } from "../lib/paths.ts";
import type { Command } from "../lib/shell/command.ts";
import { clip, oneLine } from "../lib/text.ts";

interface Quoting {
  /** The command that it is compared with. Long lists of paths that both hold are left out. */
  counterpart?: Command;
  withCd?: boolean;
  worktree?: string;
}

const MAX_COMMAND = 110;
const MAX_ARGUMENT = 70;
const MAX_SHARED_PATH_CHARACTERS = 40;
const PROSE_OPTION = /^(?:-a?m|--message|--body|--title|--notes|--description)$/;

export function quoteCommand(command: Command, { counterpart, withCd, worktree }: Quoting): string {
  const { words, args, directory, stdin } = command.invocation;
  const variables = command.goal === "export" ? [] : Object.entries(command.env);
  const parts = [
    ...(withCd && directory ? [`cd ${quoteWord(directory)} &&`] : []),
    ...(command.upstream ? [`${command.upstream.invocation.words[0]} … |`] : []),
    ...variables.map(([name, value]) => `${name}=${quoteWord(value)}`),
    ...words.slice(0, words.length - args.length).map(quoteWord),
    ...abridgeArguments(command, counterpart),
    ...(stdin === undefined ? [] : [quoteHeredocOpening(command)]),
  ];
  return quoteText(parts.join(" "), worktree);
}

export function quoteText(text: string, worktree: string | undefined): string {
  let shown = `${oneLine(text)} `;
  // An absolute path would send a later session into this one's worktree.
  for (const spelling of worktree && worktree !== "/" ? listSpellings(worktree) : []) {
    for (const after of [spelling.includes("\\") ? "\\" : "/", " ", '"'])
      shown = shown.replaceAll(`${spelling}${after}`, `<project>${after}`);
  }
  return `\`${clip(shown.trimEnd(), MAX_COMMAND)}\``;
}

/** The part of `line` that `other` lacks, with a word of context on each side. */
export function findDifferingPart(line: string, other: string): string {
  const [words, others] = [line.split(/\s+/), other.split(/\s+/)];
  const first = words.findIndex((word, index) => word !== others[index]);
  const last = words.findLastIndex((word, index) => word !== others[index - words.length + others.length]);
  const start = Math.max(0, first - 1);
  const end = Math.max(first, last) + 2;
  return [...(start > 0 ? ["…"] : []), ...words.slice(start, end), ...(end < words.length ? ["…"] : [])].join(" ");
}

/** The arguments as they were typed, quotes and all. */
export function listTypedArguments({ line, invocation: { args, argSpans, span } }: Command): string[] {
  return argSpans.map((at, index) => (at === span ? quoteWord(args[index] ?? "") : line.slice(at.start, at.end)));
}

function abridgeArguments(command: Command, counterpart: Command | undefined): string[] {
  const typed = listTypedArguments(command);
  const others = new Set(counterpart ? listTypedArguments(counterpart) : []);
  const shared = new Set(typed.filter((arg) => others.has(arg) && /^[\w.@/-]+$/.test(arg) && /\w[/.]/.test(arg)));
  const elided = shared.size > 1 && [...shared].join("").length > MAX_SHARED_PATH_CHARACTERS;
  const shown = typed.map((arg, index) => {
    if (arg.includes("<<")) return '"$(cat <<EOF …)"';
    if (namesOwnBranch(command, typed, index)) return "<branch>";
    const prose = PROSE_OPTION.test(typed[index - 1] ?? "") || command.inline;
    if (prose && /^["']/.test(arg)) return `${arg[0]}…${arg[0]}`;
    return elided && shared.has(arg) && !arg.startsWith("-") ? "…" : shorten(arg);
  });
  return shown.filter((arg, index) => arg !== "…" || shown[index - 1] !== "…");
}

/** A lesson that named the session's own branch might lead a later session to push that branch. */
function namesOwnBranch({ goal }: Command, args: string[], index: number): boolean {
  if (/^(?:-|(?:main|master|HEAD)$)/.test(args[index] ?? "")) return false;
  if (goal === "git push" || goal === "git pull") return args[index - 1] === "origin";
  return /^git (?:checkout|switch)$/.test(goal) && /^-[bc]$/.test(args[index - 1] ?? "");
}

function quoteHeredocOpening({ line, invocation: { span } }: Command): string {
  return /<<-?\s*["']/.test(line.slice(span.start, span.end)) ? "<<'EOF'" : "<<EOF";
}

function shorten(arg: string): string {
  if (arg.length <= MAX_ARGUMENT) return arg;
  if (!/\s/.test(arg) && arg.includes("/")) return `${arg.slice(0, 25)}…${arg.slice(-40)}`;
  return `${clip(arg, MAX_ARGUMENT)}${/["']$/.exec(arg)?.[0] ?? ""}`;
}

function quoteWord(word: string): string {
  return /\s/.test(word) ? `"${word}"` : word;
}
