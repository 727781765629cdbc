import type { Conversation, PredecessorDatabase, PredecessorSummary } from "../../agents/lossless-claude/database.ts";
import { guessSpeakers } from "../../agents/lossless-claude/speakers.ts";
import { summariseSession } from "../../archive/maintain.ts";
import { ORIGINAL_AGENT } from "../../domain/activity.ts";
import type { Message } from "../../domain/message.ts";
import { fingerprint } from "../../lib/text.ts";
import { countReplies, reachesBackTo } from "../../store/archive/inherited.ts";
import { PREDECESSOR, type Summary } from "../../store/archive/summaries.ts";
import { toArchivedMessage } from "../import/archivable.ts";
import type { TakeoverRun } from "./takeover-run.ts";

/** Bounds the time under the write lock, and the work between two looks at a deadline. */
const BATCH = { messages: 200, characters: 300_000 };
/** Who speaks in a message depends on those before it. */
const LOOK_BACK = 8;
/** Stored in place of the next `seq` to read, once the session's own transcript has been imported. */
const TRANSCRIBED = "transcribed";
const SUMMARY_ID = /^sum_[0-9a-f]{16}$/;

type SummaryExtent = Pick<Summary, "depth" | "first" | "last" | "messages" | "startedAt" | "endedAt">;

/** Archives what a conversation has gained since last time, then its summaries. True if it got to the end. */
export function takeOverConversation(
  takeover: TakeoverRun,
  old: PredecessorDatabase,
  conversation: Conversation,
): boolean {
  const part = `conversation/${conversation.sessionId}/${conversation.ref}`;
  for (let mark = takeover.mark(part); mark !== TRANSCRIBED; mark = takeover.mark(part)) {
    const from = Number(mark ?? 0);
    if (from > conversation.lastSeq) return takeOverSummaries(takeover, old, conversation);
    if (takeover.expired()) return false;
    const { messages, next } = readBatch(takeover, old, conversation, from);
    const [opening] = from ? readBatch(takeover, old, conversation, 0, 1).messages : messages;
    takeover.transaction(() => {
      // Another process may be at the same work.
      if (takeover.mark(part) !== mark) return;
      const { sessionId, replies } = conversation;
      const hasStart = hasTranscript(takeover, sessionId, opening ?? messages[0]);
      const isTranscribed = hasStart && countReplies(takeover.project.archive.messages(sessionId)) >= replies;
      if (!isTranscribed) {
        const known = hasStart ? takeover.inherited.listTexts(sessionId) : undefined;
        archiveMessages(
          takeover,
          sessionId,
          messages.filter(({ text }) => !known?.has(text)),
        );
      }
      takeover.setMark(part, isTranscribed ? TRANSCRIBED : String(next));
    });
  }
  return true;
}

function readBatch(
  { project }: TakeoverRun,
  old: PredecessorDatabase,
  conversation: Conversation,
  from: number,
  limit = BATCH.messages,
): { messages: Message[]; next: number } {
  const { sessionId, lastSeq } = conversation;
  const messages: Message[] = [];
  let next = lastSeq + 1;
  let characters = 0;
  const lookBack = Math.min(from, LOOK_BACK);
  for (const [row, speech] of guessSpeakers(old.messages(conversation, from - lookBack, lookBack + limit))) {
    if (row.seq < from) continue;
    next = row.seq + 1;
    if (!speech) continue;
    const { role, text, action } = speech;
    const message = {
      key: makeMessageKey(sessionId, row.seq),
      agent: ORIGINAL_AGENT,
      sessionId,
      at: Math.min(row.at, Date.now()),
      role,
      text,
    };
    const kept = toArchivedMessage({ message, action }, project.redact, project.config.archive.toolOutput);
    if (kept) messages.push(kept);
    characters += kept?.text.length ?? 0;
    if (characters >= BATCH.characters) break;
  }
  return { messages, next };
}

function hasTranscript({ project, inherited }: TakeoverRun, sessionId: string, opening: Message | undefined): boolean {
  if (!opening || inherited.has(sessionId)) return false;
  // Its own first message is still there when a transcript has only continued the session.
  return !inherited.findMessage(opening.key) && reachesBackTo(opening, project.archive.messages(sessionId));
}

function archiveMessages(takeover: TakeoverRun, sessionId: string, messages: Message[]): void {
  const { archive } = takeover.project;
  const kept = messages.filter(({ at }) => !takeover.isOffTheRecord(sessionId, at));
  if (kept.length === 0) return;
  if (!archive.session(sessionId)) {
    takeover.inherited.note(sessionId);
    archive.noteSession({ id: sessionId, worktree: takeover.place.worktree });
  }
  for (const message of kept) archive.add(message);
  summariseSession(takeover.project, sessionId);
}

/** A session that moved between folders is in several of the predecessor's databases, with the same `seq`s. */
function makeMessageKey(sessionId: string, seq: number): string {
  return `predecessor:${sessionId}:${seq}`;
}

/** Keeps a conversation's summaries beside lcm's own, under their ids, over the same messages. True at the end. */
function takeOverSummaries(takeover: TakeoverRun, old: PredecessorDatabase, conversation: Conversation): boolean {
  const { archive, redact } = takeover.project;
  const part = `summaries/${conversation.sessionId}/${conversation.ref}`;
  if (String(conversation.summaries) === (takeover.mark(part) ?? "0")) return true;
  for (const summary of old.summaries(conversation)) {
    const id = toSummaryId(summary.id);
    if (archive.summaries.withPrefix(id).length) continue;
    const isSaved = takeover.transaction(() => {
      const session = archive.session(conversation.sessionId);
      const sources = findSourceSpans(takeover, old, conversation, summary);
      if (!session || sources.length === 0) return false;
      const span = sources.reduce(joinExtents);
      const depth = span.depth + 1;
      const kind = depth ? "condensed" : "leaf";
      archive.summaries.save({
        ...span,
        id,
        session: session.ref,
        kind,
        depth,
        author: PREDECESSOR,
        text: redact(summary.text),
      });
      return true;
    });
    if (isSaved && takeover.expired()) return false;
  }
  takeover.setMark(part, String(conversation.summaries));
  return true;
}

/** None for a summary that may retell what was said off the record. */
function findSourceSpans(
  takeover: TakeoverRun,
  old: PredecessorDatabase,
  conversation: Conversation,
  summary: PredecessorSummary,
): SummaryExtent[] {
  const { sessionId } = conversation;
  const isBarred = old.timesUnder(summary).some((at) => takeover.isOffTheRecord(sessionId, at));
  if (isBarred) return [];
  const messages = summary.seqs.flatMap((seq) => takeover.inherited.findMessage(makeMessageKey(sessionId, seq)) ?? []);
  return [
    ...messages.map(({ place, at }) => ({
      depth: -1,
      first: place,
      last: place,
      messages: 1,
      startedAt: at,
      endedAt: at,
    })),
    ...summary.children.flatMap((child) => takeover.project.archive.summaries.withPrefix(toSummaryId(child))),
  ];
}

function joinExtents(a: SummaryExtent, b: SummaryExtent): SummaryExtent {
  return {
    depth: Math.max(a.depth, b.depth),
    first: Math.min(a.first, b.first),
    last: Math.max(a.last, b.last),
    messages: a.messages + b.messages,
    startedAt: Math.min(a.startedAt, b.startedAt),
    endedAt: Math.max(a.endedAt, b.endedAt),
  };
}

function toSummaryId(oldId: string): string {
  return SUMMARY_ID.test(oldId) ? oldId : `sum_${fingerprint(oldId).slice(0, 16)}`;
}
