import { type Body, getFolder, type Kind, renderBody } from "../domain/memory.ts";
import { sameQuestion } from "../rules/meaning/questions.ts";
import { overturns, type Relation, relate } from "../rules/meaning/relate.ts";
import { namesFolder, withoutFolder } from "./folders.ts";

type Decision = Extract<Body, { answer: string }>;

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

export function compare(a: Body, b: Body): Relation {
  if (!COMPARED_WITH[a.kind]?.includes(b.kind)) return "unrelated";
  if (!shareFolder(a, b)) return "unrelated";
  if (a.kind !== "decision" && b.kind !== "decision") {
    const relation = compareTexts(renderForComparing(a, b), renderForComparing(b, a));
    // A note that repeats a rule gives way to it too. Otherwise it would outlive the rule's reversal or forgetting.
    return relation === "same" && a.kind !== b.kind ? "conflict" : relation;
  }
  if ("answer" in a && "answer" in b) return compareAnswers(a, b);
  if ("answer" in a && b.kind === "rule") return compareWithRule(a, b.text);
  return "answer" in b && a.kind === "rule" ? compareWithRule(b, a.text) : "unrelated";
}

/** A folder's rule is an exception to the project's, not a change of it. Words with no folder stored may still name one. */
function shareFolder(a: Body, b: Body): boolean {
  const [first, second] = [getFolder(a), getFolder(b)];
  if (first && second) return first === second;
  const folder = first ?? second;
  return !folder || namesFolder(renderBody(first ? b : a), folder);
}

function renderForComparing(body: Body, other: Body): string {
  const folder = getFolder(body) ?? getFolder(other);
  return folder ? withoutFolder(renderBody(body), folder) : renderBody(body);
}

function compareTexts(a: string, b: string): Relation {
  return overturns(a, b) || overturns(b, a) ? "conflict" : relate(a, b);
}

/** False for a rule that contradicts only a part of another: superseding that one would lose the rest. */
export function mayOverrule(newer: Body, older: Body): boolean {
  if (newer.kind !== "rule" || older.kind !== "rule") return true;
  return overturns(newer.text, older.text) || !overturns(older.text, newer.text);
}

function compareAnswers(a: Decision, b: Decision): Relation {
  if (!sameQuestion(a.question, b.question)) return "unrelated";
  return listChoices(a.answer) === listChoices(b.answer) ? "same" : "conflict";
}

function listChoices(answer: string): string {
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
