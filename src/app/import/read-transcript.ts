import { existsSync } from "node:fs";
import type { Agent, BadLine, Entry, Transcript } from "../../agents/agent.ts";
import { capture } from "../../capture/capture.ts";
import { hashErrors, readErrorOutput } from "../../capture/error-lines.ts";
import type { Event } from "../../domain/event.ts";
import { type Message, mapLabels, type SessionLabels } from "../../domain/message.ts";
import { memoize } from "../../lib/memoize.ts";
import { redactReply } from "../../lib/privacy/answers.ts";
import { clip } from "../../lib/text.ts";
import type { OpenProject } from "../../project/open.ts";
import { createSessionRedactor } from "../../project/session-secrets.ts";
import { eventKeys } from "../../store/sidecar/retention.ts";
import { createExclusionTest, markFailedEdits, toArchivedMessage } from "./archivable.ts";

/** Bounds the memory held, the time under the write lock, and the work between two looks at a deadline. */
const FULL: Load = { items: 1000, characters: 500_000, bytes: 8 * 1024 * 1024 };
const REMEMBERED_TEXTS = 256;
const LONGEST_LABEL = 200;

export interface Item {
  message?: Message;
  /** Of the tool call that the message makes. */
  callId?: string;
  rewindsTo?: string;
  /** The hashes of the errors that the user pasted here, or that a command printed. */
  errors: string[];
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
  headless?: boolean;
  labels?: SessionLabels;
  /** Missing when the batch ends within the first page that it has read. */
  cursor?: string;
  /** Set when the transcript is known to end here. */
  isLast?: boolean;
  items: Item[];
  load: Load;
  badLines: BadLine[];
}

function isFull({ items, characters, bytes }: Load): boolean {
  return items >= FULL.items || characters >= FULL.characters || bytes >= FULL.bytes;
}

/**
 * Reads a session's transcript on from its cursor, and each of its subagents' at the point where that one began. The
 * caller stores the batches in order, and may stop after any.
 */
export function* readSession(target: OpenProject, agent: Agent, [own, ...subagents]: Transcript[]): Generator<Batch> {
  if (!own) return;
  const { cursors } = target.project;
  const waiting = subagents
    .flatMap((transcript) => {
      const [page] = agent.history.read(transcript, cursors.get(transcript.location));
      return page ? { transcript, at: page.entries[0]?.message.at ?? Number.MAX_SAFE_INTEGER } : [];
    })
    .sort((a, b) => a.at - b.at);
  const { location, sessionId } = own;
  const startBatch = (): Batch => {
    const load = { items: 0, characters: 0, bytes: 0 };
    return { agent: agent.id, location, sessionId, worktree: target.place.worktree, items: [], load, badLines: [] };
  };
  const toItem = itemMaker(target);
  const isOffTheRecord = createExclusionTest(target.project);
  let latest: Pick<Message, "sessionId" | "at" | "role"> = { sessionId, at: Date.now(), role: "user" };
  let hasGap = false;
  let batch = startBatch();
  // A subagent's messages may be older than the first prompt. They wait, so that the session's first stored message is
  // its own.
  let hasBegun = cursors.get(location) !== undefined;
  for (const page of agent.history.read(own, cursors.get(location))) {
    const isOurs = page.folders?.map((folder) => target.project.serves(folder)) ?? [];
    // The client's summary and title would retell what was said in another project.
    const wasElsewhere = isOurs.includes(false);
    for (const entry of isOurs.at(-1) === false ? [] : markFailedEdits(page.entries)) {
      if (wasElsewhere && entry.message.role === "compaction") continue;
      for (let next = waiting[0]; hasBegun && next && next.at < entry.message.at; next = waiting[0]) {
        // Its cursor is still that of the page before. If that is read again, its messages are known and skipped.
        if (batch.cursor || batch.items.length) yield { ...batch, headless: page.headless };
        batch = startBatch();
        waiting.shift();
        yield* readSession(target, agent, [next.transcript]);
      }
      latest = entry.message;
      hasGap ||= isOffTheRecord(latest);
      const item = toItem(entry);
      if (!item) continue;
      hasBegun = true;
      batch.load.items = batch.items.push(item);
      batch.load.characters += item.message?.text.length ?? 0;
    }
    batch.cursor = page.cursor;
    batch.headless = page.headless;
    // A title retells the conversation as a compaction summary does, so the same pauses and purges bar it.
    if (!wasElsewhere && !hasGap && !isOffTheRecord({ ...latest, role: "compaction" })) {
      const redact = createSessionRedactor(target.project.home, sessionId, target.project.redact);
      batch.labels = mapLabels(page.labels ?? {}, (text) => clip(redact(text), LONGEST_LABEL));
    }
    batch.load.bytes += page.bytes;
    for (const line of page.badLines) batch.badLines.push(line);
    if (!isFull(batch.load)) continue;
    yield batch;
    batch = startBatch();
  }
  if (batch.cursor) yield { ...batch, isLast: true };
  for (const { transcript } of waiting) yield* readSession(target, agent, [transcript]);
}

function itemMaker({ project, place }: OpenProject): (entry: Entry) => Item | undefined {
  const { config } = project;
  // A prompt, command or path is redacted for the archive, and again for its event.
  const redactAlone = memoize(project.redact, REMEMBERED_TEXTS);
  const redactors = memoize((sessionId: string) => createSessionRedactor(project.home, sessionId, redactAlone), 1);
  const isOffTheRecord = createExclusionTest(project);
  let remark: string | undefined;
  return (entry) => {
    const { role, text, sessionId } = entry.message;
    const redact = redactors(sessionId);
    if (role === "user" && entry.activity?.kind === "prompt") {
      entry.message.text = redactReply(() => remark ?? project.archive.lastRemark(sessionId), text, redact);
    }
    if (role === "assistant" || role === "user") remark = role === "user" ? "" : text;
    if (isOffTheRecord(entry.message)) return undefined;
    const message = toArchivedMessage(entry, redact, config.archive.toolOutput);
    const events = entry.activity ? capture(entry.activity, place, redact) : [];
    if (message?.role === "user" && entry.activity) {
      message.statesNothing = !events.some(({ observation: { type } }) => type === "rule" || type === "role");
    }
    // A prompt's key is its redacted words. If one of them proved to be a secret only later, the hook used another key.
    if (entry.activity?.kind === "prompt" && redact(entry.activity.text) !== redactAlone(entry.activity.text)) {
      const key = capture(entry.activity, place, redactAlone)[0]?.key;
      if (key && existsSync(project.files.sidecar) && eventKeys(project.sidecar, sessionId).includes(key))
        events.length = 0;
    }
    const shown = message?.role === "user" ? message.text : readErrorOutput(entry.activity, events);
    const errors = entry.message.subagentId ? [] : hashErrors(shown, redact);
    return message || events.length
      ? { message, callId: entry.callId, rewindsTo: entry.rewindsTo, errors, events }
      : undefined;
  };
}
