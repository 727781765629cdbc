import type { Cause } from "../capture/error-kinds.ts";
import { installOf } from "../lib/shell/installs.ts";
import { operandsOf } from "../lib/shell/options.ts";
import { programIn } from "../lib/shell/wrappers.ts";
import { wordSet } from "../lib/text.ts";
import type { FailedStep } from "./failed-step.ts";
import { goalWords, isProbe, type Role, roleOf } from "./roles.ts";
import { runsTask, type Step, toolOf } from "./steps.ts";
import { isRespelled, mentionsSubject, sharesSubject } from "./subjects.ts";

/** `wrapped`: one is the other behind a launcher that lcm does not know. `substitute`: another means to that end. */
export type Kinship = "same" | "wrapped" | "substitute";

/** Programs that stand in for one another. */
const FAMILIES = [
  "tree find fd ls",
  "rg grep ag",
  "rm find del",
  "curl wget http",
  "jq yq python node",
  "sed perl awk head tail",
  "cat od xxd hexdump sed",
  "md5sum md5 shasum sha256sum",
  "open xdg-open",
  "ss netstat lsof fuser",
  "convert magick sips",
].map(wordSet);

/** The words of goals that serve one purpose. */
const CHECKS = [
  "typecheck type types tsc mypy pyright",
  "lint eslint biome ruff clippy golangci vet rubocop flake8",
  "fmt format prettier black gofmt",
  "test tests pytest unittest jest vitest mocha rspec phpunit",
].map(wordSet);
const PURPOSES = [...CHECKS, ...["build compile", "install add sync", "dev start serve"].map(wordSet)];

/** `chmod +x run.sh` and `brew install tree` end in the failed command without running it. */
const ONLY_NAMES: Role[] = ["install", "shell", "edit", "search", "report"];

/** Whether `other` is a new attempt at what `failed` set out to do. */
export function kinship(failed: FailedStep, other: Step, cause: Cause): Kinship | undefined {
  if (failed.goal === other.goal) return "same";
  if (wraps(failed, other) || (wraps(other, failed) && !ONLY_NAMES.includes(roleOf(other)))) return "wrapped";
  if (handsToPowerShell(other, failed)) return "wrapped";
  if (isOwnFormatter(other, failed)) return "substitute";
  if (cause === "syntax" && failed.inline && toolOf(failed.invocation) === toolOf(other.invocation))
    return "substitute";
  if ((cause === "program" || cause === "syntax") && readsSameOutput(failed, other)) return "substitute";
  // A task that passes its arguments on badly gives way to the program that it wraps.
  if (cause === "path" && runsTask(failed) && !runsTask(other) && judgesCode(failed)) {
    const sameFiles = sharesSubject(failed, other) || operandsOf(failed.args).length === 0;
    return purposeOf(failed) === purposeOf(other) && sameFiles ? "substitute" : undefined;
  }
  if (cause === "syntax" && inFamily(failed, other) && sharesSubject(failed, other)) return "substitute";
  if (cause === "program" || cause === "usage") return substitutes(failed, other, cause) ? "substitute" : undefined;
  const otherInstaller = cause === "dependency" && roleOf(failed) === "install" && installsSame(failed, other);
  return otherInstaller || (cause !== "code" && isProjectsWay(failed, other)) ? "substitute" : undefined;
}

function handsToPowerShell({ inline, goal, args }: Step, { invocation }: Step): boolean {
  if (!inline || (goal !== "pwsh" && goal !== "powershell")) return false;
  const opening = [invocation.program, ...invocation.args.slice(0, 1).filter((arg) => /^\w+$/.test(arg))].join(" ");
  return args.some((code) => ` ${code} `.includes(` ${opening} `));
}

/** `lint:fix` for `lint`, and `styleFormat` for `styleCheck`. */
function isOwnFormatter(other: Step, failed: Step): boolean {
  if (!runsTask(other) || other.launcher !== failed.launcher) return false;
  return goalWords(other)[0] === goalWords(failed)[0] && roleOf(other) === "format";
}

