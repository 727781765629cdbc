// "never run `prisma db push`", "use rg instead of grep", "don't use --no-verify"

import { type Command, listWords } from "../../lib/shell/command.ts";
import { isAmbiguousProgram, isKnownProgram } from "../../lib/shell/programs.ts";
import type { Clause } from "../../rules/reader/clauses.ts";
import type { Check } from "../check.ts";
import { matchesCommand } from "../command.ts";
import { cueOf } from "../cues.ts";
import { findCommandWords, readCommand } from "../spelling.ts";
import type { Step } from "../steps.ts";
import { passesFlag, spells, takesUp } from "../wording.ts";

/** Wrappers that leave a program as bare as it was, unlike `uv run`. */
const TRANSPARENT = ["sudo", "env", "time", "timeout", "nohup", "command", "exec", "rtk", "flock"];
/** Their arguments are text to print or look for; and someone who bans `--force` is not thinking of `rm -f`. */
const EXEMPT_FROM_FLAG_BANS = ["echo", "printf", "grep", "rg", "ag", "man", "rm"];

export function forbiddenCommands(clause: Clause, rule: Clause[]): Check[] {
  if (clause.stance !== "forbid") return [];
  const offered = rule.filter(({ stance }) => stance === "require").flatMap(commandsOffered);
  const amongPrograms =
    clause.swap && offered.some(({ program }) => isKnownProgram(program) || isAmbiguousProgram(program));
  const bareOnly =
    clause.phrases.some(({ link }) => link === "directly") || /^(bare|raw|plain)$/.test(clause.core[0]?.text ?? "");
  return findCommandWords(clause).flatMap((words) => {
    const [first] = words;
    if (words.length === 1 && first?.text.startsWith("--")) return [flagCheck(first.text)];
    const named = readCommand(words, clause.verb, amongPrograms);
    if (!named) return [];
    // In "use `git push`, never `git push -f`" the offer excuses nothing.
    const replacements = offered.filter((offer) => !matchesCommand(named, offer));
    return [commandCheck(named, replacements, bareOnly)];
  });
}

function commandsOffered(clause: Clause): Command[] {
  const means = clause.phrases.filter(({ link }) => link === "with").map(({ words }) => words);
  return [clause.core, ...means].flatMap((words) => readCommand(words, clause.verb, true) ?? []);
}

function commandCheck(named: Command, replacements: Command[], bareOnly: boolean): Check {
  const isWholeTool = named.operands.length + named.flags.size === 0;
  return {
    cues: [named, ...replacements].map(rarestWord).map(cueOf),
    local: isWholeTool && replacements.length > 0,
    judge({ commands, started }) {
      // A container has tools of its own, and `pnpm make` may be any script.
      const inner = started.filter(({ by }) => !isWholeTool || (by !== "container" && isKnownProgram(named.program)));
      // From the outside in: `uv run pytest` follows "use uv, not pytest", but `sudo pnpm` is still sudo.
      for (const actual of [...commands, ...inner.map(({ command }) => command)]) {
        if (replacements.some((offer) => matchesCommand(actual, offer))) return "follows";
        if (matchesCommand(actual, named)) return installsAny(actual, replacements) ? undefined : "breaks";
        if (bareOnly && !TRANSPARENT.includes(actual.program)) break;
      }
      return undefined;
    },
    isAskedBy: (order) => (isWholeTool ? takesUp(order, named.program) : spells(order, named)),
  };
}

function rarestWord(command: Command): string {
  return (isKnownProgram(command.program) && listWords(command).at(-1)) || command.program;
}

/** `npm install -g pnpm` is how one comes to follow "use pnpm, never npm". */
function installsAny(actual: Command, replacements: Command[]): boolean {
  const [subcommand, ...packages] = listWords(actual);
  const isReplacement = (name: string): boolean => replacements.some(({ program }) => program === name.split("@")[0]);
  return subcommand === "install" && packages.length > 0 && packages.every(isReplacement);
}

function flagCheck(flag: string): Check {
  const hasFlag = ({ commands }: Step): boolean =>
    commands.slice(-1).some(({ program, flags }) => flags.has(flag) && !EXEMPT_FROM_FLAG_BANS.includes(program));
  return {
    cues: [flag],
    judge: (step) => (hasFlag(step) ? "breaks" : undefined),
    isAskedBy: (order) => passesFlag(order, flag),
  };
}
