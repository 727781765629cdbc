// The tool calls that a rollout has only as the model made them: all of them in the older formats.
import { resolve } from "node:path";
import { asArray, asObject, asText, type JsonObject, parseJson } from "../../../lib/json.ts";
import { parseMcpCall, parsePatch } from "../../tool-input.ts";
import { type FinishedCall, orderFiles, parseExit, parseQuestions, parseShellCall } from "../actions.ts";

const SHELL_TOOLS = ["exec_command", "shell", "shell_command", "container.exec", "local_shell_call"];
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d{1,10})$/m;
const OUTPUT_HEADING = /^Output:\r?\n/m;
const REFUSAL = /rejected by user|blocked by PreToolUse hook/;
const PATCH_COMMAND = /^(?:cd (\S+) && )?apply_?patch\b/;
/** In code mode, a command is a string literal in JavaScript. */
const SCRIPTED_COMMAND = /tools\.exec_command\(\{\s{0,20}"?cmd"?:\s{0,20}("(?:[^"\\\n]|\\.){1,4000}")/;

/** The text of a message's content or a call's output, without its images and other parts. */
export function joinText(content: unknown): string {
  if (typeof content === "string") return content;
  return asArray(content)
    .flatMap((part) => asText(asObject(part).text) ?? [])
    .join("\n\n");
}

/** What a call did, given its output. `folder` is the session's. */
export function parseModelCall(request: JsonObject, output: string, folder: string): FinishedCall | undefined {
  const id = String(request.call_id);
  const name = asText(request.name) ?? String(request.type);
  const input = asObject(request.action ?? parseJson(asText(request.arguments) ?? "{}"));
  const cwd = resolve(folder, asText(input.workdir) ?? asText(input.working_directory) ?? "");
  const fullName = [asText(request.namespace)?.replace(/__$/, ""), name].filter(Boolean).join("__");
  if (fullName.startsWith("mcp__"))
    return { id, actions: [parseMcpCall(fullName, input)], outcome: { status: "unknown" } };
  if (name === "request_user_input")
    return { id, actions: [parseQuestions(input, output)], outcome: { status: "succeeded" } };
  if (name === "exec") {
    // Whether it ran, and how it ended, shows only if the script chose to print that.
    const command = asText(parseJson(SCRIPTED_COMMAND.exec(asText(request.input) ?? "")?.[1] ?? ""));
    return command ? { id, actions: [parseShellCall(command)], outcome: { status: "unknown" } } : undefined;
  }
  if (name !== "apply_patch" && !SHELL_TOOLS.includes(name)) return undefined;

  const { exitCode, text } = parseOutput(output);
  const isRefused = exitCode === undefined && REFUSAL.test(output.slice(0, 300));
  const given = input.cmd ?? input.command;
  const action = parseShellCall(given);
  const throughShell = PATCH_COMMAND.exec(action.command);
  if (name !== "apply_patch" && !throughShell) {
    return {
      id,
      cwd,
      actions: [action],
      outcome: isRefused ? { status: "refused" } : parseExit(action.command, exitCode, text),
    };
  }
  const patch = String(request.input ?? input.input ?? [given].flat().at(-1));
  const actions = orderFiles(parsePatch(patch), resolve(cwd, throughShell?.[1] ?? ""));
  const isApplied = exitCode === 0 || text.startsWith("Success.");
  return { id, cwd, actions, outcome: { status: isApplied ? "succeeded" : isRefused ? "refused" : "cancelled" } };
}

/** The exit code is in a few lines before the output, or in JSON around it. */
function parseOutput(output: string): { exitCode: unknown; text: string } {
  if (output.startsWith("{")) {
    const { output: text, metadata } = asObject(parseJson(output));
    return { exitCode: asObject(metadata).exit_code, text: asText(text) ?? "" };
  }
  const heading = OUTPUT_HEADING.exec(output.slice(0, 500));
  const code = EXIT_CODE.exec(output.slice(0, heading?.index ?? 100))?.[1];
  return { exitCode: code && Number(code), text: output.slice(heading ? heading.index + heading[0].length : 0) };
}