/** `npx jest` gave way to `npm test`, which knows the project's settings. `npm run test:unit` may run less. */
function isProjectsWay(failed: Step, other: Step): boolean {
  if (runsTask(failed) || !runsTask(other) || !judgesCode(failed)) return false;
  const purpose = purposeOf(failed);
  return goalWords(other).every((word) => purpose?.has(word));
}

/** `gh api x | jq …` became `gh api x | python …`, or `gh api x --jq …`. */
function readsSameOutput({ upstream }: Step, other: Step): boolean {
  const source = other.upstream ?? other;
  if (!upstream || source.goal !== upstream.goal || !sharesSubject(upstream, source)) return false;
  if (other.upstream) return !["head", "tail"].includes(other.goal);
  return other.invocation.pipedTo === undefined && other.args.length > upstream.args.length;
}

/** `docker compose exec app pytest -q` wraps `pytest -q`. */
function wraps(outer: Step, inner: Step): boolean {
  const { program, args } = inner.invocation;
  const words = outer.invocation.args;
  const start = words.length - args.length - 1;
  return (
    start >= 0 &&
    programIn(words[start] ?? "") === program &&
    args.every((arg, index) => words[start + 1 + index] === arg)
  );
}

function substitutes(failed: FailedStep, other: Step, cause: Cause): boolean {
  const [tool, otherTool] = [toolOf(failed.invocation), toolOf(other.invocation)];
  if (inFamily(failed, other))
    return mentionsSubject(failed, other) || (tool === "tree" && !failed.args.some((arg) => arg.includes("/")));
  // What a client's own command cannot do, its raw API can.
  if (tool === otherTool && other.goal === `${tool} api`) return namesAny(other, operandsOf(failed.args));
  // The same arguments for another program, or the rejected subcommand as an argument of another.
  const handedOver = sameArguments(failed, other) || launches(other, failed);
  if (tool !== otherTool && handedOver && !ONLY_NAMES.includes(roleOf(other))) return true;
  if (tool === otherTool && takesAsArgument(other, failed)) return true;
  if (tool === otherTool && runsTask(failed) && isRespelled(failed.goal, other.goal)) return true;
  if (isProbe(other) !== isProbe(failed) && (isProbe(other) || cause === "usage")) return false;
  const purpose = purposeOf(failed);
  if (roleOf(failed) === "install") return installsSame(failed, other);
  if (purpose) return purpose === purposeOf(other);
  if (roleOf(other) === "install") return false;
  return cause === "program" ? mentionsSubject(failed, other) : tool === otherTool && sharesSubject(failed, other);
}

function inFamily(one: Step, other: Step): boolean {
  return FAMILIES.some((family) => family.has(toolOf(one.invocation)) && family.has(toolOf(other.invocation)));
}

/** `docker exec db psql -U app -c …` runs the missing `psql -h localhost -c …`. */
function launches({ args }: Step, { invocation }: Step): boolean {
  const at = args.indexOf(invocation.program);
  return at >= 0 && args.slice(at + 1).some((arg) => invocation.args.includes(arg));
}

function sameArguments({ invocation: { args } }: Step, other: Step): boolean {
  return operandsOf(args).length > 0 && args.join(" ") === other.invocation.args.join(" ");
}

/** `gh pr files 7` became `gh pr view 7 --json files`. */
function takesAsArgument(other: Step, failed: Step): boolean {
  return failed.goal.includes(" ") && namesAny(other, failed.goal.split(" ").slice(-1));
}

function namesAny({ args }: Step, operands: string[]): boolean {
  const words = new Set(args.flatMap((arg) => arg.split(/\W+/)));
  return operands.length === 0 || operands.some((operand) => operand.split(",").some((word) => words.has(word)));
}

/** A test, lint or type check, which can be made to pass by asking less of it. */
export function judgesCode(step: Step): boolean {
  return CHECKS.some((check) => check === purposeOf(step));
}

function purposeOf(step: Step): Set<string> | undefined {
  const words = goalWords(step);
  return PURPOSES.find((purpose) => words.some((word) => purpose.has(word)));
}

function installsSame(failed: Step, other: Step): boolean {
  if (!installOf(other.invocation) && purposeOf(failed) !== purposeOf(other)) return false;
  return sharesSubject(failed, other) || operandsOf([...failed.args, ...other.args]).length === 0;
}
