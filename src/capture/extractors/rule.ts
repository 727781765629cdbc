import type { Activity } from "../../domain/activity.ts";
import type { StatedRule } from "../../domain/event.ts";
import { normalised } from "../../learn/compare.ts";
import { findStatements, findStatementsInFeedback, type Statement } from "../../rules/statements/index.ts";
import type { Extractor } from "../extractor.ts";

export const extract: Extractor = (activity) =>
  readStatements(activity)
    .filter(({ kind }) => kind === "rule")
    .map(toObservation);

function toObservation({ text, wording, scope, certain, retracts, tentative, mayBePasted }: Statement): StatedRule {
  // A capital and a full stop are no reason to change someone's words.
  const isTidied = normalised(wording) !== normalised(text);
  return {
    type: "rule",
    ...(isTidied ? { text: wording, quote: text } : { text }),
    certain,
    ...(retracts && { retracts }),
    ...(tentative && { tentative }),
    ...(mayBePasted && { mayBePasted }),
    ...(scope.type === "folder" && { folder: scope.folder }),
    ...(scope.type === "global" && { isGlobal: true }),
  };
}

function readStatements(activity: Activity): Statement[] {
  if (activity.kind === "prompt") return findStatements(activity.text);
  const { outcome } = activity;
  return outcome.status === "refused" && outcome.feedback ? findStatementsInFeedback(outcome.feedback) : [];
}
