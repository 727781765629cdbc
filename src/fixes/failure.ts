// Which command of a failed line failed, and why.

import { type Cause, type ErrorKind, findErrorKind } from "../capture/error-kinds.ts";
import type { Call, ErrorSignature, Event, Observed } from "../domain/event.ts";
import { type Command, readCommands } from "../lib/shell/command.ts";
import { fingerprint } from "../lib/text.ts";
import { isDenial } from "./guards.ts";
import { findRole, isProbe, listWorkingCommands, onlyReads } from "./roles.ts";

/** A command that may be the one that failed. */
export interface Suspect extends Command {
  /** The word of the line that the error names. */
  blamed?: string;
}

export interface Failure {
  command: Suspect;
  call: Call;
  error: ErrorKind;
  signature: ErrorSignature;
  worktree?: string;
}

const MAX_SUSPECTS = 4;

/** Errors that only certain goals can raise. */
const RAISED_BY = new Map([
  ["push rejected", /^git push/],
  ["no upstream branch", /^git pu|^gh pr/],
  ["divergent branches", /^git pull/],
  ["uncommitted changes", /^git (?:pull|rebase|merge|checkout|switch)/],
  ["branch in another worktree", /^git (?:checkout|switch|worktree)|^gh pr/],
  ["ignored path", /^git add/],
  ["pathspec did not match", /^git (?:add|rm|checkout|restore)/],
  ["git hook failed", /^git commit/],
  ["heredoc failed", /^git commit|^gh /],
  ["invalid expression", /^(?:jq|sed|awk|rg|python|node|gh .*)$/],
  ["ERESOLVE", /^install|^add/],
]);
/** In code given on the command line, these mostly mean that the shell mangled it. */
const MISQUOTED_CODE = ["SyntaxError", "IndentationError"];

/** The ways to read a failed call that could have a fix, the likeliest first. */
export function listFailures({ call, observation: { signature, worktree } }: Event<Observed<"error">>): Failure[] {
  const kind = findErrorKind(signature.name);
  if (call?.command === undefined || call.outcome !== "failed" || isDenial(kind)) return [];
  return listSuspects(call.command, signature).flatMap((command) => {
    const error = { ...kind, cause: refineCause(command, kind) };
    return isAnswer(command, error) ? [] : [{ command, call, error, signature, worktree }];
  });
}

/** Which commands of `a && b && c` may be the one that failed, the likeliest first. */
export function listSuspects(line: string, { name, blamed: blamedHash }: ErrorSignature): Suspect[] {
  const words = blamedHash ? readCommands(line).flatMap(({ invocation }) => invocation.words) : [];
  const blamed = words.find((word) => fingerprint(word) === blamedHash);
  // A compiler or a test names the files that it was given, which does not tell the commands apart.
  const isNamed = ({ invocation }: Command): boolean =>
    blamed !== undefined && findErrorKind(name).cause !== "code" && invocation.words.includes(blamed);
  const clues: ((command: Command) => boolean)[] = [
    ({ goal }) => goal !== "source" && goal !== "export",
    ({ goal }) => RAISED_BY.get(name)?.test(goal) === true,
    isNamed,
    ({ inline }) => inline && MISQUOTED_CODE.includes(name),
    (command) => !isProbe(command) && findRole(command) !== "clean",
    ({ upstream }) => upstream === undefined,
  ];
  let commands = listWorkingCommands(line);
  for (const clue of clues) {
    if (commands.some(clue)) commands = commands.filter(clue);
  }
  // A named word stops the line where it first occurs. Otherwise only the last command's passing shows that all did.
  const commits = commands.filter(({ goal }) => goal === "git commit");
  const ordered = commands.some(isNamed) ? commands.slice(0, 1) : new Set([...commits, ...commands.toReversed()]);
  return [...ordered].slice(0, MAX_SUSPECTS).map((command) => ({ ...command, blamed }));
}

/** Whether the error leaves open what, if anything, is wrong with the command itself. */
export function isUndiagnosed({ cause }: ErrorKind): boolean {
  return cause === "code" || cause === "unknown" || cause === "guard";
}

/** Whether the command never got to its work: it was missing, misread by the shell or rejected as written. */
export function neverStarted({ cause }: ErrorKind): boolean {
  return cause === "program" || cause === "syntax" || cause === "usage";
}

function refineCause({ inline, blamed, program, ownArgs }: Suspect, { name, cause }: ErrorKind): Cause {
  if (inline && MISQUOTED_CODE.includes(name)) return "syntax";
  // The shell ran what was meant as `code` in a message.
  if (name === "command not found" && ownArgs.some((arg) => arg.includes("`"))) return "syntax";
  // In `python -m pytest`, the missing module is the program.
  return name === "ModuleNotFoundError" && blamed === program ? "program" : cause;
}

/** A probe that was understood and answered "no" needs no fix. */
function isAnswer(command: Command, error: ErrorKind): boolean {
  if (neverStarted(error)) return false;
  if (error.cause === "unknown" && command.invocation.pipedTo === "grep") return true;
  return error.cause === "path" ? findRole(command) === "search" : isProbe(command) && !onlyReads(command);
}
