import { installOf } from "../lib/shell/installs.ts";
import { operandsOf } from "../lib/shell/options.ts";
import type { Invocation } from "../lib/shell/parse.ts";
import { isFilter } from "../lib/shell/status.ts";
import { wordSet } from "../lib/text.ts";
import { runsTask, type Step, toolOf } from "./steps.ts";

/** A step that readies the ground for another. */
type Setup = "install" | "format" | "sync" | "service" | "build" | "clean" | "shell";

/** A `search` asks whether something is there, so failing is one of its answers. A `report` reads a state. */
export type Role = Setup | "search" | "report" | "edit" | "work";

const SEARCHES = wordSet(`ls tree cat head tail less grep egrep rg ag find fd which whereis type command test [ stat
  file wc du diff cmp pgrep ps lsof pwd env printenv readlink realpath sed awk jq yq sort man nc ping ss netstat`);
const REPORTING_TOOLS = wordSet("curl wget date whoami uname df");
/** These answer with their exit status. */
const ASKING_VERBS = wordSet(`status diff grep ls-files ls-remote rev-parse merge-base cat-file check-ignore describe
  checks watch inspect search why outdated audit version help doctor`);
const READING_VERBS = wordSet("log logs show blame ls-tree rev-list reflog view list ls ps info get");
const HELP_OPTIONS = ["--help", "--version"];
const EDITORS = wordSet("cp mv patch touch tee rm");
const GIT_EDITS = /^git (?:checkout|switch|restore|apply|revert|reset|cherry-pick|rm|mv|clean)$/;
const GIT_SYNCS =
  /^git (?:pull|fetch|rebase|merge|push|config|stash(?: push)?|submodule \w+|remote (?:add|set-url)|worktree prune)$/;
const SHELL_SETUPS = /^(?:source|export|unset|chmod|mkdir|(?:nvm|fnm|rbenv|pyenv|conda|corepack|direnv) \w+)$/;
const FORMATTERS = wordSet("black isort gofmt goimports gofumpt rustfmt swiftformat clang-format");
const FIXING_OPTIONS = ["--fix", "--write", "--apply", "--autocorrect", "--auto-correct"];
/** What can be made again: build output, caches, a stale lock, scratch files. */
const DISPOSABLE = [
  /(?:^|\w\/)(?:node_modules|dist|_?build|target|\.next|\.turbo|\.?venv|[._\w]{0,20}cache_{0,2})\/?$/,
  /(?:^|\/)(?:node_modules|\.?tmp)\/\.?\w/,
  /(?:index\.lock|\.pid|\.tsbuildinfo)$/,
];

/** What the words of a goal say of it, as in `db:migrate` or `docker compose up`. */
const NAMED_SETUPS: [Setup, Set<string>][] = [
  ["format", wordSet("fmt format fix autofix")],
  ["install", wordSet("install setup bootstrap deps tidy venv  rebuild")],
  ["service", wordSet("up start restart serve server dev kill pkill killall")],
  ["clean", wordSet("clean")],
  ["build", wordSet("build compile generate gen codegen migrate seed prepare")],
];

export function roleOf(step: Step): Role {
  const { invocation, goal, args } = step;
  const tool = toolOf(invocation);
  if (args.some((arg) => HELP_OPTIONS.includes(arg))) return "search";
  if (
    tool === "rm" &&
    operandsOf(args).length > 0 &&
    operandsOf(args).every((path) => DISPOSABLE.some((shape) => shape.test(path)))
  )
    return "clean";
  if (providesFile(tool, args)) return "shell";
  if (editsInPlace(tool, args) || EDITORS.has(tool) || GIT_EDITS.test(goal)) return "edit";
  if (SEARCHES.has(tool) || isFilter(invocation)) return "search";
  if (tool === "ssh" && SEARCHES.has(args.at(-1)?.split(" ", 1)[0] ?? "")) return "search";
  if (installOf(invocation)) return "install";
  if (GIT_SYNCS.test(goal)) return "sync";
  if (SHELL_SETUPS.test(goal)) return "shell";
  if (FORMATTERS.has(tool) || args.some((arg) => FIXING_OPTIONS.includes(arg))) return "format";
  if (REPORTING_TOOLS.has(tool) || (!runsTask(step) && ASKING_VERBS.has(verbOf(step))) || onlyReads(step))
    return "report";
  const words = goalWords(step);
  if (goal === "docker run" && args.includes("-d")) return "service";
  const checksOnly = words.includes("check") || args.includes("--check");
  const setup = NAMED_SETUPS.find(([, names]) => words.some((word) => names.has(word)))?.[0];
  return setup && !checksOnly ? setup : "work";
}

/** A report that is expected to succeed, such as `kubectl get pods`. */
export function onlyReads(step: Step): boolean {
  return !runsTask(step) && step.goal.includes(" ") && READING_VERBS.has(verbOf(step));
}

function verbOf({ goal }: Step): string {
  return goal.slice(goal.lastIndexOf(" ") + 1);
}

export function goalWords({ goal }: Step): string[] {
  return goal.split(/[ :._-]|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
}

export function isProbe(step: Step): boolean {
  const role = roleOf(step);
  return role === "search" || role === "report";
}

/** It redirects into a file that may be the project's. */
export function writesSource({ writes }: Invocation): boolean {
  return writes.some((path) => !/^\/(?:dev|tmp)\/|\.(?:log|out)$/.test(path));
}

/** It links a file into place, or copies one from its template. */
function providesFile(tool: string, args: string[]): boolean {
  return tool === "ln" || (tool === "cp" && /[.-](?:example|sample|template|dist)\b/.test(operandsOf(args)[0] ?? ""));
}

function editsInPlace(tool: string, args: string[]): boolean {
  return (tool === "sed" || tool === "perl") && args.some((arg) => /^-[a-zE]{0,3}i|^--in-place/.test(arg));
}
