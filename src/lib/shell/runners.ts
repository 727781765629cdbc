// Runners are programs that take a command among their arguments: `eval`, `find -exec`, `pnpm prisma`, `docker exec`.

import { wordList, wordSet } from "../text.ts";
import { type Command, NODE_MANAGERS, readCommands, skipOptions } from "./command.ts";
import { enterFolder } from "./parse.ts";

export interface StartedCommand {
  command: Command;
  /** `manager`: a package manager was given this name, which may also be a script's. */
  by: "shell" | "manager" | "container";
}

const MAX_DEPTH = 3;
const MAX_WORDS = 100;

const MANAGER_OPTIONS = wordList("--filter -F -C --dir --cwd --prefix --workspace --package");
const STARTS_BINARY = wordSet("run exec dlx x");
/** A package manager's own subcommands that share their name with a program. */
const OWN_SUBCOMMANDS = wordSet("rm ls env npm install test link unlink patch");

const CONTAINER_TOOLS = wordSet("docker docker-compose podman-compose");
const CONTAINER_OPTIONS = wordList(`-f --file -p --project-name --publish --profile --project-directory --context
  -e --env --env-file -u --user -w --workdir -v --volume --mount --name --network --platform --entrypoint --index -l --label`);

/** Every command that a line is sure to run on this machine, with those inside `eval`, `flock -c` and `find -exec`. */
export function listLocalCommands(line: string): Command[] {
  return readCommands(line).flatMap((outer) => [
    outer,
    ...listStarted(outer).flatMap(({ command, by }) => (by === "shell" ? [command] : [])),
  ]);
}

/** The commands that a runner starts, outermost first. They inherit its folder and its variables. */
export function listStarted(runner: Command, depth = 0): StartedCommand[] {
  const line = depth < MAX_DEPTH && findInnerLine(runner);
  if (!line) return [];
  const by: StartedCommand["by"] = NODE_MANAGERS.includes(runner.program)
    ? "manager"
    : isContainerTool(runner)
      ? "container"
      : "shell";
  return readCommands(line).flatMap((inner): StartedCommand[] => {
    const provenBySuccess = inner.invocation.provenBySuccess && runner.invocation.provenBySuccess;
    const command = {
      ...inner,
      invocation: { ...inner.invocation, provenBySuccess: provenBySuccess && runner.program !== "find" },
      folder: inner.folder ? enterFolder(runner.folder, inner.folder) : runner.folder,
      env: { ...runner.env, ...inner.env },
    };
    const deeper = listStarted(command, depth + 1);
    return [{ command, by }, ...deeper.map((one) => (by === "container" || one.by === "shell" ? { ...one, by } : one))];
  });
}

function isContainerTool({ tool }: Command): boolean {
  return tool === "kubectl" || CONTAINER_TOOLS.has(tool);
}

function findInnerLine({ tool, ownArgs }: Command): string {
  const args = ownArgs.slice(0, MAX_WORDS);
  const after = (word: RegExp): string[] => {
    const index = args.findIndex((arg) => word.test(arg));
    return index < 0 ? [] : args.slice(index + 1);
  };
  if (tool === "eval") return args.join(" ");
  if (tool === "flock") return after(/^(?:-c|--command)$/)[0] ?? "";
  if (tool === "find") return joinActions(args);
  if (tool === "kubectl") return args.includes("exec") ? joinWords(after(/^--$/)) : "";
  if (CONTAINER_TOOLS.has(tool)) return joinWords(findContainerWords(args));
  return NODE_MANAGERS.includes(tool) ? joinWords(findBinaryWords(tool, args)) : "";
}

/** Each action of `find` runs from `-exec` to `;` or `+`. Its `{}` becomes a variable, since the file is not known. */
function joinActions(args: string[]): string {
  const actions = args.flatMap((arg, index) => (/^-(?:exec|ok)(?:dir)?$/.test(arg) ? [args.slice(index + 1)] : []));
  const upToEnd = (words: string[]): string[] =>
    words.slice(
      0,
      Math.max(
        0,
        words.findIndex((word) => /^[;+]$/.test(word)),
      ),
    );
  return actions.map((words) => joinWords(upToEnd(words)).replaceAll("{}", "$FOUND")).join("\n");
}

function findBinaryWords(manager: string, args: string[]): string[] {
  const [first = "", ...rest] = skipOptions(args, manager === "npm" ? [...MANAGER_OPTIONS, "-w"] : MANAGER_OPTIONS);
  if (first === "workspace") return findBinaryWords(manager, rest.slice(1));
  if (STARTS_BINARY.has(first)) return skipOptions(rest, MANAGER_OPTIONS);
  return manager === "npm" || !first || OWN_SUBCOMMANDS.has(first) ? [] : [first, ...rest];
}

function findContainerWords(args: string[]): string[] {
  const [subcommand, ...rest] = skipOptions(args, CONTAINER_OPTIONS);
  if (subcommand === "compose" || subcommand === "container") return findContainerWords(rest);
  // The first operand is the service, container or image.
  return subcommand === "exec" || subcommand === "run" ? skipOptions(rest, CONTAINER_OPTIONS).slice(1) : [];
}

function joinWords(words: string[]): string {
  return words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
}
