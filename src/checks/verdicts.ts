// Which of the user's rules an action breaks, and which it follows.

import type { Memory } from "../domain/memory.ts";
import type { Project } from "../project/project.ts";
import { isOverridden, type StoredMemory } from "../recall/recalled.ts";
import { addExcerpts } from "./added-text.ts";
import { type CompiledCheck, compileRule } from "./compile.ts";
import { listStepCues } from "./cues.ts";
import { callsFor, toExceptionCue } from "./exceptions.ts";
import type { Step } from "./steps.ts";

export interface Judged extends StoredMemory {
  /** The check that the action breaks. Without one, the action follows the rule. */
  broken?: CompiledCheck;
}

/** Whether the user has asked for a step that a check forbids. */
export type HasConsent = (rule: StoredMemory, check: CompiledCheck, step: Step) => boolean;

/** The rules filed under one of the cues: the project's, then the global ones. */
export function findRules(project: Project, cues: string[]): StoredMemory[] {
  if (cues.length === 0) return [];
  return project.stores.flatMap((store) => store.memories.find.rulesByCues(cues).map((memory) => ({ memory, store })));
}

export function judge(project: Project, given: Step[], hasConsent?: HasConsent): Judged[] {
  const rules = findRules(project, listStepCues(given)).map((rule) => ({
    rule,
    checks: compileRule(rule.memory.body),
  }));
  const steps = addExcerpts(
    given,
    rules.flatMap(({ checks }) => checks.flatMap(({ texts = [] }) => texts)),
  );
  // A copy of a global rule that is not enforced itself must not switch the global one off.
  const isJudged = ({ id }: Memory): boolean => rules.some(({ rule }) => rule.memory.id === id);
  return rules.flatMap(({ rule, checks }) => {
    const isGlobal = rule.store !== project;
    const verdicts = checks.flatMap((check) =>
      steps.flatMap((step): Judged[] => {
        const verdict = step.inProject || isGlobal || !check.local ? check.judge(step) : undefined;
        if (verdict !== "breaks") return verdict ? [rule] : [];
        const isAllowed = hasConsent?.(rule, check, step) || isExcepted(project, rule, check, step);
        return isAllowed ? [] : [{ ...rule, broken: check }];
      }),
    );
    if (verdicts.length === 0 || isOverridden(project, rule, isJudged)) return [];
    return verdicts.find(({ broken }) => broken) ?? rule;
  });
}

/** Whether a step is called for by a rule for a narrower place, a later one, or the project's over a global one. */
function isExcepted(project: Project, { memory, store }: StoredMemory, check: CompiledCheck, step: Step): boolean {
  const others = findRules(project, listStepCues([step]).map(toExceptionCue));
  return others.some((other) => {
    if (other.store !== store && other.store !== project) return false;
    const winsTie = other.store !== store || other.memory.lastAt > memory.lastAt;
    return callsFor(other.memory.body, check, step, project.path, winsTie);
  });
}
