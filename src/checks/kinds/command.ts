// "never run `prisma db push`", "use rg instead of grep", "don't use --no-verify"

import type { Check, CheckOfKind } from "../../domain/check.ts";
import { type Command, listOperands, listWords, NODE_MANAGERS } from "../../lib/shell/command.ts";
import { isAmbiguousProgram, isFlag, isKnownProgram } from "../../lib/shell/programs.ts";
import { wordSet } from "../../lib/text.ts";
import type { Clause } from "../../rules/reader/clauses.ts";
import { isOrdered, listWordingCues, listWordings } from "../common-actions.ts";
import { toCue } from "../cues.ts";
import { ANY_ACTION, consentIf, type Matcher, type Verdict } from "../matcher.ts";
import { matchesCommand, readNamedCommand } from "../named-command.ts";
import { listPathNames, tidyPath } from "../path-pattern.ts";
import { findCommandWords, spellCommand } from "../spelling.ts";
import type { Step } from "../steps.ts";
import { findSpelledCommand, passesFlag, type RequestedAction, spells, takesUp } from "../wording.ts";
import { findPushConsent, listPushNeeds, TOPIC_BRANCH } from "./branch.ts";

/** Wrappers that leave a program as bare as it was, unlike `uv run`. */
const TRANSPARENT = ["sudo", "env", "time", "timeout", "nohup", "command", "exec", "rtk", "flock"];
/** Their arguments are text to print or look for; and someone who bans `--force` is not thinking of `rm -f`. */
const EXEMPT_FROM_FLAG_BANS = ["echo", "printf", "grep", "rg", "ag", "man", "rm"];
/** With these a package manager only looks something up, which no rule about the project's manager is against. */
const LOOKS_UP = wordSet(
  "view info show search whoami ping docs repo bugs root prefix ls list outdated index freeze config",
);
/** Consent to any operands of a command. */
const ANY_OPERAND = "any operand";

export function parseCommand(clause: Clause, rule: Clause[]): Check[] {
  if (clause.stance !== "forbid") return [];
  const offered = rule.filter(({ stance }) => stance === "require").flatMap(listOffered);
  const amongPrograms =
    clause.swap && readAll(offered).some(({ program }) => isKnownProgram(program) || isAmbiguousProgram(program));
  const bare =
    clause.phrases.some(({ link }) => link === "directly") || /^(bare|raw|plain)$/.test(clause.core[0]?.text ?? "");
  return findCommandWords(clause).flatMap((words): Check[] => {
    const [first] = words;
    if (words.length === 1 && first?.text.startsWith("--")) return [{ kind: "command", commands: [first.text] }];
    const command = spellCommand(words, clause.verb, amongPrograms);
    // "python3, never python" is about which one the shell finds, and `uv run python` finds its own.
    const isOldName = offered.includes(`${command}3`);
    return command ? [{ kind: "command", commands: [command], instead: offered, bare: bare || isOldName }] : [];
  });
}

function listOffered(clause: Clause): string[] {
  const means = clause.phrases.filter(({ link }) => link === "with").map(({ words }) => words);
  return [clause.core, ...means].flatMap((words) => spellCommand(words, clause.verb, true) ?? []);
}

const readAll = (texts: string[]): Command[] => texts.flatMap((text) => readNamedCommand(text) ?? []);
const isWholeTool = ({ operands, flags }: Command): boolean => operands.length + flags.size === 0;

