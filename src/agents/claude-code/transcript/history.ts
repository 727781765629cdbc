// Claude Code keeps a JSON Lines file for each session, and one for each of its subagents.

import { existsSync, readdirSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { errorCode, errorMessage } from "../../../lib/errors.ts";
import { ifPresent } from "../../../lib/files.ts";
import { asText } from "../../../lib/json.ts";
import type { FoundHistory, History, Page, Transcript } from "../../agent.ts";
import { checksumBefore, recordLines } from "../../json-lines.ts";
import { AGENT_ID, configFolder } from "../client.ts";
import { parsePrompt } from "../prompts.ts";
import { findRelocations, parseRelocation } from "../relocation.ts";
import { Branches } from "./branches.ts";
import { TranscriptReader } from "./reader.ts";

const PAGE_BYTES = 128 * 1024;

export const history: History = { locate, find, findForSession, read, findOwnWords };

function findOwnWords(text: string): string {
  const activity = parsePrompt(text, { agent: AGENT_ID, sessionId: "", at: 0, hook: "" }, false);
  return activity?.kind === "prompt" ? activity.text : "";
}

interface TranscriptOrigin {
  sessionId: string;
  /** The folder that the session started in. */
  folder: string;
  branch?: string;
  /** Its first timestamp, or 0. A fork's is often later than those of the records that it then repeats. */
  beganAt: number;
}

interface TranscriptFile extends TranscriptOrigin {
  file: string;
  stats: Stats;
  isSubagent: boolean;
}

const isTranscript = (name: string): boolean => name.toLowerCase().endsWith(".jsonl");

function locate(): string {
  return join(configFolder(), "projects");
}

function findForSession(file: string): string[] {
  const folder = join(dirname(file), basename(file, ".jsonl"), "subagents");
  // A workflow's agents are in folders further down.
  return [file, ...(ifPresent(folder, () => listFiles(folder)) ?? [])];
}

function find(paths = [locate()].filter((folder) => existsSync(folder))): FoundHistory {
  const found: FoundHistory = { transcripts: [], empty: [], unreadable: [] };
  const files: TranscriptFile[] = [];
  for (const file of new Set(paths.flatMap(listFiles))) {
    try {
      const origin = readOrigin(file);
      if (!origin) found.empty.push(file);
      else files.push({ ...origin, file, stats: statSync(file), isSubagent: basename(file).startsWith("agent-") });
    } catch (error) {
      if (!errorCode(error)) throw error;
      found.unreadable.push({ file, reason: errorMessage(error) });
    }
  }

  const startFolders = new Map<string, string>();
  for (const { file, stats, isSubagent, sessionId, folder: own, branch } of files.sort(parentsFirst)) {
    // A subagent starts wherever the shell happened to be.
    const start = (isSubagent && startFolders.get(sessionId)) || own;
    startFolders.set(sessionId, start);
    for (const folder of new Set([start, ...findLaterFolders(file)])) {
      found.transcripts.push({
        location: file,
        sessionId,
        folder,
        branch,
        bytes: stats.size,
        modifiedAt: stats.mtimeMs,
      });
    }
  }
  return found;
}

/** Whose transcript this is; nothing when it holds no conversation. */
function readOrigin(file: string): TranscriptOrigin | undefined {
  let beganAt = 0;
  for (const { records } of recordLines(file, 0)) {
    for (const record of records) {
      beganAt ||= Date.parse(asText(record.timestamp) ?? "") || 0;
      const sessionId = asText(record.sessionId);
      const folder = asText(record.cwd);
      if (sessionId && folder) return { sessionId, folder, branch: asText(record.gitBranch), beganAt };
    }
  }
  return undefined;
}

/** The folders that a transcript's session has moved to. Its path cannot tell, since it may have moved back. */
function findLaterFolders(file: string): string[] {
  return findRelocations(file.replace(/[\\/]subagents[\\/].*$/, ".jsonl"));
}

/** A transcript with those of its subagents, or all that are anywhere below a folder. */
function listFiles(path: string): string[] {
  if (!statSync(path).isDirectory()) return findForSession(path);
  return readdirSync(path, { recursive: true, encoding: "utf8" })
    .filter(isTranscript)
    .map((name) => join(path, name))
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
}

/** A fork repeats its parent's records, and they belong to whichever is read first. The parent may have gone on since. */
function parentsFirst(a: TranscriptFile, b: TranscriptFile): number {
  // Not every file system knows when a file was made, and a copy may keep only when it was last written.
  const madeAt = ({ stats }: TranscriptFile): number => Math.min(stats.birthtimeMs || stats.mtimeMs, stats.mtimeMs);
  return Number(a.isSubagent) - Number(b.isSubagent) || a.beganAt - b.beganAt || madeAt(a) - madeAt(b);
}

function* read({ location: file, sessionId }: Transcript, cursor?: string): Generator<Page> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return;
  const start = parseCursor(file, cursor);
  if (start.readTo === stats.size) return;

  const reader = new TranscriptReader({ sessionId, at: Math.floor(stats.mtimeMs) });
  const branches = new Branches(file, start.resumeAt === 0);
  let { readTo, folders } = start;
  const listFoldersSoFar = (): string[] => (folders.length ? folders : [readOrigin(file)?.folder ?? []].flat());
  if (readTo === 0 && findLaterFolders(file).length) folders = listFoldersSoFar();
  let page: Pick<Page, "entries" | "bytes" | "badLines"> = { entries: [], bytes: 0, badLines: [] };
  const finishPage = (): Page => {
    const next = [
      readTo,
      Math.min(reader.resumeOffset(readTo), branches.lastOffset ?? readTo),
      checksumBefore(file, readTo),
      folders.map((folder) => encodeURIComponent(folder.toWellFormed())).join(),
    ];
    const finished = {
      ...page,
      folders,
      cursor: next.join(":"),
      headless: reader.headless,
      labels: { ...reader.labels },
    };
    page = { entries: [], bytes: 0, badLines: [] };
    branches.trim();
    return finished;
  };
  for (const line of recordLines(file, start.resumeAt)) {
    const entries = line.records.flatMap((record) => {
      const rewindsTo = branches.follow(record, line.start);
      const read = reader.read(record, line.start);
      if (rewindsTo && read[0]) read[0].rewindsTo = rewindsTo;
      return read;
    });
    // Lines before the cursor are read again only for the calls that they open and the branch that they are on.
    if (line.start < start.readTo) continue;
    const [movedTo] = line.records.flatMap((record) => parseRelocation(record) ?? []);
    if (movedTo && movedTo !== folders.at(-1)) {
      yield finishPage();
      folders = [...listFoldersSoFar().filter((folder) => folder !== movedTo), movedTo];
    }
    if (line.fault) page.badLines.push({ offset: line.start, fault: line.fault });
    for (const entry of entries) page.entries.push(entry);
    page.bytes += line.end - readTo;
    readTo = line.end;
    if (page.bytes >= PAGE_BYTES) yield finishPage();
  }
  yield finishPage();
}

/**
 * A cursor is `readTo:resumeAt:checksum:folders`. `readTo` is the end of the last whole line that was read. `resumeAt` is
 * earlier while a tool call awaits its result. The checksum tells a file that grew from one that was replaced.
 */
function parseCursor(file: string, cursor = ""): { readTo: number; resumeAt: number; folders: string[] } {
  const [readTo, resumeAt, checksum, folders] = cursor.split(":");
  const isValid = checksum !== undefined && checksum === checksumBefore(file, Number(readTo));
  if (!isValid) return { readTo: 0, resumeAt: 0, folders: [] };
  return {
    readTo: Number(readTo),
    resumeAt: Number(resumeAt),
    folders: folders ? folders.split(",").map(decodeURIComponent) : [],
  };
}
