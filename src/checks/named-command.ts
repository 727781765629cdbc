// Compares a command that a rule names with one that is about to run.

import { type Command, readCommands } from "../lib/shell/command.ts";

/** The command that some words of a rule spell, if they are a single plain one. */
export function readNamedCommand(text: string): Command | undefined {
  const [command, ...others] = readCommands(text.replace(/ (<[\w-]+>|\.{3})/g, ""));
  if (!command?.program || others.length > 0 || command.invocation.writes.length > 0) return undefined;
  return Object.keys(command.env).length === 0 ? (command.wrappers[0] ?? command) : undefined;
}

/** Whether `actual` is the `named` command, perhaps with more flags and operands. */
export function matchesCommand(actual: Command, named: Command): boolean {
  if (!isSameProgram(actual, named) || [...named.flags].some((flag) => !actual.flags.has(flag))) return false;
  if (finishesWork(actual) && !finishesWork(named)) return false;
  if (!listLiteralArgs(named).every((word) => actual.ownArgs.includes(word))) return false;
  let next = 0;
  for (const { word } of named.operands) {
    // A subcommand comes first, so `git stash push` is not `git push`; a path or target may come anywhere.
    const isFree = /[./~*]/.test(word) || named.program === "make";
    const found = actual.operands.findIndex((operand, index) => {
      return index >= next && (operand.word === word || !(isFree || operand.afterFlag));
    });
    if (actual.operands[found]?.word !== word) return false;
    next = found + 1;
  }
  return true;
}

/** What a command's flags and operands leave out: the `--` of `git checkout --`, and the message of `git commit -m wip`. */
function listLiteralArgs({ program, ownArgs }: Command): string[] {
  return ownArgs.filter(
    (word, index) => word === "--" || (program === "git" && /^(?:-a?m|--message)$/.test(ownArgs[index - 1] ?? "")),
  );
}

/** A rule about `pip` or `python manage.py` covers version 3, but "never python" may well mean "use python3". */
function isSameProgram(actual: Command, named: Command): boolean {
  const coversThree = named.program === "pip" || (named.program === "python" && named.operands.length > 0);
  return actual.program === named.program || (coversThree && actual.program === `${named.program}3`);
}

/** Whether it completes or undoes a stash, merge or rebase. Denying that would leave the repository half way. */
function finishesWork({ program, operands, flags }: Command): boolean {
  if (program !== "git") return false;
  if (operands[0]?.word === "stash") return ["pop", "apply"].includes(operands[1]?.word ?? "");
  return ["--abort", "--continue", "--quit", "--skip"].some((flag) => flags.has(flag));
}
