import { isKnownProgram } from "../lib/shell/programs.ts";
import { type Clause, oncePerRule } from "../rules/reader/clauses.ts";
import { keySet } from "../rules/reader/words.ts";
import type { Check } from "./check.ts";
import { commonActions } from "./kinds/common-action.ts";
import { forbiddenCommands } from "./kinds/forbidden-command.ts";
import { protectedBranches } from "./kinds/protected-branch.ts";
import { protectedPaths } from "./kinds/protected-path.ts";
import { replacedTools } from "./kinds/replaced-tool.ts";

/** Each kind reads one clause, with the whole rule beside it, and must account for every word of the clause. */
const KINDS: ((clause: Clause, rule: Clause[]) => Check[])[] = [
  forbiddenCommands,
  commonActions,
  replacedTools,
  protectedPaths,
  protectedBranches,
];

/** "min" is the key of "at least". */
const HEDGES = keySet("only min exception possible usually generally mostly normally sometimes ideally maybe probably");

/** The checks that a rule certainly means. Most rules have none. */
export const compileChecks = oncePerRule((clauses): Check[] => {
  const checks = clauses.some(makesException) ? [] : clauses.flatMap((clause) => checksOfClause(clause, clauses));
  return checks.filter(({ cues }) => cues.every(Boolean));
});

export function checksOfClause(clause: Clause, rule: Clause[]): Check[] {
  return KINDS.flatMap((kind) => kind(clause, rule));
}

/** The index keys of a rule's checks; none when it has no check. */
export function listRuleCues(rule: string): string[] {
  return [...new Set(compileChecks(rule).flatMap((check) => check.cues))];
}

/** "Never push to main, but hotfixes are fine"; "never commit and never push without asking". */
function makesException({ stance, core, phrases }: Clause): boolean {
  if (stance === "permit") return true;
  if (stance === "forbid" && phrases.some(({ link }) => link === "unless" || link === "without")) return true;
  // "Never npm, only pnpm"
  if (core.length === 2 && core.some(({ text }) => isKnownProgram(text))) return false;
  return core.some((word) => word.quotation === undefined && HEDGES.has(word.key));
}
