import type { Agent, BadLine, Entry, Transcript } from "../../agents/agent.ts";
import { capture } from "../../capture/capture.ts";
import type { Event } from "../../domain/event.ts";
import type { Message } from "../../domain/message.ts";
import { memoize } from "../../lib/memoize.ts";
import { redactReply } from "../../lib/privacy/answers.ts";
import { archivable } from "./archivable.ts";
import { offTheRecord } from "./off-the-record.ts";
import type { OpenProject } from "./open-project.ts";

/** Bounds the memory held, the time under the write lock, and the work between two looks at a deadline. */
const FULL: Load = { items: 1000, characters: 500_000, bytes: 8 * 1024 * 1024 };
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
export interface Batch extends Transcript {
  agent: string;
  worktree: string;
  headless: boolean;
  cursor: string;
  items: Item[];
  load: Load;
  badLines: BadLine[];
}

export function isFull({ items, characters, bytes }: Load): boolean {
  return items >= FULL.items || characters >= FULL.characters || bytes >= FULL.bytes;
}

/** Reads a transcript on from its cursor. The caller stores the batches in order, and may stop after any. */
export function* readTranscript(target: OpenProject, agent: Agent, transcript: Transcript): Generator<Batch> {
  const { location, sessionId } = transcript;
  const { worktree } = target.place;
  const itemOf = itemMaker(target);
  let batch: Batch | undefined;
  for (const page of agent.history.read(transcript, target.project.cursors.get(location))) {
    const { cursor, headless } = page;
    const { items = [], load = { items: 0, characters: 0, bytes: 0 }, badLines = [] } = batch ?? {};
    const isElsewhere = page.folder && !target.project.serves(page.folder);
    for (const item of isElsewhere ? [] : page.entries.map(itemOf)) {
      if (!item) continue;
      load.items = items.push(item);
      load.characters += item.message?.text.length ?? 0;
    }
    load.bytes += page.bytes;
    for (const line of page.badLines) badLines.push(line);
    batch = { agent: agent.id, location, sessionId, worktree, headless, cursor, items, load, badLines };
    if (!isFull(load)) continue;
    yield batch;
    batch = undefined;
  }
  if (batch) yield batch;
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
