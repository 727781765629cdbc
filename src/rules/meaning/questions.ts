// Compares the questions that the agent puts to the user.

import { isLink, type Token, tokenise } from "../reader/tokens.ts";
import { keySet } from "../reader/words.ts";

const MAX_CHARACTERS = 1000;

/** Words that make a sentence a question without saying what about. */
const FRAME = keySet("which what would want like me us be is are does can go pick choose kind type best preferred");
const KEPT_ROLES = new Set(["term", "never", "or"]);
/** A list of options after the question proper: "Which database: Postgres or SQLite?" */
const OPTIONS = /[:(—][^:(—]*\bor\b[^:(—]*$/;

/** Whether a newer answer to one question replaces the answer to the other. */
export function sameQuestion(a: string, b: string): boolean {
  if (a.trim().toLowerCase() === b.trim().toLowerCase()) return true;
  const subject = findQuestionSubject(a);
  return subject !== "" && subject === findQuestionSubject(b);
}

function findQuestionSubject(question: string): string {
  if (question.length > MAX_CHARACTERS) return "";
  const { tokens } = tokenise(question.replace(OPTIONS, ""));
  const keys = tokens.filter((token, index) => isTelling(token, tokens[index - 1])).map((token) => token.key);
  // Of all questions, only "tabs or spaces" is surely the same in another order.
  const isOrdered = !keys.includes("or") || keys.length > 3;
  return (isOrdered ? keys : keys.sort()).join(" ");
}

function isTelling({ role, key }: Token, previous: Token | undefined): boolean {
  if (role === "to") return previous?.role === "term" && !FRAME.has(previous.key);
  if (isLink(role)) return role !== "in" && role !== "with";
  return role === "insteadOf" || (KEPT_ROLES.has(role) && !FRAME.has(key));
}
