import { mayRetract, mayStateRule } from "./cues.ts";
import type { Setting } from "./evidence/order.ts";
import { describesBehaviour } from "./neighbours/errands.ts";
import { type Surroundings, surroundingsOf } from "./neighbours/surroundings.ts";
import { readSentences, type Sentence } from "./reading.ts";
import { retractionIn } from "./retractions.ts";
import { mayStateRole, statesRole } from "./roles.ts";
import { judge } from "./rules.ts";
import { wordingOf, wordingOfRole } from "./wording.ts";

export interface Statement {
  kind: "rule" | "role";
  /** The person's own words. */
  text: string;
  /** False for what is only plausibly meant to last. */
  certain: boolean;
  /** Set on an uncertain rule that is to be believed if it contradicts an earlier one. */
  retracts?: true;
}

const REMARK_CHARACTERS = 400;
const REQUEST_CHARACTERS = 1500;
const HUGE_CHARACTERS = 100_000;

/** The standing rules and roles that a person states in a prompt, each once. docs/rules.md explains the judgement. */
export function findStatements(text: string): Statement[] {
  // Of a huge text only the ends are read, which costs less than looking for cues in all of it.
  if (text.length < HUGE_CHARACTERS && !mayStateRule(text) && !mayStateRole(text) && !mayRetract(text)) return [];
  const sentences = readSentences(text);
  const length = sentences.reduce((sum, sentence) => sum + sentence.text.length, 0);
  if (length > REQUEST_CHARACTERS) return statementsIn(sentences, "assignment");
  return statementsIn(sentences, length > REMARK_CHARACTERS ? "request" : "remark");
}

/** The roles alone, for which few prompts need reading. */
export function findRoles(text: string): Statement[] {
  return mayStateRole(text) ? findStatements(text).filter(({ kind }) => kind === "role") : [];
}

/** The rules and roles in what a person typed when refusing a tool call or a plan. */
export function findStatementsInFeedback(text: string): Statement[] {
  return statementsIn(readSentences(text), "refusal");
}

function statementsIn(sentences: Sentence[], setting: Setting): Statement[] {
  // Few prompts get as far as needing these.
  let surroundings: Surroundings | undefined;
  const around = (): Surroundings => {
    surroundings ??= surroundingsOf(sentences);
    return surroundings;
  };
  const statements = sentences.flatMap((sentence) => [...roleIn(sentence), ...ruleIn(sentence, setting, around)]);
  return [...new Map(statements.map((statement) => [statement.kind + statement.text, statement])).values()];
}

function ruleIn(sentence: Sentence, setting: Setting, around: () => Surroundings): Statement[] {
  const judged = judge(sentence, setting);
  const verdict = judged?.certain ? judged : (retractionIn(sentence) ?? judged);
  if (!verdict || around().setAside.has(sentence)) return [];
  const { stated } = verdict;
  const text = wordingOf(sentence, stated);
  if (!text) return [];
  if (verdict !== judged && !verdict.certain) return [{ kind: "rule", text, certain: false, retracts: true }];
  const isDetail = "core" in stated && around().details.has(sentence) && describesBehaviour(stated);
  return [{ kind: "rule", text, certain: verdict.certain && !isDetail }];
}

function roleIn(sentence: Sentence): Statement[] {
  const clause = sentence.clauses.find((each) => statesRole(each, sentence.words));
  const text = clause && wordingOfRole(sentence, clause);
  return text ? [{ kind: "role", text, certain: true }] : [];
}
