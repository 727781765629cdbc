import { findActions, hasSucceeded } from "../../domain/activity.ts";
import type { Observed } from "../../domain/event.ts";
import { isRooted, pathWithin } from "../../lib/paths.ts";
import { type Command, isInert, listOperands } from "../../lib/shell/command.ts";
import { listLocalCommands } from "../../lib/shell/runners.ts";
import { clip, oneLine } from "../../lib/text.ts";
import type { Extractor } from "../extractor.ts";

type GitWork = Pick<Observed<"git">, "operation" | "branch" | "subject">;

const MAX_SUBJECT_LENGTH = 120;
const INERT_OPTIONS = ["--abort", "--quit", "-h", "--show-current-patch"];
const CREATING_OPTIONS = ["-b", "-B", "-c", "-C", "--create", "--orphan"];
const VALUED_OPTIONS = ["-m", "--message", "-F", "-s", "--strategy", "-X", "--strategy-option", "-x", "--exec"];
const BRANCH_NAME = /^\w[\w./+@#-]{0,199}$/;
/** What `git checkout` may be given in place of a branch: a file, a folder or a commit. */
const NOT_A_BRANCH = /\.[a-z]\w{0,5}$|\/$|^[\da-f]{7,40}$|^HEAD|^(?:Make|Docker|Gem)file$/;

export const extract: Extractor = (activity, { worktree, project }) => {
  const [action] = findActions(activity, "command");
  if (!action || !hasSucceeded(activity)) return [];
  const landedOn = action.branch;
  return listLocalCommands(action.command).flatMap((command): Observed<"git">[] => {
    const work = readGitWork(command);
    if (!work || isElsewhere(command, activity.cwd ?? worktree, [worktree, project])) return [];
    // Behind a pipe a commit may have met a hook, or a merge a conflict, unless the client saw it land.
    if (!command.invocation.provenBySuccess && !(work.operation === "commit" && landedOn)) return [];
    const branch = work.operation === "commit" ? landedOn : work.branch;
    return [{ type: "git", ...work, branch, worktree }];
  });
};

/** Work in a scratch repository, as in `cd /tmp/try && git commit`, is not this project's. */
function isElsewhere({ folder: target = "." }: Command, cwd: string, roots: string[]): boolean {
  const folder = isRooted(target) ? target : cwd;
  return isRooted(folder) && roots.every((root) => pathWithin(root, folder) === undefined);
}

function readGitWork(command: Command): GitWork | undefined {
  const [subcommand, ...args] = command.ownArgs;
  if (command.program !== "git" || isInert(command) || args.some((arg) => INERT_OPTIONS.includes(arg)))
    return undefined;
  switch (subcommand) {
    case "commit":
      return { operation: "commit", subject: findSubject(args, command.invocation.stdin) };
    case "merge":
    case "rebase":
      return { operation: subcommand, branch: listOperands(args, VALUED_OPTIONS).find((arg) => BRANCH_NAME.test(arg)) };
    case "switch":
    case "checkout": {
      const branch = findSwitchTarget(subcommand, args);
      return branch && BRANCH_NAME.test(branch) ? { operation: "switch", branch } : undefined;
    }
    default:
      return undefined;
  }
}

function findSwitchTarget(subcommand: string, args: string[]): string | undefined {
  const creating = args.findIndex((arg) => CREATING_OPTIONS.includes(arg));
  if (creating >= 0) return args[creating + 1];
  if (args.some((arg) => ["--", "--ours", "--theirs", "-p", "--detach"].includes(arg))) return undefined;
  const [target = "", ...paths] = listOperands(args);
  return subcommand === "checkout" && (paths.length > 0 || NOT_A_BRANCH.test(target)) ? undefined : target;
}

function findSubject(args: string[], stdin: string | undefined): string | undefined {
  // PowerShell's here-string opens with a line of its own.
  const firstLine = findCommitMessage(args, stdin)
    ?.replace(/^@\r?\n/, "")
    .trimStart()
    .split("\n", 1)[0];
  // An expansion's value is unknown here.
  if (!firstLine || /^[$`]\S*$|^\$\(/.test(firstLine)) return undefined;
  return clip(oneLine(firstLine), MAX_SUBJECT_LENGTH);
}

function findCommitMessage(args: string[], stdin: string | undefined): string | undefined {
  for (const [index, arg] of args.entries()) {
    const option = /^(?:-[aqsnv]*m|--message=?)/.exec(arg)?.[0];
    if (option) return arg.slice(option.length) || args[index + 1];
    if (/^(?:-[aqsnv]*F|--file)=?-?$/.test(arg)) return stdin;
  }
  return undefined;
}
