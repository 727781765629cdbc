// How commands are joined in a line: "one command at a time", "don't pipe into less". Only a model proposes these.

import type { CheckOfKind } from "../../domain/check.ts";
import { memoize } from "../../lib/memoize.ts";
import { type Command, readCommands } from "../../lib/shell/command.ts";
import { CHAIN_CUE } from "../cues.ts";
import type { Matcher } from "../matcher.ts";
import { compileCommand } from "./command.ts";

const SHAPES = {
  chained: { words: "in a line with other commands", fits: ({ line }: Command): boolean => countCommands(line) > 1 },
  alone: { words: "as the only command of a line", fits: ({ line }: Command): boolean => countCommands(line) === 1 },
  piped: {
    words: "at the end of a pipe",
    fits: ({ invocation }: Command) => invocation.pipedFrom !== undefined && invocation.pipedTo === undefined,
  },
};

/** A pipeline counts once. A substitution, an assignment and the shell of `bash -c` only serve another command. */
const countCommands = memoize(
  (line) =>
    readCommands(line).filter(({ program, inline, invocation }) => {
      const serves = invocation.substituted || !program || (inline && program.endsWith("sh"));
      return !serves && !invocation.pipedFrom;
    }).length,
  1,
);

export function compileLine({ shape, commands }: CheckOfKind<"line">): Matcher {
  const gate = commands && compileCommand({ kind: "command", commands });
  return {
    description: `${gate?.description ?? "running any command"} ${SHAPES[shape].words}`,
    cues: gate?.cues ?? (shape === "chained" ? [CHAIN_CUE] : []),
    judge(step) {
      const command = step.commands.at(-1);
      if (!command || (gate && gate.judge(step) !== "breaks")) return undefined;
      return SHAPES[shape].fits(command) ? "breaks" : undefined;
    },
    // Asking for a command says nothing of how its line is written.
    findConsent: () => [],
  };
}