export function compileCommand(check: CheckOfKind<"command">): Matcher {
  const { commands, instead = [], without } = check;
  const flags = commands.filter(isFlag);
  const forbidden = readAll(commands.filter((text) => !isFlag(text)));
  const offers = readAll(instead);
  const ways = listWordings((text) => readAll([text]).some((one) => forbidden.some((named) => isSame(one, named))));
  // A pull request needs its branch pushed, though never by force.
  const isPlainPush = forbidden.some((named) => isPush(named) && named.flags.size === 0);
  const needing = listWordings((text) => isPlainPush && text === "gh pr create");
  const names = [...forbidden, ...offers].map(findRarestWord).map(toCue);
  const list = (texts: string[]): string => texts.map((text) => `\`${text}\``).join(" or ");
  return {
    description: `running ${list(commands)}${without ? ` without ${list(without)}` : ""}`,
    cues: forbidden.length + flags.length > 0 ? [...names, ...flags, ...listWordingCues([...ways, ...needing])] : [],
    local: forbidden.every(isWholeTool) && offers.length > 0,
    judge(step) {
      const last = step.commands.at(-1);
      if (flags.some((flag) => last?.flags.has(flag) && !EXEMPT_FROM_FLAG_BANS.includes(last.program))) return "breaks";
      const verdicts = forbidden.map((named) => judgeCommand(step, named, offers, check));
      return verdicts.includes("breaks") ? "breaks" : verdicts.find(Boolean);
    },
    findConsent(order) {
      // Asking for a commit does not waive a flag that every commit needs.
      if (without)
        return consentIf(order.words[0]?.key === "skip" && order.words.some(({ text }) => without.includes(text)));
      if (flags.some((flag) => passesFlag(order, flag))) return [ANY_ACTION];
      const spelled = forbidden.find((named) =>
        isWholeTool(named) ? takesUp(order, named.program) : spells(order, named),
      );
      if (!spelled && !ways.some((way) => isOrdered(way, order)))
        return !order.isLiteral && needing.some((way) => isOrdered(way, order)) ? [TOPIC_BRANCH] : [];
      if (forbidden.every(isPush)) return findPushConsent(order);
      return spelled ? findOperandConsent(order, spelled) : [ANY_ACTION];
    },
    listNeeds(step) {
      if (forbidden.every(isPush)) return listPushNeeds(step);
      const all = [...step.commands, ...step.started.map(({ command }) => command)];
      const actual = all.find((one) => forbidden.some((named) => matchesCommand(one, named)));
      if (!actual) return [[]];
      const operands = listOperands(actual.args).map((word) => [...listPathNames(word, step.folder), ANY_OPERAND]);
      return [[nameGoal(actual)], ...operands];
    },
  };
}

const isSame = (one: Command, other: Command): boolean => matchesCommand(one, other) && matchesCommand(other, one);
const isPush = ({ goal }: Command): boolean => goal === "git push";
const nameGoal = ({ goal }: Command): string => `goal ${toCue(goal)}`;

/** "Run npm install" covers that subcommand, "rm -rf build" that folder, and "use npm" or "use sudo" all of it. */
function findOperandConsent(order: RequestedAction, named: Command): string[] {
  const said = findSpelledCommand(order, named.program);
  if (!said || said.operands.length === 0) return [ANY_ACTION];
  const words = [...order.words.map(({ text }) => text), ...(order.listed ?? [])];
  // The operands that the rule itself names tell nothing about this request.
  const isExact = listOperands(said.args).length > listOperands(named.args).length;
  return [nameGoal(said), ...(isExact ? words.map(tidyPath) : [ANY_OPERAND])];
}

function judgeCommand(
  { commands, started }: Step,
  named: Command,
  offers: Command[],
  check: CheckOfKind<"command">,
): Verdict | undefined {
  // In "use `git push`, never `git push -f`" the offer excuses nothing.
  const replacements = offers.filter((offer) => !matchesCommand(named, offer));
  // A container has tools of its own, and `pnpm make` may be any script.
  const inner = started.filter(
    ({ by }) => !isWholeTool(named) || (by !== "container" && isKnownProgram(named.program)),
  );
  // From the outside in: `uv run pytest` follows "use uv, not pytest", but `sudo pnpm` is still sudo.
  for (const actual of [...commands, ...inner.map(({ command }) => command)]) {
    if (replacements.some((offer) => matchesCommand(actual, offer))) return "follows";
    if (matchesCommand(withImpliedFlags(actual), named)) {
      if (check.without?.some((flag) => actual.flags.has(flag) || actual.ownArgs.includes(flag))) return "follows";
      return (isWholeTool(named) && onlyLooksUp(actual)) || installsAny(actual, replacements) ? undefined : "breaks";
    }
    if (offers.some((offer) => matchesCommand(actual, offer))) return "follows";
    if (check.bare && !TRANSPARENT.includes(actual.program)) break;
  }
  return undefined;
}

/** Switching a hook manager off is the same as `--no-verify`. */
function withImpliedFlags(command: Command): Command {
  const { env, settings, flags } = command;
  const disablesHooks = env.HUSKY === "0" || env.LEFTHOOK === "0" || settings.includes("core.hooksPath=/dev/null");
  return disablesHooks ? { ...command, flags: new Set([...flags, "--no-verify"]) } : command;
}

function findRarestWord(command: Command): string {
  return (isKnownProgram(command.program) && listWords(command).at(-1)) || command.program;
}

function onlyLooksUp(command: Command): boolean {
  return [...NODE_MANAGERS, "pip"].includes(command.tool) && LOOKS_UP.has(listWords(command)[0] ?? "");
}

/** `npm install -g pnpm` is how one comes to follow "use pnpm, never npm". */
function installsAny(actual: Command, replacements: Command[]): boolean {
  const [subcommand, ...packages] = listWords(actual);
  const isReplacement = (name: string): boolean => replacements.some(({ program }) => program === name.split("@")[0]);
  return subcommand === "install" && packages.length > 0 && packages.every(isReplacement);
}
