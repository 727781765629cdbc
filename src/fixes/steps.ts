import { gitCommand } from "../lib/shell/git.ts";
import { operandsOf } from "../lib/shell/options.ts";
import { type Invocation, parseShell, type Script } from "../lib/shell/parse.ts";
import { isFilter, isIncidental } from "../lib/shell/status.ts";
import { baseName } from "../lib/shell/wrappers.ts";
import { wordSet } from "../lib/text.ts";

/** One program of a command line, split into what it is for and how that was asked. */
export interface Step {
  invocation: Invocation;
  /** The whole line. */
  source: string;
  /** What it is for, however launched: `git push`, `pytest`, a task's or script's name. */
  goal: string;
  /** How that was launched: `uv run pytest`, `pnpm`, `python3`. */
  launcher: string;
  /** The arguments, less those that name the goal. */
  args: string[];
  /** Its own variables, and those exported earlier in the line. */
  env: Record<string, string>;
  /** It runs code written on the command line. */
  inline: boolean;
  /** The step that is piped into it. */
  upstream?: Step;
}

const MAX_STEPS = 40;
const TASK_RUNNERS = wordSet("npm pnpm yarn bun make just task mise rake turbo nx gradle gradlew mvn mvnw");
const RUNNER_OPTIONS = "--prefix --filter -F -C --dir --cwd --workspace -f -j -p -pl".split(" ");
const INTERPRETERS = wordSet("python node tsx ts-node ruby perl php bash sh zsh pwsh powershell");
const INLINE_OPTIONS = ["-c", "-e", "-p", "--eval", "-Command"];
const NESTED_SUBCOMMANDS = wordSet("gh glab aws az gcloud");
const SUBCOMMAND_GROUPS = wordSet("compose worktree stash remote submodule mod pip tool services db migrate");
/** Their first word is an operand, though it may look like a subcommand. */
const WITHOUT_SUBCOMMANDS = wordSet(`ls tree cat head tail grep rg ag find fd sed awk jq yq cp mv rm mkdir touch chmod
  ln tar diff wc du stat date which curl wget kill pkill source pytest jest mocha eslint prettier tsc mypy black psql`);
const ALIASES = new Map([
  ["py", "python"],
  ["podman", "docker"],
  ["gsed", "sed"],
  ["ggrep", "grep"],
  ["gawk", "awk"],
  ["gdate", "date"],
  [".", "source"],
]);

/** A failure's window is read again with each new call. */
const stepsByScript = new WeakMap<Script, Step[]>();

/** The line's steps, without those that only pad it. */
export function stepsOf(source: string): Step[] {
  const script = parseShell(source);
  const steps = stepsByScript.get(script) ?? readSteps(source, script);
  stepsByScript.set(script, steps);
  return steps;
}

function readSteps(source: string, { invocations }: Script): Step[] {
  const steps: Step[] = [];
  let exported: Step["env"] = {};
  for (const invocation of invocations) {
    if (invocation.program === "export") exported = { ...exported, ...assignments(invocation.args) };
    if ((isIncidental(invocation) && !isFilter(invocation)) || isShellWrapper(invocation)) continue;
    const upstream = invocation.pipedFrom === steps.at(-1)?.invocation.program ? steps.at(-1) : undefined;
    steps.push({ invocation, source, upstream, env: { ...exported, ...invocation.env }, ...purposeOf(invocation) });
    if (steps.length === MAX_STEPS) break;
  }
  return steps;
}

/** The program under its usual name: `python3.12` is `python`, and `gradlew.bat` is `gradlew`. */
export function toolOf({ program }: Invocation): string {
  const name = program
    .slice(program.lastIndexOf("\\") + 1)
    .replace(/\.bat$/, "")
    .replace(/^(python|pip)[\d.]+$/, "$1");
  return ALIASES.get(name) ?? name;
}

export function runsTask({ invocation }: Step): boolean {
  return TASK_RUNNERS.has(toolOf(invocation));
}

/** The commands inside `bash -c "…"` are steps of their own. */
function isShellWrapper({ program, args }: Invocation): boolean {
  return /^(?:ba|z)?sh$/.test(program) && args.some((arg) => /^-l?c$/.test(arg));
}

function assignments(words: string[]): Step["env"] {
  const pairs = words.filter((word) => word.includes("=")).map((word) => word.split(/=(.*)/s, 2));
  return Object.fromEntries(pairs);
}

function purposeOf(invocation: Invocation): Pick<Step, "goal" | "launcher" | "args" | "inline"> {
  const { args, words, stdin } = invocation;
  const tool = toolOf(invocation);
  const launcher = words.slice(0, words.length - args.length).join(" ");
  const named = (goal: string, ...used: string[]): ReturnType<typeof purposeOf> => {
    const positions = used.map((word) => args.indexOf(word));
    return { goal, launcher, args: args.filter((_, index) => !positions.includes(index)), inline: false };
  };
  const runsModule = invocation.wrappers.at(-1)?.endsWith(" -m") && tool.includes(".");
  if (runsModule) return named(`${tool.split(".").at(-1)}.py`);
  if (INTERPRETERS.has(tool)) {
    const [script] = operandsOf(args);
    const before = script === undefined ? args : args.slice(0, args.indexOf(script));
    const inline = before.some((arg) => INLINE_OPTIONS.includes(arg)) || (!script && stdin !== undefined);
    return inline || !script ? { ...named(tool), inline } : named(baseName(script), script);
  }
  if (TASK_RUNNERS.has(tool)) {
    const [first = tool, second] = operandsOf(args, RUNNER_OPTIONS);
    if (first === "ci") return { ...named("install", first), launcher: `${launcher} ci` };
    if (first !== "run" || !second) return named(first === "i" ? "install" : baseName(first), first);
    // `bun test` is Bun's own test runner, and `bun run test` the project's script.
    return { ...named(baseName(second), first, second), launcher: tool === "bun" ? `${launcher} run` : launcher };
  }
  if (tool === "docker-compose")
    return named(["docker compose", ...subcommandsOf("", args)].join(" "), ...subcommandsOf("", args));
  const git = gitCommand(invocation);
  const own = args[0] === "-C" ? args.slice(2) : args;
  const subcommands = subcommandsOf(tool, git ? [git.subcommand, ...git.args] : own);
  return named([tool, ...subcommands].join(" "), ...subcommands);
}

function subcommandsOf(tool: string, args: string[]): string[] {
  if (WITHOUT_SUBCOMMANDS.has(tool)) return [];
  // Only Mix has dots in its subcommands. Elsewhere such a word is a file.
  const shape = tool === "mix" ? /^[a-z][a-z._]*$/ : /^[a-z][a-z:_-]*$/;
  const isName = (word: string | undefined): word is string => shape.test(word ?? "");
  const [first] = args;
  if (!isName(first)) return [];
  const [, second] = operandsOf(args, ["-f", "--file", "-p", "--profile"]);
  const nested = (NESTED_SUBCOMMANDS.has(tool) && first !== "api") || SUBCOMMAND_GROUPS.has(first);
  return nested && isName(second) ? [first, second] : [first];
}
