import { posix } from "node:path";
import { findActions, type Place } from "../../domain/activity.ts";
import type { ProjectCommand } from "../../domain/event.ts";
import { findPurpose, isProbe, listWorkingCommands, runsTask, splitGoal } from "../../fixes/roles.ts";
import { isRooted } from "../../lib/paths.ts";
import { type Command, isInert } from "../../lib/shell/command.ts";
import { readInstall } from "../../lib/shell/installs.ts";
import { wordSet } from "../../lib/text.ts";
import { type Extractor, relativeTo } from "../extractor.ts";

const MAX_LENGTH = 120;
const PURPOSES: [word: string, purpose: string][] = [
  ["build", "Build"],
  ["test", "Test"],
  ["typecheck", "Type check"],
  ["lint", "Lint"],
  ["format", "Format"],
];
const STARTS_PROJECT = /^(?:go run|cargo run|dotnet run|flutter run|mix phx\.server|rails server|docker compose up)$/;
/** Their subcommands and scripts only sound like the project's work: `git format-patch`, `gh run`. */
const UNRELATED_TOOLS = wordSet("git gh glab brew systemctl kubectl");
/** These wrappers do not change what a command does. */
const INCIDENTAL_WRAPPERS = wordSet("timeout time nice nohup rtk");
/** The arguments that make it another job. All others only choose what one run covers or prints. */
const DEFINING_ARGUMENT = /^(?:--noEmit|--check|--write|--fix|--release|--workspace|--build|--run|\.|\.\/\.\.\.)$/;
const WORKSPACE_OPTION = /^(?:--filter|-F|--workspace|-w|--prefix)$/;
const PLAIN_TEXT = /^[\w@:=,./ -]+$/;

/**
 * The commands that build, test, lint or run the project, without what varies from one run to the next. This file's
 * name sorts last, because an event's key depends on its position among those of its tool call.
 */
export const extract: Extractor = (activity, place) => {
  const [action] = findActions(activity, "command");
  if (!action || activity.kind !== "tool") return [];
  const { status } = activity.outcome;
  if (status !== "succeeded" && status !== "unknown") return [];
  const commands = listWorkingCommands(action.command);
  const activation = commands.find(({ tool, args }) => tool === "source" && /^[\w./]*\/activate$/.test(args[0] ?? ""));
  const prefix = activation ? `source ${activation.args[0]} && ` : "";

  // The shell parser reads a backslash as an escape, so PowerShell's own `cd` is taken from the line as written.
  const movedTo =
    action.powershell && /^(?:Set-Location|cd) ["']?([^;&"'\n]{1,300})/i.exec(action.command)?.[1]?.trim();

  const found = commands.flatMap((command): ProjectCommand[] => {
    const purpose = namePurpose(command);
    const { provenBySuccess, pipedTo } = command.invocation;
    // A server never exits, so its outcome is unknown. A failure behind a pipe has been read from the output already.
    const hasWorked = status === "succeeded" ? provenBySuccess || pipedTo : purpose === "Run";
    if (!purpose || !hasWorked) return [];
    const { text, takesPath } = generalize(command);
    const folder = findFolder(movedTo ?? command.invocation.directory, place, activity.cwd);
    if (!PLAIN_TEXT.test(text) || text.length > MAX_LENGTH || isRooted(folder) || /[$~]/.test(folder)) return [];
    return [{ purpose, command: `${prefix}${text}${takesPath ? " <path>" : ""}`, folder }];
  });
  return found.length ? [{ type: "command", projectCommands: found }] : [];
};

function namePurpose(command: Command): string | undefined {
  if (UNRELATED_TOOLS.has(command.tool) || command.inline) return undefined;
  if (isProbe(command) || isInert(command) || readInstall(command)) return undefined;
  const synonyms = findPurpose(command);
  const purpose = PURPOSES.find(([word]) => synonyms?.has(word))?.[1];
  if (purpose) return purpose;
  if (STARTS_PROJECT.test(command.goal) || (runsTask(command) && synonyms?.has("dev"))) return "Run";
  return runsTask(command) && splitGoal(command).some((word) => /^(?:check|verify)$/.test(word)) ? "Check" : undefined;
}

/** `timeout 60 uv run pytest -x tests/a.py` becomes `uv run pytest`, which takes a path. */
function generalize(command: Command): { text: string; takesPath: boolean } {
  const { words, args, wrapperIndexes, env } = command.invocation;
  const programIndex = words.length - args.length - 1;
  const start = wrapperIndexes.find((index) => !INCIDENTAL_WRAPPERS.has(words[index] ?? "")) ?? programIndex;
  // `command.args` lacks the words that name the task or subcommand.
  const goalEnd = args.findLastIndex((arg) => !command.args.includes(arg)) + 1;
  const rest = args.slice(goalEnd);
  const isWorkspaceOption = (arg = ""): boolean => runsTask(command) && WORKSPACE_OPTION.test(arg);
  const kept = rest.filter(
    (arg, index) =>
      isWorkspaceOption(arg.split("=")[0]) ||
      isWorkspaceOption(rest[index - 1]) ||
      (DEFINING_ARGUMENT.test(arg) && !rest.slice(0, index).includes("--") && !/^-\w$/.test(rest[index - 1] ?? "")),
  );
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const head = words.slice(start, programIndex + 1 + goalEnd).filter((word) => !variables.includes(word));
  return {
    text: [...variables, ...head, ...kept].join(" "),
    takesPath:
      !runsTask(command) &&
      rest.some((arg, index) => /^[^-].*[./]/.test(arg) && !kept.includes(arg) && rest[index - 1] !== "-o"),
  };
}

function findFolder(directory: string | undefined, place: Place, cwd = place.worktree): string {
  const shell = relativeTo(place, cwd);
  if (directory === undefined) return shell;
  // A hook reports the shell's folder after the call, and a transcript the one before it.
  const hasMoved = `/${shell}/`.endsWith(posix.join("/", directory, "/")) && !directory.startsWith("..");
  return hasMoved ? shell : relativeTo(place, directory, cwd);
}
