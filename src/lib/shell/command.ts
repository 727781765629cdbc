// The one model of what a command line runs. Capture, fixes and checks all read commands through it.

import { wordList, wordSet } from "../text.ts";
import { enterFolder, type Invocation, isFiller, isFilter, parseShell, type Script } from "./parse.ts";
import { baseName, nameProgram } from "./wrappers.ts";

/** One program of a command line. The examples are for `cd api && sudo git -c a=b -C web push -f origin`. */
export interface Command extends Goal {
  /** The whole command line. */
  line: string;
  /** Its words as the shell sees them, with their pipes and redirections. */
  invocation: Invocation;
  /** `git` */
  program: string;
  /** The program under its usual name: `python3.12` is `python`, and `podman` is `docker`. */
  tool: string;
  /** The wrappers that it runs under, outermost first: `sudo`. */
  wrappers: Command[];
  /** Its arguments, past git's own options: `push -f origin`. */
  ownArgs: string[];
  /** One entry for each option, with the common short ones spelled out: `--force`. */
  flags: Set<string>;
  /** Subcommands come first: `push`, `origin`. Free text, such as a commit message, is left out. */
  operands: Operand[];
  /** The settings given to git with `-c`: `a=b`. */
  settings: string[];
  /** Where it works, if not in the shell's folder: `api/web`. */
  folder?: string;
  /** Its own variables, and those exported earlier in the line. */
  env: Record<string, string>;
  /** The command that is piped into it, unless that only echoes. */
  upstream?: Command;
}

/** What a command is for, apart from how it was asked. Stored fixes are filed under hashes of these fields. */
interface Goal {
  /** The program with its subcommands, or the name of a task or script: `git push`, `pytest`, `build`. */
  goal: string;
  /** The words up to the program: `sudo git`, `uv run pytest`, `pnpm`. */
  launcher: string;
  /** All arguments but those that name the goal. */
  args: string[];
  /** It runs code that is written on the command line, as `node -e` does. */
  inline: boolean;
}

interface Operand {
  word: string;
  /** It follows a flag, so it may be that flag's value. */
  afterFlag: boolean;
}

export const NODE_MANAGERS = ["npm", "pnpm", "yarn", "bun"];
export const TASK_RUNNERS = wordSet("npm pnpm yarn bun make just task mise rake turbo nx gradle gradlew mvn mvnw");

const MAX_ARGS = 1000;
const MAX_WRAPPERS = 8;

const TASK_RUNNER_OPTIONS = wordList("--prefix --filter -F -C --dir --cwd --workspace -f -j -p -pl");
const GIT_OPTIONS = wordList("-C -c --git-dir --work-tree --namespace --config-env");
const INTERPRETERS = wordSet("python node tsx ts-node ruby perl php bash sh zsh pwsh powershell");
const INLINE_OPTIONS = wordList("-c -e -p --eval -Command");
const NESTED_SUBCOMMANDS = wordSet("gh glab aws az gcloud");
const SUBCOMMAND_GROUPS = wordSet("compose worktree stash remote submodule mod pip tool services db migrate");
/** Their first word is an operand, though it may look like a subcommand. */
const WITHOUT_SUBCOMMANDS = wordSet(`ls tree cat head tail grep rg ag find fd sed awk jq yq cp mv rm mkdir touch chmod
  ln tar diff wc du stat date which curl wget kill pkill source pytest jest mocha eslint prettier tsc mypy black psql`);
const ALIASES = new Map(
  Object.entries({
    py: "python",
    podman: "docker",
    gsed: "sed",
    ggrep: "grep",
    gawk: "awk",
    gdate: "date",
    ".": "source",
  }),
);

/** The long forms of short options, by program or by git subcommand. */
const LONG_OPTIONS = new Map<string, Record<string, string>>([
  ["git push", { "-f": "--force", "-n": "--dry-run", "-d": "--delete" }],
  ["git commit", { "-n": "--no-verify", "-a": "--all" }],
  ["git add", { "-A": "--all", "-f": "--force", "-n": "--dry-run" }],
  ["git clean", { "-f": "--force", "-n": "--dry-run" }],
  ["git rebase", { "-i": "--interactive" }],
  ["rm", { "-r": "--recursive", "-R": "--recursive", "-f": "--force" }],
  ["sed", { "-i": "--in-place" }],
  ["docker", { "-v": "--volumes" }],
  ...NODE_MANAGERS.map((manager) => [manager, { "-g": "--global" }] as const),
]);
/** What follows these is free text, whatever it looks like. */
const TAKES_TEXT = /^(--message|--body|--title|--grep|--regexp)$/;
const GIT_TAKES_TEXT = /^-[a-z]{0,3}[mS]$/;
/** Their flags are words with one dash, not bundles of letters. */
const WORDY_FLAGS = wordSet("find go java terraform tofu xcodebuild openssl ffmpeg");
/** To these, `-h` asks for readable sizes and not for help. */
const HUMAN_SIZES = wordSet("ls du df free sort");

