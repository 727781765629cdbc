import type { Kind } from "../domain/memory.ts";
import { sameQuestion } from "../rules/meaning/questions.ts";
import { overturns, type Relation, relate } from "../rules/meaning/relate.ts";
import { type Decision, decisionIn } from "./decisions.ts";

interface Statement {
  kind: Kind;
  text: string;
}

/** The kinds that a lesson may repeat or contradict in other words. The rest are told apart by identity alone. */
export const COMPARED_WITH: Partial<Record<Kind, Kind[]>> = {
  rule: ["rule", "decision", "note"],
  decision: ["decision", "rule"],
  role: ["role"],
  note: ["note", "rule"],
};

/** The form in which case, spacing and a closing full stop make no difference. */
export function normalised(text: string): string {
  return text
    .normalize()
    .toLowerCase()
    .replace(/\s+/g, " ")
    .trim()
    .replace(/[.!。]$/, "");
}

export function compare(a: Statement, b: Statement): Relation {
  if (!COMPARED_WITH[a.kind]?.includes(b.kind)) return "unrelated";
  if (a.kind !== "decision" && b.kind !== "decision") {
    const relation = compareTexts(a.text, b.text);
    // A note that repeats a rule gives way to it too. Otherwise it would outlive the rule's reversal or forgetting.
    return relation === "same" && a.kind !== b.kind ? "conflict" : relation;
  }
  const [first, second] = [a, b].map(({ kind, text }) => (kind === "decision" ? decisionIn(text) : undefined));
  if (first && second) return compareAnswers(first, second);
  if (first && b.kind === "rule") return compareWithRule(first, b.text);
  return second && a.kind === "rule" ? compareWithRule(second, a.text) : "unrelated";
}

function compareTexts(a: string, b: string): Relation {
  return overturns(a, b) || overturns(b, a) ? "conflict" : relate(a, b);
}

/** False for a rival that contradicts only a part of a rule: superseding the rule would lose the rest. */
export function mayOverrule(rival: Statement, statement: Statement): boolean {
  const areRules = rival.kind === "rule" && statement.kind === "rule";
  return !areRules || overturns(rival.text, statement.text) || !overturns(statement.text, rival.text);
}

function compareAnswers(a: Decision, b: Decision): Relation {
  if (!sameQuestion(a.question, b.question)) return "unrelated";
  return choicesIn(a.answer) === choicesIn(b.answer) ? "same" : "conflict";
}

function choicesIn(answer: string): string {
  return withoutLabel(answer).split(", ").sort().join();
}

function withoutLabel(answer: string): string {
  return normalised(answer).replace(/ ?\(recommended\)/g, "");
}

/** An answer and a rule contradict each other only when the rule speaks against the very thing that was chosen. */
function compareWithRule({ answer }: Decision, rule: string): Relation {
  const choice = withoutLabel(answer).replace(/^use /, "");
  const isNamed = normalised(rule)
    .split(/[^\p{L}\p{N}_+#-]+/u)
    .includes(choice);
  return isNamed && relate(`use ${choice}`, rule) === "conflict" ? "conflict" : "unrelated";
}
