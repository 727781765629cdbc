// Programs that have work of their own and may also start another: `pnpm prisma …`, `docker compose exec app …`.

import { type Invocation, parseShell } from "../lib/shell/parse.ts";
import { wordList, wordSet } from "../lib/text.ts";
import { type Command, commandsIn, NODE_MANAGERS } from "./command.ts";

export interface HandedOn {
  command: Command;
  inContainer: boolean;
}

const MAX_DEPTH = 3;
const MAX_WORDS = 100;

const MANAGER_OPTIONS = wordList("--filter -F -C --dir --cwd --prefix --workspace --package workspace");
const STARTS_BINARY = wordSet("run exec dlx x");
/** A package manager's own subcommands that share their name with a program. */
const OWN_SUBCOMMANDS = wordSet("rm ls env npm install test link unlink patch");

const CONTAINER_TOOLS = wordSet("docker podman docker-compose podman-compose");
const CONTAINER_OPTIONS = wordList(`-f --file -p --project-name --publish --profile --project-directory --context
  -e --env --env-file -u --user -w --workdir -v --volume --mount --name --network --platform --entrypoint --index -l --label`);

/** The commands that an invocation hands on, outermost first. */
export function handedOnBy(invocation: Invocation, depth = 0): HandedOn[] {
  const { program } = invocation;
  const args = invocation.args.slice(0, MAX_WORDS);
  const isManager = NODE_MANAGERS.includes(program);
  const words = isManager ? binaryWords(program, args) : containerWords(program, args);
  if (words.length === 0 || depth === MAX_DEPTH) return [];
  return parseShell(words.map(quoted).join(" "))
    .invocations.flatMap((inner) => [
      ...commandsIn(inner).map((command) => ({ command, inContainer: false })),
      ...handedOnBy(inner, depth + 1),
    ])
    .map(({ command, inContainer }) => ({ command, inContainer: inContainer || !isManager }));
}

function binaryWords(manager: string, args: string[]): string[] {
  const [first = "", ...rest] = fromOperand(args, manager === "npm" ? [...MANAGER_OPTIONS, "-w"] : MANAGER_OPTIONS);
  if (STARTS_BINARY.has(first)) return fromOperand(rest, MANAGER_OPTIONS);
  return manager === "npm" || !first || OWN_SUBCOMMANDS.has(first) ? [] : [first, ...rest];
}

function containerWords(program: string, args: string[]): string[] {
  if (program === "kubectl")
    return args.includes("exec") && args.includes("--") ? args.slice(args.indexOf("--") + 1) : [];
  if (!CONTAINER_TOOLS.has(program)) return [];
  const [subcommand, ...rest] = fromOperand(args, CONTAINER_OPTIONS);
  if (subcommand === "compose" || subcommand === "container") return containerWords(program, rest);
  // The first operand is the service, container or image.
  return subcommand === "exec" || subcommand === "run" ? fromOperand(rest, CONTAINER_OPTIONS).slice(1) : [];
}

function fromOperand(args: string[], valued: string[]): string[] {
  const isOption = (word: string): boolean => word.startsWith("-") || valued.includes(word);
  const start = args.findIndex((word, index) => !isOption(word) && !valued.includes(args[index - 1] ?? ""));
  return start < 0 ? [] : args.slice(start);
}

const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;
