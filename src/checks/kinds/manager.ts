// "always use pnpm", "install packages with uv, not pip": the other package managers may not change the dependencies.

import type { Check, CheckOfKind } from "../../domain/check.ts";
import { type Command, listWords, NODE_MANAGERS } from "../../lib/shell/command.ts";
import { findGist } from "../../rules/meaning/gist.ts";
import type { Clause } from "../../rules/reader/clauses.ts";
import { toCue } from "../cues.ts";
import { consentIf, type Matcher } from "../matcher.ts";
import { takesUp } from "../wording.ts";

const PYTHON_MANAGERS = ["pip", "uv", "poetry", "pipenv", "pdm"];
const CHANGES_DEPENDENCIES = ["install", "ci", "add", "remove", "uninstall", "update", "upgrade", "sync"];

export function parseManager(clause: Clause, rule: Clause[]): Check[] {
  const manager = findManager(clause);
  const family = [NODE_MANAGERS, PYTHON_MANAGERS].find((managers) => manager && managers.includes(manager));
  if (!manager || !family) return [];
  const chosen = rule.filter(({ stance }) => stance === "require").flatMap((other) => findManager(other) ?? []);
  const ban = (banned: string): Check => ({ kind: "manager", manager: banned, instead: chosen });
  if (clause.stance === "forbid") return clause.phrases.length > 0 ? [ban(manager)] : [];
  // "I prefer pnpm" leaves room for npm.
  if (clause.stance !== "require" || !clause.explicit) return [];
  return family.filter((banned) => !chosen.includes(banned)).map(ban);
}

/** The package manager that a clause is about, if it names one and no narrower place than the project. */
function findManager(clause: Clause): string | undefined {
  const words = [...clause.core, ...clause.phrases.flatMap((phrase) => phrase.words)];
  const named = words.filter(({ plain }) => NODE_MANAGERS.includes(plain) || PYTHON_MANAGERS.includes(plain));
  if (named.length === 0) return undefined;
  const { core, scope } = findGist(clause);
  return core.length === 1 && scope.length === 0 ? named.find(({ key }) => key === core[0])?.plain : undefined;
}

export function compileManager({ manager: banned, instead: chosen }: CheckOfKind<"manager">): Matcher {
  return {
    description: `changing dependencies with ${banned}`,
    cues: [banned, ...chosen].map(toCue),
    local: true,
    judge({ commands }) {
      if (commands.some(({ program }) => chosen.includes(program))) return "follows";
      const command = commands.at(-1);
      const isBanned = command?.program.replace(/^pip3$/, "pip") === banned;
      return command && isBanned && changesDependencies(command, chosen) ? "breaks" : undefined;
    },
    findConsent: (order) => consentIf(takesUp(order, banned)),
  };
}

function changesDependencies(command: Command, chosen: string[]): boolean {
  const [subcommand = command.program === "yarn" ? "install" : "", ...packages] = listWords(command);
  const isForTheMachine = command.flags.has("--global") || packages.some((name) => chosen.includes(name));
  return CHANGES_DEPENDENCIES.includes(subcommand) && !isForTheMachine;
}
