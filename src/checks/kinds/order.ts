// "always run `pnpm typecheck` before committing", "never push without running the tests"

import type { Check, CheckOfKind } from "../../domain/check.ts";
import { readCommands } from "../../lib/shell/command.ts";
import { type Clause, splitList } from "../../rules/reader/clauses.ts";
import { isTerm, type Token } from "../../rules/reader/tokens.ts";
import { keySet } from "../../rules/reader/words.ts";
import { parseCommonActions } from "../common-actions.ts";
import { toCue } from "../cues.ts";
import { findTask, nameRun } from "../history.ts";
import { consentIf, type Matcher } from "../matcher.ts";
import { forbidWhatFollows, spellCommand } from "../spelling.ts";
import { compileCommand, parseCommand } from "./command.ts";

/** "make sure the full test suite passes first" */
const FRAMING = keySet("first full whole entire pass locally successfully");

export function parseOrder(clause: Clause): Check[] {
  const { stance, core, phrases } = clause;
  const [first, ...others] = phrases;
  if (stance === "require" && first?.link === "before") return combine(core, clause.verb, forbidWhatFollows(phrases));
  if (stance !== "forbid" || !first || !["without", "before"].includes(first.link) || others.length > 0) return [];
  const words = first.words.filter(({ key }) => key !== "first");
  return words[0]?.role === "run" ? combine(words.slice(1), "run", { ...clause, phrases: [] }) : [];
}

/** A check for each of the things to be run. */
function combine(words: Token[], verb: Clause["verb"], action: Clause): Check[] {
  const gates = [...parseCommand(action, []), ...parseCommonActions(action)];
  const before = gates.flatMap((check) => (check.kind === "command" ? check.commands : []));
  const runs = splitList(words).map((member) => {
    const named = member.filter((word) => word.quotation !== undefined || (isTerm(word) && !FRAMING.has(word.key)));
    const isQuoted = named[0]?.quotation !== undefined;
    const task = isQuoted ? undefined : findTask(named.map(({ text }) => text).join(" "));
    // Without backticks, "run a review" would pass for a program.
    return task ?? spellCommand(named, isQuoted ? "run" : undefined, verb === "run");
  });
  const known = runs.filter((run) => run !== undefined);
  if (before.length === 0) return [];
  if (!words.some(({ role }) => role === "or")) return known.map((run) => ({ kind: "order", run: [run], before }));
  return known.length === runs.length ? [{ kind: "order", run: known, before }] : [];
}

export function compileOrder({ run, before }: CheckOfKind<"order">): Matcher {
  const gate = compileCommand({ kind: "command", commands: before });
  const tasks = run.map((text) => findTask(text));
  const goals = run.map((text, index) => tasks[index] ?? readCommands(text).at(-1)?.goal ?? "");
  const runs = goals.map((goal, index) => nameRun(goal, tasks[index] !== undefined));
  const names = goals.map((goal) => toCue(goal.split(" ").at(-1) ?? ""));
  const wanted = run.map((text, index) => (tasks[index] ? `the ${text} command` : `\`${text}\``)).join(" or ");
  return {
    description: `${gate.description} unless ${wanted} has passed since the last edit`,
    advice: `Run ${wanted} first: it has not passed since the last edit.`,
    cues: gate.cues.length > 0 ? [...gate.cues, ...names, "skip"] : [],
    local: true,
    judge(step) {
      if (gate.judge(step) !== "breaks") return undefined;
      return runs.some(step.hasHappened) ? "follows" : "breaks";
    },
    // Asking for the commit does not waive what must come before it.
    findConsent: ({ words }) =>
      consentIf(words[0]?.key === "skip" && words.some(({ key }) => names.includes(key) || key === "check")),
  };
}
