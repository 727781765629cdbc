import { statSync } from "node:fs";
import type { Entry } from "../../agents/claude-code/transcript/entry.ts";
import { TranscriptReader } from "../../agents/claude-code/transcript/reader.ts";
import { type RecordLine, recordLines } from "../../agents/claude-code/transcript/records.ts";
import { capture } from "../../capture/capture.ts";
import type { Event } from "../../domain/event.ts";
import type { Message } from "../../domain/message.ts";
import { bytesBefore } from "../../lib/lines.ts";
import { memoize } from "../../lib/memoize.ts";
import { redactReply } from "../../lib/privacy/answers.ts";
import { fingerprint } from "../../lib/text.ts";
import type { Bookmark } from "../../store/archive/bookmarks.ts";
import type { Project } from "../../store/project/project.ts";
import { archivable } from "./archivable.ts";
import { offTheRecord } from "./off-the-record.ts";
import type { OpenProject } from "./open-project.ts";

/** Bounds the memory held, the time under the write lock, and the work between two looks at a deadline. */
const FULL: Load = { items: 1000, characters: 500_000, bytes: 8 * 1024 * 1024 };
const SEAL_BYTES = 512;
const REMEMBERED_TEXTS = 256;

interface Item {
  message?: Message;
  /** Of the tool call that the message makes. */
  callId?: string;
  events: Event[];
}

interface Load {
  items: number;
  characters: number;
  bytes: number;
}

/** A stretch of a transcript, redacted and ready to be stored. */
export interface Batch {
  file: string;
  sessionId: string;
  worktree: string;
  headless: boolean;
  bookmark: Bookmark;
  items: Item[];
  load: Load;
  badLines: { offset: number; fault: NonNullable<RecordLine["fault"]> }[];
}

export function isFull({ items, characters, bytes }: Load): boolean {
  return items >= FULL.items || characters >= FULL.characters || bytes >= FULL.bytes;
}

/** Reads a transcript on from its bookmark. The caller stores the batches in order, and may stop after any. */
export function* readTranscript(target: OpenProject, file: string, sessionId: string): Generator<Batch> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return;
  const start = bookmarkIn(target.project, file);
  if (start.readTo === stats.size) return;

  const reader = new TranscriptReader({ sessionId, at: Math.floor(stats.mtimeMs) });
  let readTo = start.readTo;
  let gathered = nothingGathered();
  const batch = (): Batch => {
    const bookmark = { readTo, resumeAt: reader.resumeOffset(readTo), seal: sealOf(file, readTo) };
    return { file, sessionId, worktree: target.place.worktree, headless: reader.headless, bookmark, ...gathered };
  };

  const itemOf = itemMaker(target);
  for (const line of recordLines(file, start.resumeAt)) {
    const entries: Entry[] = [];
    for (const record of line.records) entries.push(...reader.read(record, line.start));
    // Lines before the bookmark are read again only for the calls that they open.
    if (line.start < start.readTo) continue;
    const { items, load, badLines } = gathered;
    if (line.fault) badLines.push({ offset: line.start, fault: line.fault });
    for (const item of entries.map(itemOf)) {
      if (!item) continue;
      load.items = items.push(item);
      load.characters += item.message?.text.length ?? 0;
    }
    load.bytes += line.end - readTo;
    readTo = line.end;
    if (!isFull(load)) continue;
    yield batch();
    gathered = nothingGathered();
  }
  yield batch();
}

function nothingGathered(): Pick<Batch, "items" | "load" | "badLines"> {
  return { items: [], load: { items: 0, characters: 0, bytes: 0 }, badLines: [] };
}

function bookmarkIn(project: Project, file: string): Omit<Bookmark, "seal"> {
  const bookmark = project.bookmarks.get(file);
  return bookmark?.seal === sealOf(file, bookmark?.readTo ?? 0) ? bookmark : { readTo: 0, resumeAt: 0 };
}

function sealOf(file: string, offset: number): string {
  return fingerprint(bytesBefore(file, offset, SEAL_BYTES));
}

function itemMaker({ project, place }: OpenProject): (entry: Entry) => Item | undefined {
  const { config } = project;
  // A prompt, command or path is redacted for the archive, and again for its event.
  const redact = memoize(project.redact, REMEMBERED_TEXTS);
  const isOffTheRecord = offTheRecord(project);
  let remark: string | undefined;
  return (entry) => {
    const { role, text, sessionId } = entry.message;
    if (role === "user" && entry.activity?.kind === "prompt") {
      entry.message.text = redactReply(() => remark ?? project.archive.lastRemark(sessionId), text);
    }
    if (role === "assistant" || role === "user") remark = role === "user" ? "" : text;
    if (isOffTheRecord(entry.message)) return undefined;
    const message = archivable(entry, redact, config.archive.toolOutput);
    const events = entry.activity ? capture(entry.activity, place, redact) : [];
    if (message?.role === "user" && entry.activity) {
      message.statesNothing = !events.some(({ observation: { type } }) => type === "rule" || type === "role");
    }
    return message || events.length ? { message, callId: entry.callId, events } : undefined;
  };
}
