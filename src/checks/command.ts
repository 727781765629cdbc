// Compares a command that a rule names with one that is about to run.

import { gitCommand } from "../lib/shell/git.ts";
import { type Invocation, parseShell } from "../lib/shell/parse.ts";
import { programIn } from "../lib/shell/wrappers.ts";

/** A command with its spelling evened out: `npm i -g` and `npm install --global` are equal. */
export interface Command {
  program: string;
  operands: Operand[];
  flags: Set<string>;
}

interface Operand {
  word: string;
  /** It follows a flag, so it may be that flag's value. */
  afterFlag: boolean;
}

export const NODE_MANAGERS = ["npm", "pnpm", "yarn", "bun"];

const MAX_ARGS = 1000;
const MAX_WRAPPERS = 8;

/** By program, or by git subcommand. */
const SPELLINGS = new Map<string, Record<string, string>>([
  ["git push", { "-f": "--force", "-n": "--dry-run", "-d": "--delete" }],
  ["git commit", { "-n": "--no-verify", "-a": "--all" }],
  ["git add", { "-A": "--all", "-f": "--force", "-n": "--dry-run" }],
  ["git clean", { "-f": "--force", "-n": "--dry-run" }],
  ["git rebase", { "-i": "--interactive" }],
  ["rm", { "-r": "--recursive", "-R": "--recursive", "-f": "--force" }],
  ["sed", { "-i": "--in-place" }],
  ["docker", { "-v": "--volumes" }],
  ...NODE_MANAGERS.map((manager): [string, Record<string, string>] => [manager, { "-g": "--global" }]),
]);
const NODE_SUBCOMMANDS = new Map([
  ["i", "install"],
  ["t", "test"],
]);
/** What follows is free text, whatever it looks like. */
const TAKES_TEXT = /^(--message|--body|--title|--grep|--regexp)$/;
const GIT_TAKES_TEXT = /^-[a-z]{0,3}[mS]$/;
/** Their flags are words with one dash, not bundles of letters. */
const WORDY_FLAGS = ["find", "go", "java", "terraform", "tofu", "xcodebuild", "openssl", "ffmpeg"];
const HUMAN_SIZES = ["ls", "du", "df", "free", "sort"];

/** The command that some words of a rule spell, if they are a single plain one. */
export function commandNamed(text: string): Command | undefined {
  const [invocation, ...others] = parseShell(text.replace(/ (<[\w-]+>|\.{3})/g, "")).invocations;
  if (!invocation?.program || others.length > 0 || invocation.writes.length > 0) return undefined;
  return Object.keys(invocation.env).length === 0 ? commandsIn(invocation)[0] : undefined;
}

/** Each command that an invocation runs, outermost first: `sudo npx tsc` runs sudo, npx and tsc. */
export function commandsIn(invocation: Invocation): Command[] {
  const { words, wrappers, program, args } = invocation;
  const outer = wrappers.slice(0, MAX_WRAPPERS).map((wrapper) => {
    const name = wrapper.split(" ")[0] ?? "";
    return commandOf(name, words.slice(words.findIndex((word) => programIn(word) === name) + 1));
  });
  const git = gitCommand(invocation);
  return [...outer, commandOf(program, git ? [git.subcommand, ...git.args] : args)];
}

function commandOf(program: string, allArgs: string[]): Command {
  const args = allArgs.slice(0, MAX_ARGS);
  const spellings = SPELLINGS.get(program === "git" ? `git ${args[0]}` : program);
  const command: Command = { program, operands: [], flags: new Set() };
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  args.forEach((word, index) => {
    const previous = args[index - 1] ?? "";
    if (index === end || TAKES_TEXT.test(previous) || (program === "git" && GIT_TAKES_TEXT.test(previous))) return;
    if (index < end && /^--?[a-z]/i.test(word)) {
      for (const flag of flagsIn(word, program)) command.flags.add(spellings?.[flag] ?? flag);
    } else {
      const afterFlag = previous.startsWith("-") && !previous.includes("=");
      command.operands.push({ word: word.replace(/^\.\/(?=.)|(?<=.)\/$/g, ""), afterFlag });
    }
  });
  if (args[0] === "push" && command.operands.some(({ word }) => word.startsWith("+"))) command.flags.add("--force");
  return NODE_MANAGERS.includes(program) ? withPlainSubcommand(command) : command;
}

function flagsIn(word: string, program: string): string[] {
  if (word.startsWith("--") || WORDY_FLAGS.includes(program)) return [word, word.split("=")[0] ?? word];
  // In `-mfix` and `-i.bak` only the start is flags.
  const letters = (program === "git" && /^-[a-z]*?m/.exec(word)?.[0]) || (/^-[a-z]+/i.exec(word)?.[0] ?? "");
  return [...letters.slice(1, 9)].map((letter) => `-${letter}`);
}

/** `npm run test`, `npm t` and `npm test` are one command. */
function withPlainSubcommand(command: Command): Command {
  const [first, ...rest] = command.operands;
  if (!first) return command;
  if (first.word === "run" && rest.length > 0) return { ...command, operands: rest };
  return { ...command, operands: [{ ...first, word: NODE_SUBCOMMANDS.get(first.word) ?? first.word }, ...rest] };
}

/** Whether `actual` is the `named` command, perhaps with more flags and operands. */
export function isCase(actual: Command, named: Command): boolean {
  if (!isSameProgram(actual, named) || [...named.flags].some((flag) => !actual.flags.has(flag))) return false;
  if (windsUp(actual) && !windsUp(named)) return false;
  let next = 0;
  for (const { word } of named.operands) {
    // A subcommand comes first, so `git stash push` is not `git push`; a path or target may come anywhere.
    const isFree = /[./~*]/.test(word) || named.program === "make";
    const found = actual.operands.findIndex((operand, index) => {
      return index >= next && (operand.word === word || !(isFree || operand.afterFlag));
    });
    if (actual.operands[found]?.word !== word) return false;
    next = found + 1;
  }
  return true;
}

/** A rule about `pip` or `python manage.py` covers version 3, but "never python" may well mean "use python3". */
function isSameProgram(actual: Command, named: Command): boolean {
  const coversThree = named.program === "pip" || (named.program === "python" && named.operands.length > 0);
  return actual.program === named.program || (coversThree && actual.program === `${named.program}3`);
}

/** It ends or undoes what is under way. Stopping it would strand the work. */
function windsUp({ program, operands, flags }: Command): boolean {
  if (program !== "git") return false;
  if (operands[0]?.word === "stash") return ["pop", "apply"].includes(operands[1]?.word ?? "");
  return ["--abort", "--continue", "--quit", "--skip"].some((flag) => flags.has(flag));
}

/** It only prints something about the command: help, a version, a rehearsal. */
export function isInert({ program, operands, flags }: Command): boolean {
  const [first, second] = operands.map(({ word }) => word);
  if (flags.has("--help") || flags.has("--dry-run") || first === "help") return true;
  if (flags.has("-h") && !HUMAN_SIZES.includes(program) && !operands.some(({ afterFlag }) => afterFlag)) return true;
  if (program === "git" && first === "stash") return second === "list" || second === "show";
  const asksVersion =
    flags.has("--version") || (flags.size === 1 && (flags.has("-V") || isNodeVersion(program, flags)));
  return asksVersion && first === undefined;
}

function isNodeVersion(program: string, flags: Set<string>): boolean {
  return flags.has("-v") && (program === "node" || NODE_MANAGERS.includes(program));
}

export function wordsOf({ operands }: Command): string[] {
  return operands.map(({ word }) => word);
}
