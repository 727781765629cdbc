// Reads the parts of a tool call that are the same whichever agent made it.
import type { Action, Answer, FileAction, TextEdit } from "../domain/activity.ts";
import { asArray, asObject, asText, type JsonObject } from "../lib/json.ts";
import { isSensitivePath } from "../lib/privacy/sensitive-paths.ts";

/** The exit codes after SIGINT, SIGKILL and SIGTERM, which say nothing about the command. */
export const SIGNALLED = [130, 137, 143];
/** How git reports a commit: `[main 59b2176] Add tax`. */
const COMMIT_LINE = /^\[([^\s\]]{1,200}) (?:\(root-commit\) )?[0-9a-f]{7,40}\] /m;
/** Starts a file in the `*** Begin Patch` format, in which OpenAI's models edit files. */
const PATCH_HEADER = /^\s{0,8}\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/;

/** One action for each file that a patch touches, with the text that it adds. A move touches two. */
export function parsePatch(patch: string): FileAction[] {
  const files: (FileAction & { edits: TextEdit[] })[] = [];
  let hunk: TextEdit | undefined;
  for (const line of patch.split(/\r?\n/)) {
    const [, verb, path] = PATCH_HEADER.exec(line) ?? [];
    if (path)
      files.push({ type: "file", operation: verb === "Add File" ? "write" : "edit", path: path.trim(), edits: [] });
    const file = files.at(-1);
    if (path || line.startsWith("@@")) hunk = undefined;
    if (path || !file || !/^[-+]/.test(line)) continue;
    if (!hunk) {
      hunk = file.operation === "write" ? { added: "" } : { added: "", removed: "" };
      file.edits.push(hunk);
    }
    hunk[line.startsWith("+") ? "added" : "removed"] += `${line.slice(1)}\n`;
  }
  return files;
}

/** `name` is `mcp__<server>__<tool>`. */
export function parseMcpCall(name: string, input: JsonObject): Action {
  const namesSensitivePath = Object.values(input)
    .flat()
    .some((value) => typeof value === "string" && isSensitivePath(value));
  return { type: "mcp", name, ...(namesSensitivePath && { namesSensitivePath }) };
}

/** The choices that a question to the user offers. */
export function parseOptions(question: unknown): NonNullable<Answer["options"]> {
  return asArray(asObject(question).options)
    .map(asObject)
    .map(({ label, description }) => ({ label: asText(label) ?? "", description: asText(description) }));
}

export function findCommittedBranch(output = ""): string | undefined {
  return COMMIT_LINE.exec(output)?.[1];
}
