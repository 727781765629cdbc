// A correction is a command, the person's objection to it, and the same job done with another program.
import type { Command } from "../lib/shell/command.ts";
import { isKnownProgram } from "../lib/shell/programs.ts";
import { listLocalCommands, listStarted } from "../lib/shell/runners.ts";
import { findAlternatives } from "./reader/alternatives.ts";
import { joinPlain } from "./reader/segments.ts";
import { tokenise } from "./reader/tokens.ts";
import { toKey } from "./reader/words.ts";
import { findStatements } from "./statements/index.ts";
import { EXPERIMENT, THIS_TASK, UNSURE } from "./statements/vocabulary.ts";

const MAX_CHARACTERS = 160;
const OBJECTS = /\b(?:no+|nope|nah|not|don['’]?t|never|wait|stop|wrong|use|using|instead|said)\b|^\S+(?: please)?$/i;

const listWords = (text: string): string[] => text.toLowerCase().match(/[a-z][\w-]*/g) ?? [];
const listGroups = (program: string): unknown[] => findAlternatives(toKey(program));

/** Words that may object to a program, and not only for now. With `isRule`, they state a rule by themselves. */
export function readObjection(text: string): { text: string; isRule: boolean } | undefined {
  if (text.length > MAX_CHARACTERS || !OBJECTS.test(text)) return undefined;
  const namesProgram = listWords(text).some(isKnownProgram);
  if (!namesProgram && !listWords(text).some((word) => listGroups(word).length > 0)) return undefined;
  const words = joinPlain(tokenise(text).tokens);
  if ([THIS_TASK, EXPERIMENT, UNSURE].some((limit) => limit.test(words))) return undefined;
  const isRule = findStatements(text).some(({ kind, certain }) => kind === "rule" && certain);
  // A rule needs an objection only to take back what was learned from an install.
  return isRule && !namesProgram ? undefined : { text, isRule };
}

/** The program that a later command line uses in place of one in an earlier line, if the objection names either. */
export function findReplacement(
  earlier: string,
  objection: string,
  later: string,
): { from: string; to: string } | undefined {
  const [before, after] = [listCommands(earlier), listCommands(later)];
  const isAbsent = ({ program }: Command, others: Command[]): boolean =>
    others.every((other) => other.program !== program);
  const named = new Set(listWords(objection));
  for (const from of before.filter((command) => isAbsent(command, after))) {
    const to = after.find((command) => {
      if (!isAbsent(command, before)) return false;
      const areAlternatives = listGroups(from.program).some((group) => listGroups(command.program).includes(group));
      if (areAlternatives) return named.has(command.program) || named.has(from.program);
      // `python x.py` and `uv run x.py` do one job. `cat x.py` and `rm x.py` do not.
      const isSameJob = from.ownArgs.length > 0 && from.ownArgs.every((word) => command.ownArgs.includes(word));
      return isSameJob && named.has(command.program) && listGroups(command.program).length > 0;
    });
    if (to) return { from: from.program, to: to.program };
  }
  return undefined;
}

function listCommands(line: string): Command[] {
  return listLocalCommands(line).flatMap((outer) => [outer, ...listStarted(outer).map(({ command }) => command)]);
}
