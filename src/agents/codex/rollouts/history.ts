// Codex keeps a JSON Lines file for each session, one for each of its subagents, and one more after each rewind.
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { errorCode, errorMessage } from "../../../lib/errors.ts";
import { ifPresent } from "../../../lib/files.ts";
import { asObject, asText, parseJson } from "../../../lib/json.ts";
import { bytesBefore } from "../../../lib/lines.ts";
import type { FoundHistory, History, Page, Transcript } from "../../agent.ts";
import { checksumBefore, recordLines } from "../../json-lines.ts";
import { AGENT_ID, configFolder } from "../client.ts";
import { parsePrompt } from "../prompts.ts";
import { findLastPayload, parseThreadId, type RolloutHeader, readHeader } from "./file.ts";
import { makeKey, type ReaderState, RolloutReader } from "./reader.ts";

const PAGE_BYTES = 256 * 1024;
/** A header names its session and its parent within so many bytes, before its long instructions. */
const HEADER_START_BYTES = 2048;
const DAY_FOLDERS = /[\\/]\d{4}[\\/]\d\d[\\/]\d\d$/;
const UP_TO_THE_DAY = "rollout-YYYY-MM-DD".length;

interface Cursor {
  /** The end of the last whole line that was read. */
  readTo: number;
  checksum: string;
  state: ReaderState;
}

export const history: History = { locate, find, findForSession, read, findOwnWords };

function locate(): string {
  return join(configFolder(), "sessions");
}

function findOwnWords(text: string): string {
  const activity = parsePrompt(text, { agent: AGENT_ID, sessionId: "", at: 0, hook: "" }, false);
  return activity?.kind === "prompt" ? activity.text : "";
}

function find(
  paths = [locate(), join(configFolder(), "archived_sessions")].filter((path) => existsSync(path)),
): FoundHistory {
  const found: FoundHistory = { transcripts: [], empty: [], unreadable: [] };
  const rollouts: { file: string; header: RolloutHeader; folders: string[] }[] = [];
  for (const file of new Set(
    paths.flatMap((path) => (statSync(path).isDirectory() ? listFiles(path) : findForSession(path))),
  )) {
    try {
      if (/^rollout-.*\.zst$/.test(basename(file)))
        found.unreadable.push({ file, reason: "it is compressed; unpack a copy with zstd, and import that" });
      if (!/\.jsonl$/i.test(file)) continue;
      const header = readHeader(file);
      // A session that is resumed from another folder may go on there.
      const lastFolder = header && asText(findLastPayload(file, '"type":"turn_context"')?.cwd);
      if (header?.folder) rollouts.push({ file, header, folders: [header.folder, lastFolder ?? header.folder] });
      else found.empty.push(file);
    } catch (error) {
      if (!errorCode(error)) throw error;
      found.unreadable.push({ file, reason: errorMessage(error) });
    }
  }
  for (const { file, header, folders } of rollouts.sort((a, b) => a.header.beganAt - b.header.beganAt)) {
    const { sessionId, branch } = header;
    const { size: bytes, mtimeMs: modifiedAt } = statSync(file);
    for (const folder of new Set(folders))
      found.transcripts.push({ location: file, sessionId, folder, branch, bytes, modifiedAt });
  }
  return found;
}

/** The files below a folder. A day's folder from before `sinceDay` (YYYY-MM-DD) is not opened. */
function listFiles(folder: string, sinceDay = ""): string[] {
  const day = DAY_FOLDERS.exec(folder)?.[0].slice(1).replace(/[\\/]/g, "-");
  if (day && day < sinceDay) return [];
  const entries = ifPresent(folder, () => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.flatMap((entry) =>
    entry.isDirectory() ? listFiles(join(folder, entry.name), sinceDay) : join(folder, entry.name),
  );
}

/** The rollouts that are kept with this one, in the order of their making. */
function listNeighbours(file: string, sinceDay?: string): string[] {
  const files = listFiles(dirname(file).replace(DAY_FOLDERS, ""), sinceDay);
  return files.filter((other) => other.endsWith(".jsonl") && parseThreadId(other)).sort();
}

function findForSession(file: string): string[] {
  const id = parseThreadId(file);
  if (!id) return [file];
  const name = basename(file);
  // What came before a rewind may be of any earlier day.
  const neighbours = listNeighbours(file, name.includes("_") ? "" : name.slice("rollout-".length, UP_TO_THE_DAY));
  const own = neighbours.filter((other) => parseThreadId(other) === id);
  const isSubagent = (other: string): boolean => {
    const start = ifPresent(other, () => bytesBefore(other, HEADER_START_BYTES, HEADER_START_BYTES));
    return start?.includes(id) === true && readHeader(other)?.sessionId === id;
  };
  const firstDay = dirname(own[0] ?? file);
  const subagents = neighbours.filter((other) => other > firstDay && !own.includes(other) && isSubagent(other));
  return [...(own.length > 0 ? own : [file]), ...subagents];
}

function* read({ location: file }: Transcript, cursor?: string): Generator<Page> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return;
  const resumed = parseCursor(file, cursor);
  let readTo = resumed?.readTo ?? 0;
  const header = readTo === stats.size ? undefined : readHeader(file);
  if (!header) return;

  const { sessionId: chain, beganAt: at, headless, folder = "", branch } = header;
  const state = resumed?.state ?? {
    openCalls: {},
    prompts: [],
    chain,
    at,
    headless,
    folder,
    rewindsTo: findRewoundPrompt(file, header),
  };
  const reader = new RolloutReader(file, header, state);
  const startPage = (): Omit<Page, "cursor" | "headless"> => ({
    entries: [],
    bytes: 0,
    badLines: [],
    folders: [...(state.formerFolders ?? []), state.folder],
    labels: { branch },
  });
  const finishPage = (): Page => {
    const next: Cursor = { readTo, checksum: checksumBefore(file, readTo), state };
    return { ...page, cursor: JSON.stringify(next), headless: state.headless };
  };
  let page = startPage();
  for (const line of recordLines(file, readTo)) {
    if (line.fault) page.badLines.push({ offset: line.start, fault: line.fault });
    for (const record of line.records) page.entries.push(...reader.read(record, line.start));
    page.bytes += line.end - readTo;
    readTo = line.end;
    if (page.bytes < PAGE_BYTES && page.folders?.at(-1) === state.folder) continue;
    yield finishPage();
    page = startPage();
  }
  yield finishPage();
}

function parseCursor(file: string, text = ""): Cursor | undefined {
  const cursor = parseJson(text) as Cursor | undefined;
  return cursor?.state && cursor.checksum === checksumBefore(file, cursor.readTo) ? cursor : undefined;
}

/** For the file that carries on after a rewind: the key of the first prompt that the user took back. */
function findRewoundPrompt(file: string, header: RolloutHeader): string | undefined {
  if (!basename(file).includes(`${header.sessionId}_`)) return undefined;
  // Without a base, the user went back to the very start.
  const { id, ordinal } = header.base ?? { id: header.sessionId, ordinal: 0 };
  const base = listNeighbours(file).find((other) => other.endsWith(`${id}.jsonl`));
  for (const { records } of base ? recordLines(base, 0) : []) {
    const item = asObject(asObject(records[0]?.payload).item);
    if (item.type === "UserMessage" && Number(records[0]?.ordinal) >= ordinal) return makeKey(header, String(item.id));
  }
  return undefined;
}
