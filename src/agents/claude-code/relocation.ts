// `/cd` and EnterWorktree move a running session to another folder. No hook reports that, and CLAUDE_PROJECT_DIR stays
// as it was. The client moves the transcript into the new folder's directory, and adds a `relocated` record to it.
import { statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { asObject, asText, type JsonObject, parseJson } from "../../lib/json.ts";
import { fileIncludes, streamLines } from "../../lib/lines.ts";
import { withAncestors } from "../../lib/paths.ts";

/** The client cuts a longer directory name here, and adds a hash. */
export const MAX_NAME_LENGTH = 200;
const MAX_RECORD_BYTES = 8192;
/** The end of `"relocatedCwd"`. A search for it is four times quicker from a rare letter than from a quote. */
const RELOCATION_KEY = 'Cwd"';

/** Whether a session's transcript lies in the directory that the client keeps for a folder. */
export function isFiledUnder(transcript: string, folder: string): boolean {
  const name = folder.replace(/[^a-zA-Z0-9]/g, "-");
  const actual = basename(dirname(transcript));
  return name.length > MAX_NAME_LENGTH ? actual.startsWith(name.slice(0, MAX_NAME_LENGTH)) : actual === name;
}

/** The folder that a running session belongs to now. Its shell may be in a subfolder of that. */
export function findSessionFolder(transcript: string, cwd = "", startFolder?: string): string | undefined {
  if (startFolder && isFiledUnder(transcript, startFolder)) return startFolder;
  return withAncestors(cwd).findLast((folder) => isFiledUnder(transcript, folder)) ?? startFolder;
}

export function parseRelocation(record: JsonObject): string | undefined {
  return record.type === "relocated" ? asText(record.relocatedCwd) : undefined;
}

/** The last answer, since each of a session's subagents asks about the same file. */
let lastScan: { key: string; folders: string[] } | undefined;

/** Every folder that a session has moved to. This reads the whole transcript. */
export function findRelocations(transcript: string): string[] {
  const stats = statSync(transcript, { throwIfNoEntry: false });
  if (!stats?.isFile()) return [];
  const key = `${stats.size}:${transcript}`;
  if (lastScan?.key !== key) {
    const folders = new Set<string>();
    const lines = fileIncludes(transcript, RELOCATION_KEY) ? streamLines(transcript, 0, MAX_RECORD_BYTES) : [];
    for (const { text } of lines) {
      const folder = text?.includes(RELOCATION_KEY) && parseRelocation(asObject(parseJson(text)));
      if (folder) folders.add(folder);
    }
    lastScan = { key, folders: [...folders] };
  }
  return lastScan.folders;
}
