import { clip, oneLine } from "../../lib/text.ts";
import type { Extractor } from "../extractor.ts";

const MAX_LENGTH = 300;

/** Each question that the agent asked, with the user's answer. */
export const extract: Extractor = (activity) => {
  if (activity.kind !== "tool" || activity.action.type !== "question") return [];
  if (activity.outcome.status !== "succeeded") return [];
  return activity.action.answers.map(({ question, answer }) => ({
    type: "decision",
    question: clip(oneLine(question), MAX_LENGTH),
    answer: clip(oneLine(answer), MAX_LENGTH),
  }));
};
