// The `*** Begin Patch` format, in which OpenAI's models edit files whichever agent runs them.
import type { FileAction, TextEdit } from "../domain/activity.ts";

const HEADER = /^\s{0,8}\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/;

/** One action for each file that a patch touches, with the text that it adds. A move touches two. */
export function parsePatch(patch: string): FileAction[] {
  const files: (FileAction & { edits: TextEdit[] })[] = [];
  let hunk: TextEdit | undefined;
  for (const line of patch.split(/\r?\n/)) {
    const [, verb, path] = HEADER.exec(line) ?? [];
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
