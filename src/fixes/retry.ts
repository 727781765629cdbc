// Finds the later command that goes for the same goal as one that failed.

import type { Event } from "../domain/event.ts";
import { type Command, listOperands } from "../lib/shell/command.ts";
import { nameProgram } from "../lib/shell/wrappers.ts";
import { wordSet } from "../lib/text.ts";
import { compareRuns, type Difference, isRepeat, type Run, sharesSubject } from "./difference.ts";
import { type Failure, neverStarted } from "./failure.ts";
import {
  checksCode,
  findPurpose,
  findRole,
  findVerb,
  isProbe,
  listWorkingCommands,
  runsTask,
  splitGoal,
} from "./roles.ts";

export interface Retry extends Run {
  failure: Failure;
  event: Event;
  /** `wrapped`: one is the other behind a launcher that lcm does not know. `substitute`: another means to that end. */
  relation: "same" | "wrapped" | "substitute";
  difference: Difference;
  /** It is the failed command over again. */
  repeat: boolean;
  /** The commands of its line that ran before it. */
  before: Command[];
}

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

/** The retry in this call: the failed command's repeat if there is one, else the command that is closest to it. */
export function findRetry(event: Event, failure: Failure): Retry | undefined {
  const { call } = event;
  const commands = listCommandsRun(event);
  const retries = commands.flatMap((command, index): Retry[] => {
    const relation = call && findRelation(failure, { command, call });
    if (!relation || (asksForHelp(command) && !asksForHelp(failure.command))) return [];
    const difference = compareRuns(failure, { command, call }, failure.worktree);
    const repeat = relation === "same" && isRepeat(difference);
    return [{ command, call, failure, event, relation, difference, repeat, before: commands.slice(0, index) }];
  });
  return retries.find(({ repeat }) => repeat) ?? retries.find(({ relation }) => relation === "same") ?? retries[0];
}

export function listCommandsRun({ call }: Event): Command[] {
  const ran = call?.command && call.outcome !== "refused" && call.outcome !== "cancelled";
  return ran ? listWorkingCommands(call.command ?? "") : [];
}

function asksForHelp({ flags, ownArgs }: Command): boolean {
  return flags.has("--help") || flags.has("--version") || ownArgs[0] === "help" || ownArgs.at(-1) === "-h";
}

function findRelation(failure: Failure, run: Run): Retry["relation"] | undefined {
  const [failed, other] = [failure.command, run.command];
  if (failed.goal === other.goal) return "same";
  if (wraps(failed, other) || (wraps(other, failed) && !onlyNames(other))) return "wrapped";
  return isSubstitute(failure, run) ? "substitute" : undefined;
}

/** `docker compose exec app pytest -q` wraps `pytest -q`. */
function wraps({ invocation: { args: words } }: Command, { invocation: { program, args } }: Command): boolean {
  const start = words.length - args.length - 1;
  return nameProgram(words[start] ?? "") === program && args.every((arg, index) => words[start + 1 + index] === arg);
}

/** `chmod +x run.sh` and `brew install tree` name the failed command without running it. */
function onlyNames(command: Command): boolean {
  return ["install", "shell", "edit", "search", "report"].includes(findRole(command));
}

function isSubstitute(failure: Failure, { command: other, call }: Run): boolean {
  const { command: failed, error } = failure;
  // `lint:fix` for `lint`, or `e2e:local` for a missing `e2e`.
  const isSibling =
    runsTask(other) && other.launcher === failed.launcher && splitGoal(other)[0] === splitGoal(failed)[0];
  if (isSibling && (findRole(other) === "format" || error.cause === "usage")) return true;
  if (!neverStarted(error)) return error.cause !== "code" && error.cause !== "guard" && doesSameWork(failure, other);
  // A command that never started says nothing against the work, so another program may take that over more freely.
  if (readsSameOutput(failed, other) || (failed.inline && failed.tool === other.tool)) return true;
  if (isSameFamily(failed, other) || failure.call.powershell !== call.powershell)
    return mentionsSubject(failed, other) || (failed.tool === "tree" && !failed.args.join().includes("/"));
  return error.cause === "syntax" ? doesSameWork(failure, other) : replacesRejected(failure, other);
}

