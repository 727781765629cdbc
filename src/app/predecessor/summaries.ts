import { fingerprint } from "../../lib/text.ts";
import { PREDECESSOR, type Summary, SummaryStore } from "../../store/archive/summaries.ts";
import type { Inheritance } from "./inheritance.ts";
import type { Conversation, OldDatabase, OldSummary } from "./old-database.ts";

type Part = Pick<Summary, "depth" | "first" | "last" | "messages" | "startedAt" | "endedAt">;

const SUMMARY_ID = /^sum_[0-9a-f]{16}$/;

/** A session that moved between folders is in several of the predecessor's databases, with the same `seq`s. */
export function keyOf(sessionId: string, seq: number): string {
  return `predecessor:${sessionId}:${seq}`;
}

/** Keeps a conversation's summaries beside lcm's own, under their ids, over the same messages. True at the end. */
export function takeOverSummaries(inheritance: Inheritance, old: OldDatabase, conversation: Conversation): boolean {
  const { archive, redact } = inheritance.project;
  const part = `summaries/${conversation.sessionId}/${conversation.ref}`;
  if (String(conversation.summaries) === (inheritance.mark(part) ?? "0")) return true;
  const store = new SummaryStore(archive);
  for (const summary of old.summaries(conversation)) {
    const id = idOf(summary.id);
    if (store.withPrefix(id).length) continue;
    const isSaved = inheritance.transaction(() => {
      const session = archive.session(conversation.sessionId);
      const parts = partsOf(inheritance, old, conversation, summary);
      if (!session || parts.length === 0) return false;
      const span = parts.reduce(joined);
      const depth = span.depth + 1;
      const kind = depth ? "condensed" : "leaf";
      store.save({ ...span, id, session: session.ref, kind, depth, author: PREDECESSOR, text: redact(summary.text) });
      return true;
    });
    if (isSaved && inheritance.expired()) return false;
  }
  inheritance.setMark(part, String(conversation.summaries));
  return true;
}

/** None for a summary that may retell what was said off the record. */
function partsOf(inheritance: Inheritance, old: OldDatabase, conversation: Conversation, summary: OldSummary): Part[] {
  const { sessionId } = conversation;
  const store = new SummaryStore(inheritance.project.archive);
  const isBarred = old.timesUnder(summary).some((at) => inheritance.isOffTheRecord(sessionId, at));
  if (isBarred) return [];
  const messages = summary.seqs.flatMap((seq) => inheritance.inherited.whereIs(keyOf(sessionId, seq)) ?? []);
  return [
    ...messages.map(({ place, at }) => ({
      depth: -1,
      first: place,
      last: place,
      messages: 1,
      startedAt: at,
      endedAt: at,
    })),
    ...summary.children.flatMap((child) => store.withPrefix(idOf(child))),
  ];
}

function joined(a: Part, b: Part): Part {
  return {
    depth: Math.max(a.depth, b.depth),
    first: Math.min(a.first, b.first),
    last: Math.max(a.last, b.last),
    messages: a.messages + b.messages,
    startedAt: Math.min(a.startedAt, b.startedAt),
    endedAt: Math.max(a.endedAt, b.endedAt),
  };
}

function idOf(oldId: string): string {
  return SUMMARY_ID.test(oldId) ? oldId : `sum_${fingerprint(oldId).slice(0, 16)}`;
}
