import type { Action, Outcome } from "../../../domain/activity.ts";
import { asObject, asText, type JsonObject } from "../../../lib/json.ts";
import { parseAction, parseResponse } from "../actions.ts";
import { parseError } from "../failure.ts";

const QUOTED_ANSWER = /"([^"\n]{1,500})"="([^"]{1,2000})"/g;

/** What a call did and how it ended, from the record that holds its result. */
export function readResult(
  call: { tool: string; input: JsonObject },
  result: { text: string; isError: boolean },
  record: JsonObject,
): { action: Action; outcome: Outcome } {
  if (result.isError) return { action: parseAction(call.tool, call.input), outcome: errorOutcome(result.text, record) };
  // A subagent's records may hold only the text that the model reads.
  let response = record.toolUseResult ? asObject(record.toolUseResult) : { stdout: result.text };
  if (call.tool === "AskUserQuestion" && !response.answers) {
    // Older clients give the answers only in the text that the model reads.
    const answers = [...result.text.matchAll(QUOTED_ANSWER)].map(([, question, answer]) => [question, answer]);
    response = { answers: Object.fromEntries(answers) };
  }
  return { action: parseAction(call.tool, call.input, response), outcome: parseResponse(call.input, response) };
}

function errorOutcome(text: string, record: JsonObject): Outcome {
  const outcome = parseError(text);
  const { decision, source } = asObject(record.permissionDecision);
  if (decision !== "reject" && !record.toolDenialKind) return outcome;
  // A hook's or a permission rule's denial is not the user's feedback, whatever it says.
  if (source !== undefined && source !== "user_reject") return { status: "refused" };
  const typed = outcome.status === "refused" ? outcome.feedback : undefined;
  const bare = record.holdsPersonsWords === true ? text : undefined;
  return { status: "refused", feedback: asText(record.userFeedback) ?? typed ?? bare };
}
