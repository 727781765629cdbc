// What a tool call did and how it ended, from the parts that hooks and rollouts have in common.

import { isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Action, FileAction, Outcome, ToolCall } from "../../domain/activity.ts";
import { asArray, asObject, asText, type JsonObject, parseJson } from "../../lib/json.ts";
import { parseShell } from "../../lib/shell/parse.ts";
import { quoteForShell } from "../program.ts";
import { findCommittedBranch, parseMcpCall, parseOptions, SIGNALLED } from "../tool-input.ts";

export type FinishedCall = Pick<ToolCall, "id" | "actions" | "outcome" | "cwd">;

/** A timeout or a signal says nothing about the command. */
const CUT_SHORT = [-1, 124, ...SIGNALLED];
/** These exit with 1 to say "no match" or "different", which is an answer and no failure. */
const ANSWERING_PROGRAMS = ["grep", "egrep", "rg", "diff", "cmp", "test", "["];
const NOTE_PREFIX = "user_note: ";

/** The call that a rollout's finished item records, if it is one. */
export function parseItem(item: JsonObject): FinishedCall | undefined {
  const id = asText(item.id) ?? "";
  const outcome: Outcome = {
    status: item.status === "completed" ? "succeeded" : item.status === "declined" ? "refused" : "cancelled",
  };
  switch (item.type) {
    case "CommandExecution": {
      const branch = findCommittedBranch(asText(item.aggregated_output)?.slice(0, 4000));
      const action = { ...parseShellCall(item.command), branch };
      const ended =
        item.status === "declined"
          ? outcome
          : parseExit(action.command, item.exit_code, asText(item.aggregated_output));
      // Codex has no tool for reading files, but it says which ones a command reads.
      const reads = asArray(ended.status === "succeeded" && item.parsed_cmd)
        .map(asObject)
        .flatMap(({ type, path }): FileAction[] =>
          type === "read" && asText(path) ? [{ type: "file", operation: "read", path: String(path) }] : [],
        );
      return { id, actions: [action, ...reads], outcome: ended, cwd: parseFolder(asText(item.cwd)) };
    }
    case "FileChange": {
      const files = Object.entries(asObject(item.changes)).flatMap(([path, change]) => {
        const { type, move_path } = asObject(change);
        const operation = type === "add" ? "write" : "edit";
        return [path, asText(move_path) ?? []]
          .flat()
          .map((each): FileAction => ({ type: "file", operation, path: each }));
      });
      return { id, actions: orderFiles(files), outcome };
    }
    case "McpToolCall":
      return { id, actions: [parseMcpCall(`mcp__${item.server}__${item.tool}`, asObject(item.arguments))], outcome };
  }
  return undefined;
}

/** A command is a line, or an argument list that usually has a shell run its last item. */
export function parseShellCall(given: unknown): Extract<Action, { type: "command" }> {
  if (typeof given === "string") return { type: "command", command: given };
  const words = asArray(given).map(String);
  const flag = words.at(-2) ?? "";
  if (/^-Command$/i.test(flag)) return { type: "command", command: words.at(-1) ?? "", powershell: true };
  if (words.length === 3 && /^-l?c$/.test(flag) && /sh(?:\.exe)?$/.test(words[0] ?? ""))
    return parseShellCall(words[2]);
  return parseShellCall(words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : quoteForShell(word))).join(" "));
}

export function parseExit(command: string, exitCode: unknown, output = ""): Outcome {
  if (exitCode === 0) return { status: "succeeded", ...(output && { output }) };
  if (typeof exitCode !== "number" || CUT_SHORT.includes(exitCode)) return { status: "unknown" };
  const isAnswer = exitCode === 1 && ANSWERING_PROGRAMS.includes(parseShell(command).invocations.at(-1)?.program ?? "");
  return isAnswer ? { status: "unknown" } : { status: "failed", exitCode, output };
}

/** A patch's files by full path and in one order, so that its hook and its record in the rollout give the same events. */
export function orderFiles(files: FileAction[], cwd = ""): FileAction[] {
  return files
    .map(({ type, operation, path }) => ({ type, operation, path: isAbsolute(path) ? path : join(cwd, path) }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** A `request_user_input` call, whose response is JSON text. Answers that the client hides as secret are left out. */
export function parseQuestions(input: JsonObject, response: string): Action {
  const given = asObject(asObject(parseJson(response)).answers);
  const answers = asArray(input.questions)
    .map(asObject)
    .flatMap((asked) => {
      const parts = asArray(asObject(given[String(asked.id)]).answers).flatMap((part) => asText(part) ?? []);
      const typed = parts.find((part) => part.startsWith(NOTE_PREFIX))?.slice(NOTE_PREFIX.length);
      const chosen = parts.filter((part) => !part.startsWith(NOTE_PREFIX) && part !== "None of the above").join(", ");
      const [question, answer] = [asText(asked.question), chosen || typed];
      if (!question || !answer || asked.isSecret === true) return [];
      return { question, answer, options: parseOptions(asked), note: chosen ? typed : undefined };
    });
  return { type: "question", answers };
}

/** A folder is a path or a `file:` URL. One from another system, such as a share's, may have no path here. */
function parseFolder(folder: string | undefined): string | undefined {
  try {
    return folder?.startsWith("file:") ? fileURLToPath(folder) : folder;
  } catch {
    return undefined;
  }
}