const cache = new WeakMap<Script, Command[]>();

/** The commands that are written in a line, in the order in which they run. `listStarted` finds those inside them. */
export function readCommands(line: string): Command[] {
  const script = parseShell(line);
  const known = cache.get(script);
  if (known) return known;
  const commands: Command[] = [];
  const exported: Command["env"] = {};
  let previous: Command | undefined;
  for (const invocation of script.invocations) {
    const { program, args, words, wrapperIndexes, pipedFrom } = invocation;
    const assignments = program === "export" ? args.filter((arg) => arg.includes("=")) : [];
    Object.assign(exported, Object.fromEntries(assignments.slice(0, MAX_ARGS).map((arg) => arg.split(/=(.*)/s, 2))));
    const env = { ...exported, ...invocation.env };
    const wrappers = wrapperIndexes.slice(0, MAX_WRAPPERS).map((index) => {
      const outer = { ...invocation, program: nameProgram(words[index] ?? ""), args: words.slice(index + 1) };
      return readCommand(line, outer, [], env);
    });
    const command = readCommand(line, invocation, wrappers, env);
    if (pipedFrom && pipedFrom === previous?.program) command.upstream = previous;
    if (isFilter(invocation) || !isFiller(invocation)) previous = command;
    commands.push(command);
  }
  cache.set(script, commands);
  return commands;
}

/** The arguments that are neither options nor the values of the `valued` options. */
export function listOperands(args: string[], valued: string[] = []): string[] {
  return args.filter((arg, index) => !arg.startsWith("-") && !valued.includes(args[index - 1] ?? ""));
}

/** The arguments from the first operand on. */
export function skipOptions(args: string[], valued: string[]): string[] {
  const start = args.findIndex((arg, index) => !arg.startsWith("-") && !valued.includes(args[index - 1] ?? ""));
  return start < 0 ? [] : args.slice(start);
}

export function listWords({ operands }: Command): string[] {
  return operands.map(({ word }) => word);
}

/** Whether it only prints something about itself: its help, its version or a dry run. */
export function isInert({ program, operands, flags }: Command): boolean {
  const [first, second] = operands.map(({ word }) => word);
  const isDryRun = flags.has("--dry-run") && !flags.has("--dry-run=false") && !flags.has("--dry-run=none");
  if (flags.has("--help") || isDryRun || first === "help") return true;
  if (flags.has("-h") && !HUMAN_SIZES.has(program) && !operands.some(({ afterFlag }) => afterFlag)) return true;
  if (program === "git" && first === "stash") return second === "list" || second === "show";
  const short = program === "node" || NODE_MANAGERS.includes(program) ? "-v" : "-V";
  return first === undefined && (flags.has("--version") || (flags.size === 1 && flags.has(short)));
}

function readCommand(line: string, invocation: Invocation, wrappers: Command[], env: Command["env"]): Command {
  const { program, args, directory } = invocation;
  const name = program.slice(program.lastIndexOf("\\") + 1).replace(/\.bat$|(?<=^(?:python|pip))[\d.]+$/, "");
  const tool = ALIASES.get(name) ?? name;
  const ownArgs = program === "git" ? skipOptions(args, GIT_OPTIONS) : args;
  const gitOptions = args.slice(0, Math.min(args.length - ownArgs.length, MAX_ARGS));
  const listValues = (option: string): string[] => gitOptions.filter((_, index) => gitOptions[index - 1] === option);
  const { goal, launcher, args: goalArgs, inline } = readGoal(invocation, tool, ownArgs);
  const { flags, operands } = readOptions(program, (ownArgs.length > 0 ? ownArgs : args).slice(0, MAX_ARGS));
  // Spreading the parts would give each command a shape of its own in V8, which slows all that reads it.
  return {
    line,
    invocation,
    program,
    tool,
    wrappers,
    ownArgs,
    env,
    goal,
    launcher,
    args: goalArgs,
    inline,
    flags,
    operands,
    settings: listValues("-c"),
    folder: listValues("-C").reduce<string | undefined>(enterFolder, directory),
  };
}

