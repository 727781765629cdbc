// What can be told from a rollout's name, its first lines and its last, without reading all of it.
import { statSync } from "node:fs";
import { basename } from "node:path";
import { asObject, asText, type JsonObject } from "../../../lib/json.ts";
import { bytesBefore } from "../../../lib/lines.ts";
import { recordLines } from "../../json-lines.ts";

/** `rollout-<time>-<thread>.jsonl`. The file that carries on after a rewind has `_<its own id>` at the end. */
const NAME = /^rollout-[\dT-]{19}-([0-9a-f-]{36})/;
/** Most searches end within the first. A command's record holds up to 1 MB of output, several times over. */
const SEARCH_BYTES = [16 * 1024, 256 * 1024, 8 * 1024 * 1024];
const FOLDER_IN_TEXT = /<cwd>([^<\n]+)<\/cwd>|Current working directory: (.+)/;
const MAX_LINES_BEFORE_FOLDER = 10;

export interface RolloutHeader {
  /** `paginated` has items with ids, `legacy` has the model's calls, and `bare` has those with no envelope or time. */
  format: "paginated" | "legacy" | "bare";
  sessionId: string;
  subagentId?: string;
  folder?: string;
  branch?: string;
  beganAt: number;
  /** Started by a script or another agent. */
  headless: boolean;
  /** Records with a lower ordinal are copies of the parent's. */
  firstOwnOrdinal: number;
  /** The rollout that this one carries on from, and the first ordinal there that it leaves out. */
  base?: { id: string; ordinal: number };
}

export function parseThreadId(file: string): string | undefined {
  return NAME.exec(basename(file))?.[1];
}

/** Nothing if the file is missing, or is no rollout. */
export function readHeader(file: string): RolloutHeader | undefined {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
  let header: RolloutHeader | undefined;
  let count = 0;
  for (const { records } of recordLines(file, 0)) {
    const [record = {}] = records;
    header ??= parseHeader(record);
    if (!header && record.type) break;
    // The oldest format names its folder only in the text that it gives the model.
    if (header) header.folder ??= findFolderInText(record);
    if (header?.folder || ++count > MAX_LINES_BEFORE_FOLDER) break;
  }
  return header;
}

function findFolderInText({ content }: JsonObject): string | undefined {
  const match = FOLDER_IN_TEXT.exec(asText(asObject([content].flat()[0]).text) ?? "");
  return match?.[1] ?? match?.[2];
}

function parseHeader(record: JsonObject): RolloutHeader | undefined {
  const isBare = record.type === undefined && "timestamp" in record && "instructions" in record;
  const meta = isBare ? record : asObject(record.type === "session_meta" && record.payload);
  const id = asText(meta.id);
  if (!id) return undefined;
  const { subagent, internal } = asObject(meta.source);
  const parentId = asText(meta.parent_thread_id) ?? asText(asObject(asObject(subagent).thread_spawn).parent_thread_id);
  const base = asObject(meta.history_base);
  return {
    format: isBare ? "bare" : meta.history_mode === "paginated" ? "paginated" : "legacy",
    sessionId: asText(meta.session_id) ?? parentId ?? id,
    subagentId: subagent || internal ? id : undefined,
    folder: asText(meta.cwd),
    branch: asText(asObject(meta.git).branch),
    beganAt: Date.parse(asText(meta.timestamp) ?? "") || 0,
    headless: meta.source === "exec" || meta.source === "mcp" || /^codex_(?:exec|sdk)/.test(String(meta.originator)),
    firstOwnOrdinal: Number(meta.subagent_history_start_ordinal) || 0,
    base: asText(base.thread_id)
      ? { id: String(base.thread_id), ordinal: Number(base.end_ordinal_exclusive) }
      : undefined,
  };
}

/** A script may resume a person's session, or the reverse. Current clients say which of them started a turn. */
export function isHeadlessTurn(taskStarted: JsonObject, header: RolloutHeader): boolean {
  const trigger = asObject(taskStarted.turn_attribution).turn_trigger;
  return trigger === "exec" || (trigger !== "user" && header.headless);
}

/** The payload of the last record that holds `marker`. One with quotes in it cannot occur inside a JSON string. */
export function findLastPayload(file: string, marker: string): JsonObject | undefined {
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  for (const length of size > 0 ? SEARCH_BYTES : []) {
    const tail = bytesBefore(file, size, length);
    const found = tail.lastIndexOf(marker);
    const lineStart = tail.lastIndexOf("\n", found) + 1;
    if (found >= 0 && lineStart > 0) return asObject(readRecordAt(file, size - tail.length + lineStart).payload);
    if (length >= size) break;
  }
  return undefined;
}

export function readRecordAt(file: string, offset: number): JsonObject {
  const [line] = recordLines(file, offset);
  return line?.records[0] ?? {};
}
