import type { Action, Answer, FileOperation, Outcome } from "../../domain/activity.ts";
import { asArray, asObject, asText, type JsonObject } from "../../lib/json.ts";
import { isSensitivePath } from "../../lib/privacy/sensitive-paths.ts";
import { parseMcpCall, parseOptions } from "../tool-input.ts";

const FILE_TOOLS = new Map<string, FileOperation>([
  ["Read", "read"],
  ["Edit", "edit"],
  ["MultiEdit", "edit"],
  ["NotebookEdit", "edit"],
  ["Write", "write"],
  ["Glob", "glob"],
  ["Grep", "grep"],
]);

/** What a tool call did, from the input and the response that hooks and transcripts both hold. */
export function parseAction(tool: string, input: JsonObject, response: JsonObject = {}): Action {
  const operation = FILE_TOOLS.get(tool);
  if (operation) {
    // A search for `.env*` is an access to those files, whichever folder it starts in.
    const glob = asText(operation === "glob" ? input.pattern : input.glob);
    if (glob && isSensitivePath(glob)) return { type: "file", operation, path: glob };
    const path = asText(input.file_path) ?? asText(input.notebook_path) ?? asText(input.path);
    // Glob and Grep search the current folder unless told otherwise.
    if (path || operation === "glob" || operation === "grep") return { type: "file", operation, path: path ?? "." };
  }
  const command = asText(input.command);
  if (command && (tool === "Bash" || tool === "PowerShell")) {
    const branch = asText(asObject(asObject(response.gitOperation).commit).branch);
    return { type: "command", command, branch, ...(tool === "PowerShell" && { powershell: true }) };
  }
  const skill = asText(input.skill);
  if (skill && tool === "Skill") return { type: "skill", name: skill };
  if (tool === "AskUserQuestion") return { type: "question", answers: parseAnswers(input, response) };
  if (tool === "EnterPlanMode") return { type: "enter-plan" };
  // A subagent's plan is accepted without the user seeing it.
  if (tool === "ExitPlanMode" && response.isAgent !== true) {
    return { type: "propose-plan", plan: asText(response.plan) ?? asText(input.plan) ?? "" };
  }
  return tool.startsWith("mcp__") ? parseMcpCall(tool, input) : { type: "other" };
}

function parseAnswers(input: JsonObject, response: JsonObject): Answer[] {
  const questions = asArray(response.questions ?? input.questions).map(asObject);
  return Object.entries(asObject(response.answers ?? input.answers)).flatMap(([question, given]) => {
    const answer = [given].flat().filter(asText).join(", ");
    const options = parseOptions(questions.find((asked) => asked.question === question));
    const note = asText(asObject(asObject(response.annotations)[question]).notes);
    return answer ? [{ question, answer, ...(options.length > 0 && { options }), ...(note && { note }) }] : [];
  });
}

/** The outcome of a call that the client did not report as an error, which is not yet to say that it worked. */
export function parseResponse(input: JsonObject, response: JsonObject): Outcome {
  const unknown =
    input.run_in_background === true ||
    response.interrupted === true ||
    [response.backgroundTaskId, response.hiddenRunFailure, response.returnCodeInterpretation].some(asText);
  const output = [response.stdout, response.stderr].filter(asText).join("\n");
  return unknown ? { status: "unknown" } : { status: "succeeded", ...(output && { output }) };
}
