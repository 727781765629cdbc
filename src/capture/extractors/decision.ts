import { type Answer, findActions, hasSucceeded } from "../../domain/activity.ts";
import type { Observation } from "../../domain/event.ts";
import { splitSentences } from "../../lib/language/sentences.ts";
import { clip, oneLine } from "../../lib/text.ts";
import type { Extractor } from "../extractor.ts";

const MAX_LENGTH = 300;
const MAX_REASON_LENGTH = 200;
/** An answer or label that only points at an option: "Option C", "b", "go with plan 2". */
const POINTER =
  /^(?:(?:let's )?(?:go with|use|do) )?(?:(?:option|approach|plan|variant|choice) )?#?([a-h1-8])[.)]?(?: \(recommended\)|,? please)?$/i;
const LETTERED_LABEL = /^(?:(?:option|approach|plan|variant|choice) ([a-h1-8])\b|([a-h1-8])(?:[.:)]| [-–—]|$))/i;

/** Each question that the agent asked, with the user's answer and what the chosen option said for itself. */
export const extract: Extractor = (activity) => {
  if (!hasSucceeded(activity)) return [];
  return findActions(activity, "question").flatMap(({ answers }) => answers.map(describeDecision));
};

function describeDecision(given: Answer): Observation {
  const option = findChosenOption(given);
  const label = oneLine(option?.label.replace(/ \(recommended\)$/i, "") ?? given.answer);
  const description = keepWholeSentences(option?.description ?? "");
  const isBare = POINTER.test(label) && description !== "";
  const repeatsLabel = description.includes(label) && description.split(" ").length <= label.split(" ").length + 1;
  const reason = keepWholeSentences(given.note ?? "") || (isBare || repeatsLabel ? "" : description);
  return {
    type: "decision",
    question: clip(oneLine(given.question), MAX_LENGTH),
    answer: clip(isBare ? `${label}: ${description}` : label, MAX_LENGTH),
    ...(reason && { reason }),
  };
}

function findChosenOption({ answer, options = [] }: Answer): NonNullable<Answer["options"]>[number] | undefined {
  const chosen = options.find(({ label }) => label === answer);
  const letter = POINTER.exec(answer.trim())?.[1]?.toLowerCase();
  if (chosen || !letter) return chosen;
  const letters = options.map(({ label }) => LETTERED_LABEL.exec(label)?.slice(1).join("").toLowerCase());
  if (letters.some(Boolean)) return options[letters.indexOf(letter)];
  // A bare digit may be the answer itself, as to "How many retries?"
  return /^\d\W?$/.test(answer.trim())
    ? undefined
    : options[Math.max("abcdefgh".indexOf(letter), "12345678".indexOf(letter))];
}

function keepWholeSentences(text: string): string {
  const [first = "", ...rest] = splitSentences(oneLine(text.slice(0, 2000)));
  let kept = clip(first, MAX_REASON_LENGTH);
  for (const sentence of rest) {
    if (kept.length + sentence.length >= MAX_REASON_LENGTH) break;
    kept += ` ${sentence}`;
  }
  return kept;
}