/** Whether `other` stands in for a program or subcommand that does not exist. */
function replacesRejected({ command: failed, error }: Failure, other: Command): boolean {
  const isSameTool = failed.tool === other.tool;
  // What was rejected became an argument: `gh pr files 7`, then `gh pr view 7 --json files`.
  const rejected = isSameTool ? findVerb(failed) : failed.program;
  const takesIt = other.args.some((arg) => arg.split(/[^\w-]+/).includes(rejected ?? ""));
  if (takesIt && (isSameTool || !onlyNames(other))) return true;
  // What a client's own command cannot do, its raw API can.
  if (other.goal === `${failed.tool} api`) return mentionsSubject(failed, other) || !hasOperands(failed);
  if (isProbe(other) !== isProbe(failed) && (isProbe(other) || error.cause === "usage")) return false;
  if (findRole(failed) === "install" || findRole(other) === "install") return installsSame(failed, other);
  const purpose = findPurpose(failed);
  if (purpose) return purpose === findPurpose(other);
  return (error.cause === "program" || isSameTool || hasSameVerb(failed, other)) && mentionsSubject(failed, other);
}

/** Whether another tool of the same kind or purpose was given the same things, as `mv a b` after `git mv a b`. */
function doesSameWork({ command: failed, error }: Failure, other: Command): boolean {
  if (failed.inline || isProbe(failed) !== isProbe(other)) return false;
  if (findRole(failed) === "install" && error.cause === "dependency") return installsSame(failed, other);
  const purpose = findPurpose(failed);
  const isSamePurpose = purpose !== undefined && purpose === findPurpose(other);
  if (!checksCode(failed)) {
    const isAlike = isSamePurpose || (failed.tool !== other.tool && isSameFamily(failed, other));
    return (isAlike || hasSameVerb(failed, other)) && sharesSubject(failed, other);
  }
  if (!isSamePurpose || runsTask(failed) === runsTask(other)) return false;
  // The project's own task knows its settings, though `test:unit` may check less than `test`.
  if (runsTask(other)) return splitGoal(other).every((word) => purpose.has(word));
  // A task that passes its arguments on badly gives way to the program behind it.
  return error.cause === "path" && (sharesSubject(failed, other) || !hasOperands(failed));
}

function installsSame(failed: Command, other: Command): boolean {
  const bothInstall = findRole(failed) === "install" && findRole(other) === "install";
  return bothInstall && (sharesSubject(failed, other) || !(hasOperands(failed) || hasOperands(other)));
}

const hasOperands = ({ args }: Command): boolean => listOperands(args).length > 0;
const hasSameVerb = (one: Command, other: Command): boolean => findVerb(one) === findVerb(other);
const isSameFamily = (one: Command, other: Command): boolean =>
  FAMILIES.some((family) => family.has(one.tool) && family.has(other.tool));

/** A file name or a number is telling even within a longer argument, such as inline code or a URL. */
function mentionsSubject(failed: Command, other: Command): boolean {
  const parts = listOperands(failed.args).flatMap((operand) => operand.split("/"));
  const names = parts.filter((part) => /\w\.[a-z]|\d{4}/.test(part));
  return sharesSubject(failed, other) || names.some((name) => other.args.some((arg) => arg.includes(name)));
}

/** `gh api x | jq …` became `gh api x | python …`, or `gh api x --jq …`. */
function readsSameOutput({ upstream }: Command, other: Command): boolean {
  const source = other.upstream ?? other;
  if (!upstream || source.goal !== upstream.goal || !sharesSubject(upstream, source)) return false;
  if (other.upstream) return !["head", "tail"].includes(other.goal);
  return other.invocation.pipedTo === undefined && other.args.length > upstream.args.length;
}
