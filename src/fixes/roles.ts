// What each step of a command line is there for.

import { type Command, listOperands, readCommands, TASK_RUNNERS } from "../lib/shell/command.ts";
import { readInstall } from "../lib/shell/installs.ts";
import { isFiller, isFilter } from "../lib/shell/parse.ts";
import { wordSet } from "../lib/text.ts";

/** A step that prepares for another. */
type Setup = "install" | "format" | "sync" | "service" | "build" | "clean" | "shell";

/** A `search` asks whether something is there, so failing is one of its answers. A `report` reads a state. */
export type CommandRole = Setup | "search" | "report" | "edit" | "work";

const MAX_STEPS = 40;

const SEARCHES = wordSet(`ls tree cat head tail less grep egrep rg ag find fd which whereis type command test [ stat
  file wc du diff cmp pgrep ps lsof pwd env printenv readlink realpath sed awk jq yq sort man nc ping ss netstat`);
const REPORTING_TOOLS = wordSet("curl wget date whoami uname df");
/** These subcommands answer with their exit status. */
const ASKING_VERBS = wordSet(`status diff grep ls-files ls-remote rev-parse merge-base cat-file check-ignore describe
  checks watch inspect search why outdated audit version help doctor`);
const READING_VERBS = wordSet("log logs show blame ls-tree rev-list reflog view list ls ps info get");
const EDITS =
  /^(?:cp|mv|touch|rm|(?:patch|tee)\b.*|git (?:checkout|switch|restore|apply|revert|reset|cherry-pick|rm|mv|clean))$/;
const GIT_SYNCS =
  /^git (?:pull|fetch|rebase|merge|push|config|stash(?: push)?|submodule \w+|remote (?:add|set-url)|worktree prune)$/;
const SHELL_SETUPS = /^(?:source|export|unset|chmod|mkdir|ln|(?:nvm|fnm|rbenv|pyenv|conda|corepack|direnv) \w+)$/;
const FORMATTERS = wordSet("black isort gofmt goimports gofumpt rustfmt swiftformat clang-format");
const FIXING_OPTIONS = ["--fix", "--write", "--apply", "--autocorrect", "--auto-correct"];
const TEMPLATE_FILE = /[.-](?:example|sample|template|dist)\b/;
/** What can be made again: build output, caches, a stale lock, scratch files. */
const DISPOSABLE = [
  /(?:^|\w\/)(?:node_modules|dist|_?build|target|\.next|\.turbo|\.?venv|[._\w]{0,20}cache_{0,2})\/?$/,
  /(?:^|\/)(?:node_modules|\.?tmp)\/\.?\w/,
  /(?:index\.lock|\.pid|\.tsbuildinfo)$/,
];

/** What the words of a goal say of it, as in `db:migrate` or `docker compose up`. */
const NAMED_SETUPS: [Setup, Set<string>][] = [
  ["format", wordSet("fmt format fix autofix")],
  ["install", wordSet("install setup bootstrap deps tidy venv rebuild")],
  ["service", wordSet("up start restart serve server dev kill pkill killall")],
  ["clean", wordSet("clean")],
  ["build", wordSet("build compile generate gen codegen migrate seed prepare")],
];

/** Each set holds the words of goals that serve one purpose. */
const CODE_CHECKS = [
  "typecheck type types tsc mypy pyright",
  "lint eslint biome ruff clippy golangci vet rubocop flake8",
  "fmt format prettier black gofmt",
  "test tests pytest unittest jest vitest mocha rspec phpunit",
].map(wordSet);
const PURPOSES = [...CODE_CHECKS, ...["build compile", "install add sync", "dev start serve"].map(wordSet)];

/** The commands of a line that do something. For `bash -c "…"`, those are the ones inside. */
export function listWorkingCommands(line: string): Command[] {
  const isShell = ({ program, ownArgs }: Command): boolean =>
    /^(?:ba|z)?sh$/.test(program) && ownArgs.some((arg) => /^-l?c$/.test(arg));
  return readCommands(line)
    .filter((command) => (isFilter(command.invocation) || !isFiller(command.invocation)) && !isShell(command))
    .slice(0, MAX_STEPS);
}

export function findRole(command: Command): CommandRole {
  const { tool, goal, args, flags, invocation } = command;
  const operands = listOperands(args);
  const isDisposable = (path: string): boolean => DISPOSABLE.some((shape) => shape.test(path));
  if (flags.has("--help") || flags.has("--version")) return "search";
  if (tool === "rm" && operands.length > 0 && operands.every(isDisposable)) return "clean";
  if (SHELL_SETUPS.test(goal) || (tool === "cp" && TEMPLATE_FILE.test(operands[0] ?? ""))) return "shell";
  if (EDITS.test(goal) || (/^(?:sed|perl)$/.test(tool) && (flags.has("-i") || flags.has("--in-place")))) return "edit";
  const remote = tool === "ssh" ? args.at(-1)?.split(" ", 1)[0] : undefined;
  if (SEARCHES.has(remote ?? tool) || isFilter(invocation)) return "search";
  if (readInstall(command)) return "install";
  if (GIT_SYNCS.test(goal)) return "sync";
  if (FORMATTERS.has(tool) || FIXING_OPTIONS.some((option) => flags.has(option))) return "format";
  if (REPORTING_TOOLS.has(tool) || hasVerb(command, ASKING_VERBS) || onlyReads(command)) return "report";
  if (goal === "docker run" && flags.has("-d")) return "service";
  const words = splitGoal(command);
  if (words.includes("check") || flags.has("--check")) return "work";
  return NAMED_SETUPS.find(([, names]) => words.some((word) => names.has(word)))?.[0] ?? "work";
}

/** Whether it only looks at something. */
export function isProbe(command: Command): boolean {
  return ["search", "report"].includes(findRole(command));
}

/** Whether it is a report that is expected to succeed, such as `kubectl get pods`. */
export function onlyReads(command: Command): boolean {
  return command.goal.includes(" ") && hasVerb(command, READING_VERBS);
}

export function runsTask({ tool }: Command): boolean {
  return TASK_RUNNERS.has(tool);
}

/** Whether it is a test, lint or type check, which can be made to pass by asking less of it. */
export function checksCode(command: Command): boolean {
  const purpose = findPurpose(command);
  return purpose !== undefined && CODE_CHECKS.includes(purpose);
}

export function findPurpose(command: Command): Set<string> | undefined {
  const words = splitGoal(command);
  return PURPOSES.find((purpose) => words.some((word) => purpose.has(word)));
}

export function splitGoal({ goal }: Command): string[] {
  return goal.split(/[ :._-]|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
}

/** The innermost subcommand, or else the program. */
export function findVerb({ goal }: Command): string {
  return goal.slice(goal.lastIndexOf(" ") + 1);
}

function hasVerb(command: Command, verbs: Set<string>): boolean {
  return !runsTask(command) && verbs.has(findVerb(command));
}
