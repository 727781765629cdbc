import { findActions, hasSucceeded } from "../../domain/activity.ts";
import { clip, oneLine } from "../../lib/text.ts";
import type { Extractor } from "../extractor.ts";

const MAX_LENGTH = 300;

/** Each question that the agent asked, with the user's answer. */
export const extract: Extractor = (activity) => {
  if (!hasSucceeded(activity)) return [];
  const answers = findActions(activity, "question").flatMap((action) => action.answers);
  return answers.map(({ question, answer }) => ({
    type: "decision",
    question: clip(oneLine(question), MAX_LENGTH),
    answer: clip(oneLine(answer), MAX_LENGTH),
  }));
};
