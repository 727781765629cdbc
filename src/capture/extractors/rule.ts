import type { Activity } from "../../domain/activity.ts";
import { findStatements, findStatementsInFeedback, type Statement } from "../../rules/statements/index.ts";
import type { Extractor } from "../extractor.ts";

export const extract: Extractor = (activity) =>
  readStatements(activity)
    .filter(({ kind }) => kind === "rule")
    .map(({ text, certain, retracts }) => ({ type: "rule", text, certain, ...(retracts && { retracts }) }));

function readStatements(activity: Activity): Statement[] {
  if (activity.kind === "prompt") return findStatements(activity.text);
  const { outcome } = activity;
  return outcome.status === "refused" && outcome.feedback ? findStatementsInFeedback(outcome.feedback) : [];
}
