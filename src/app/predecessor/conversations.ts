import { growSummaries } from "../../archive/grow.ts";
import { ORIGINAL_AGENT } from "../../domain/activity.ts";
import type { Message } from "../../domain/message.ts";
import { reachesBackTo, repliesIn } from "../../store/archive/inherited.ts";
import { archivable } from "../import/archivable.ts";
import type { Inheritance } from "./inheritance.ts";
import type { Conversation, OldDatabase } from "./old-database.ts";
import { speechesIn } from "./speakers.ts";
import { keyOf, takeOverSummaries } from "./summaries.ts";

/** Bounds the time under the write lock, and the work between two looks at a deadline. */
const BATCH = { messages: 200, characters: 300_000 };
/** Who speaks in a message depends on those before it. */
const LOOK_BACK = 8;
/** In place of the next `seq` to read, for a session whose transcript has been read. */
const TRANSCRIBED = "transcribed";

/** Archives what a conversation has gained since last time, then its summaries. True if it got to the end. */
export function takeOverConversation(inheritance: Inheritance, old: OldDatabase, conversation: Conversation): boolean {
  const part = `conversation/${conversation.sessionId}/${conversation.ref}`;
  for (let mark = inheritance.mark(part); mark !== TRANSCRIBED; mark = inheritance.mark(part)) {
    const from = Number(mark ?? 0);
    if (from > conversation.lastSeq) return takeOverSummaries(inheritance, old, conversation);
    if (inheritance.expired()) return false;
    const { messages, next } = batchFrom(inheritance, old, conversation, from);
    const [opening] = from ? batchFrom(inheritance, old, conversation, 0, 1).messages : messages;
    inheritance.transaction(() => {
      // Another process may be at the same work.
      if (inheritance.mark(part) !== mark) return;
      const { sessionId, replies } = conversation;
      const hasStart = hasTranscript(inheritance, sessionId, opening ?? messages[0]);
      const isTranscribed = hasStart && repliesIn(inheritance.project.archive.messages(sessionId)) >= replies;
      if (!isTranscribed) {
        const known = hasStart ? inheritance.inherited.textsOf(sessionId) : undefined;
        store(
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

function batchFrom(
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
  for (const [row, speech] of speechesIn(old.messages(conversation, from - lookBack, lookBack + limit))) {
    if (row.seq < from) continue;
    next = row.seq + 1;
    if (!speech) continue;
    const { role, text, action } = speech;
    const message = {
      key: keyOf(sessionId, row.seq),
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
  return !inherited.whereIs(opening.key) && reachesBackTo(opening, project.archive.messages(sessionId));
}

function store(inheritance: Inheritance, sessionId: string, messages: Message[]): void {
  const { archive, config } = inheritance.project;
  const kept = messages.filter(({ at }) => !inheritance.isOffTheRecord(sessionId, at));
  if (kept.length === 0) return;
  if (!archive.session(sessionId)) {
    inheritance.inherited.note(sessionId);
    archive.noteSession({ id: sessionId, worktree: inheritance.place.worktree });
  }
  for (const message of kept) archive.add(message);
  archive.index();
  const session = archive.session(sessionId);
  if (session) growSummaries(archive, session, config.compaction.leafTokens);
}