function readGoal({ args, words, stdin }: Invocation, tool: string, ownArgs: string[]): Goal {
  const prefix = words.slice(0, words.length - args.length);
  const launcher = prefix.join(" ");
  const name = (goal: string, ...used: string[]): Goal => {
    const positions = used.map((word) => args.indexOf(word));
    return { goal, launcher, args: args.filter((_, index) => !positions.includes(index)), inline: false };
  };
  if (prefix.at(-2) === "-m" && tool.includes(".")) return name(`${tool.split(".").at(-1)}.py`);
  if (INTERPRETERS.has(tool)) {
    const [script] = listOperands(args);
    const before = script === undefined ? args : args.slice(0, args.indexOf(script));
    const inline = before.some((arg) => INLINE_OPTIONS.includes(arg)) || (!script && stdin !== undefined);
    return inline || !script ? { ...name(tool), inline } : name(baseName(script), script);
  }
  if (TASK_RUNNERS.has(tool)) {
    const [first = tool, second] = listOperands(args, TASK_RUNNER_OPTIONS);
    if (first === "ci") return { ...name("install", first), launcher: `${launcher} ci` };
    if (first !== "run" || !second) return name(first === "i" ? "install" : baseName(first), first);
    // `bun test` is Bun's own test runner, and `bun run test` the project's script.
    return { ...name(baseName(second), first, second), launcher: tool === "bun" ? `${launcher} run` : launcher };
  }
  const subcommands = listSubcommands(tool, ownArgs[0] === "-C" ? ownArgs.slice(2) : ownArgs);
  return name([tool === "docker-compose" ? "docker compose" : tool, ...subcommands].join(" "), ...subcommands);
}

function listSubcommands(tool: string, args: string[]): string[] {
  // Only Mix has dots in its subcommands. Elsewhere such a word is a file.
  const shape = tool === "mix" ? /^[a-z][a-z._]*$/ : /^[a-z][a-z:_-]*$/;
  const [first = ""] = args;
  if (WITHOUT_SUBCOMMANDS.has(tool) || !shape.test(first)) return [];
  const [, second = ""] = listOperands(args, ["-f", "--file", "-p", "--profile"]);
  const nested = (NESTED_SUBCOMMANDS.has(tool) && first !== "api") || SUBCOMMAND_GROUPS.has(first);
  return nested && shape.test(second) ? [first, second] : [first];
}

/** Evens out the spelling, so that `npm i -g` and `npm install --global` are equal. */
function readOptions(program: string, args: string[]): Pick<Command, "flags" | "operands"> {
  const longOptions = LONG_OPTIONS.get(program === "git" ? `git ${args[0]}` : program);
  const flags = new Set<string>();
  const operands: Operand[] = [];
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  for (const [index, word] of args.entries()) {
    const previous = args[index - 1] ?? "";
    if (index === end || TAKES_TEXT.test(previous) || (program === "git" && GIT_TAKES_TEXT.test(previous))) continue;
    if (index < end && /^--?[a-z]/i.test(word)) {
      for (const flag of splitFlags(word, program)) flags.add(longOptions?.[flag] ?? flag);
    } else {
      const afterFlag = previous.startsWith("-") && !previous.includes("=");
      operands.push({ word: word.replace(/^\.\/(?=.)|(?<=.)\/$/g, ""), afterFlag });
    }
  }
  if (args[0] === "push" && operands.some(({ word }) => word.startsWith("+"))) flags.add("--force");
  const [first, second] = operands;
  if (first && NODE_MANAGERS.includes(program)) {
    // `npm run test`, `npm t` and `npm test` are one command.
    if (first.word === "run" && second) operands.shift();
    else first.word = first.word.replace(/^i$/, "install").replace(/^t$/, "test");
  }
  return { flags, operands };
}

function splitFlags(word: string, program: string): string[] {
  if (word.startsWith("--") || WORDY_FLAGS.has(program)) return [word, word.split("=")[0] ?? word];
  // In `-mfix` and `-i.bak` only the start is flags.
  const letters = (program === "git" && /^-[a-z]*?m/.exec(word)?.[0]) || (/^-[a-z]+/i.exec(word)?.[0] ?? "");
  return [...letters.slice(1, 9)].map((letter) => `-${letter}`);
}
