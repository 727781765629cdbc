import type { Conversation, OldDatabase, OldSummary } from "../../agents/lossless-claude/database.ts";
import { guessSpeakers } from "../../agents/lossless-claude/speakers.ts";
import { summariseSession } from "../../archive/maintain.ts";
import { ORIGINAL_AGENT } from "../../domain/activity.ts";
import type { Message } from "../../domain/message.ts";
import { fingerprint } from "../../lib/text.ts";
import { countReplies, reachesBackTo } from "../../store/archive/inherited.ts";
import { PREDECESSOR, type Summary } from "../../store/archive/summaries.ts";
import { archivable } from "../import/archivable.ts";
import type { Inheritance } from "./takeover-run.ts";

/** Bounds the time under the write lock, and the work between two looks at a deadline. */
const BATCH = { messages: 200, characters: 300_000 };
/** Who speaks in a message depends on those before it. */
const LOOK_BACK = 8;
/** In place of the next `seq` to read, for a session whose transcript has been read. */
const TRANSCRIBED = "transcribed";
const SUMMARY_ID = /^sum_[0-9a-f]{16}$/;

type Span = Pick<Summary, "depth" | "first" | "last" | "messages" | "startedAt" | "endedAt">;

/** Archives what a conversation has gained since last time, then its summaries. True if it got to the end. */
export function takeOverConversation(inheritance: Inheritance, old: OldDatabase, conversation: Conversation): boolean {
  const part = `conversation/${conversation.sessionId}/${conversation.ref}`;
  for (let mark = inheritance.mark(part); mark !== TRANSCRIBED; mark = inheritance.mark(part)) {
    const from = Number(mark ?? 0);
    if (from > conversation.lastSeq) return takeOverSummaries(inheritance, old, conversation);
    if (inheritance.expired()) return false;
    const { messages, next } = readBatch(inheritance, old, conversation, from);
    const [opening] = from ? readBatch(inheritance, old, conversation, 0, 1).messages : messages;
    inheritance.transaction(() => {
      // Another process may be at the same work.
      if (inheritance.mark(part) !== mark) return;
      const { sessionId, replies } = conversation;
      const hasStart = hasTranscript(inheritance, sessionId, opening ?? messages[0]);
      const isTranscribed = hasStart && countReplies(inheritance.project.archive.messages(sessionId)) >= replies;
      if (!isTranscribed) {
        const known = hasStart ? inheritance.inherited.listTexts(sessionId) : undefined;
        archiveMessages(
          inheritance,
          sessionId,
          messages.filter(({ text }) => !known?.has(text)),
        );
      }
      inheritance.setMark(part, isTranscribed ? TRANSCRIBED : String(next));
    });
  }
  return true;
}

function readBatch(
  { project }: Inheritance,
  old: OldDatabase,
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
    const kept = archivable({ message, action }, project.redact, project.config.archive.toolOutput);
    if (kept) messages.push(kept);
    characters += kept?.text.length ?? 0;
    if (characters >= BATCH.characters) break;
  }
  return { messages, next };
}

function hasTranscript({ project, inherited }: Inheritance, sessionId: string, opening: Message | undefined): boolean {
  if (!opening || inherited.has(sessionId)) return false;
  // Its own first message is still there when a transcript has only continued the session.
  return !inherited.findMessage(opening.key) && reachesBackTo(opening, project.archive.messages(sessionId));
}

function archiveMessages(inheritance: Inheritance, sessionId: string, messages: Message[]): void {
  const { archive } = inheritance.project;
  const kept = messages.filter(({ at }) => !inheritance.isOffTheRecord(sessionId, at));
  if (kept.length === 0) return;
  if (!archive.session(sessionId)) {
    inheritance.inherited.note(sessionId);
    archive.noteSession({ id: sessionId, worktree: inheritance.place.worktree });
  }
  for (const message of kept) archive.add(message);
  summariseSession(inheritance.project, sessionId);
}

/** A session that moved between folders is in several of the predecessor's databases, with the same `seq`s. */
function makeMessageKey(sessionId: string, seq: number): string {
  return `predecessor:${sessionId}:${seq}`;
}

/** Keeps a conversation's summaries beside lcm's own, under their ids, over the same messages. True at the end. */
function takeOverSummaries(inheritance: Inheritance, old: OldDatabase, conversation: Conversation): boolean {
  const { archive, redact } = inheritance.project;
  const part = `summaries/${conversation.sessionId}/${conversation.ref}`;
  if (String(conversation.summaries) === (inheritance.mark(part) ?? "0")) return true;
  for (const summary of old.summaries(conversation)) {
    const id = toSummaryId(summary.id);
    if (archive.summaries.withPrefix(id).length) continue;
    const isSaved = inheritance.transaction(() => {
      const session = archive.session(conversation.sessionId);
      const sources = findSourceSpans(inheritance, old, conversation, summary);
      if (!session || sources.length === 0) return false;
      const span = sources.reduce(joinSpans);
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
    if (isSaved && inheritance.expired()) return false;
  }
  inheritance.setMark(part, String(conversation.summaries));
  return true;
}

/** None for a summary that may retell what was said off the record. */
function findSourceSpans(
  inheritance: Inheritance,
  old: OldDatabase,
  conversation: Conversation,
  summary: OldSummary,
): Span[] {
  const { sessionId } = conversation;
  const isBarred = old.timesUnder(summary).some((at) => inheritance.isOffTheRecord(sessionId, at));
  if (isBarred) return [];
  const messages = summary.seqs.flatMap(
    (seq) => inheritance.inherited.findMessage(makeMessageKey(sessionId, seq)) ?? [],
  );
  return [
    ...messages.map(({ place, at }) => ({
      depth: -1,
      first: place,
      last: place,
      messages: 1,
      startedAt: at,
      endedAt: at,
    })),
    ...summary.children.flatMap((child) => inheritance.project.archive.summaries.withPrefix(toSummaryId(child))),
  ];
}

function joinSpans(a: Span, b: Span): Span {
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
