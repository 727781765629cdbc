// Messages are only ever appended, so only the last summary at each depth can change. That keeps an update cheap, and
// it keeps every id that was handed out alive.
import { renderMessage } from "../domain/message.ts";
import { fingerprint } from "../lib/text.ts";
import type { Archive, ArchivedMessage, ArchivedSession } from "../store/archive/archive.ts";
import { LOCAL, type Summary, type SummaryStore } from "../store/archive/summaries.ts";
import { summariseMessages, summariseSpan } from "./local.ts";

const FAN_OUT = 8;
const CHARACTERS_PER_TOKEN = 4;
/** A leaf that is this full ends early where a new request begins. */
const NEARLY_FULL = 0.75;

/** The consecutive messages under one leaf. */
type Run = [ArchivedMessage, ...ArchivedMessage[]];

/** Brings a session's summaries up to date with its messages, locally. */
export function growSummaries(archive: Archive, session: ArchivedSession, leafTokens: number): void {
  const store = archive.summaries;
  archive.db.transaction(() => {
    const open = store.latest(session.ref, 0);
    for (const run of splitRuns(archive.messages(session.id, open && open.first - 1), leafTokens)) {
      const last = lastItem(run);
      if (last.place === open?.last) continue;
      store.save(makeLeaf(run, session));
      if (last.role === "compaction" && !last.subagentId) store.save(makeCompactionSummary(last, session, store));
    }

    for (let depth = 1; ; depth++) {
      const parent = store.latest(session.ref, depth);
      const children = store.level(session.ref, depth - 1, parent?.first ?? 0);
      if (!parent && children.length <= 1) return;
      for (let start = 0; start < children.length; start += FAN_OUT) {
        const group = children.slice(start, start + FAN_OUT);
        if (lastItem(group).last !== parent?.last) store.save(makeCondensed(archive, session, group));
      }
    }
  });
}

/** Cuts messages into runs of about `tokens`. A cut depends only on the messages up to it, so it never moves. */
function* splitRuns(messages: Iterable<ArchivedMessage>, tokens: number): Generator<Run> {
  let run: Run | undefined;
  let size = 0;
  for (const message of messages) {
    if (run && !endsBetween(lastItem(run), message, size / (tokens * CHARACTERS_PER_TOKEN))) {
      run.push(message);
    } else {
      if (run) yield run;
      run = [message];
      size = 0;
    }
    size += renderMessage(message).length;
  }
  if (run) yield run;
}

function endsBetween(previous: ArchivedMessage, next: ArchivedMessage, fullness: number): boolean {
  if (previous.role === "compaction") return true;
  // Cut off from what follows, a remark before a call would read as the final reply, and an answer as a request.
  if (previous.role === "assistant" && next.role === "tool") return false;
  if (previous.action === "question" && next.role === "user") return false;
  const beginsAnew = next.role === "user" || next.subagentId !== previous.subagentId;
  return fullness >= (beginsAnew ? NEARLY_FULL : 1);
}

function makeLeaf(run: Run, session: ArchivedSession): Summary {
  return {
    id: deriveId("leaf", run[0].id),
    session: session.ref,
    kind: "leaf",
    depth: 0,
    author: LOCAL,
    ...joinExtents(
      run.map(({ place, at }) => ({ first: place, last: place, messages: 1, startedAt: at, endedAt: at })),
    ),
    text: summariseMessages(run, session.worktree),
  };
}

function makeCondensed(archive: Archive, session: ArchivedSession, children: Summary[]): Summary {
  const { id, depth } = children[0] as Summary;
  const extent = joinExtents(children);
  const text = summariseSpan(archive, session, extent);
  const kind = "condensed";
  return { id: deriveId(kind, id), session: session.ref, kind, depth: depth + 1, author: LOCAL, ...extent, text };
}

/** It covers what the client summarised: all since the compaction before. */
function makeCompactionSummary({ id, text }: ArchivedMessage, { ref }: ArchivedSession, store: SummaryStore): Summary {
  const leaves = store.level(ref, 0, (store.lastCompaction(ref) ?? 0) + 1);
  const kind = "compaction";
  return { id: deriveId(kind, id), session: ref, kind, depth: 1, author: "client", ...joinExtents(leaves), text };
}

type Extent = Pick<Summary, "first" | "last" | "messages" | "startedAt" | "endedAt">;

function joinExtents(parts: Extent[]): Extent {
  const { first, last, messages, startedAt, endedAt } = parts.reduce((span, part) => ({
    first: span.first,
    last: part.last,
    messages: span.messages + part.messages,
    startedAt: Math.min(span.startedAt, part.startedAt),
    endedAt: Math.max(span.endedAt, part.endedAt),
  }));
  return { first, last, messages, startedAt, endedAt };
}

function deriveId(kind: Summary["kind"], startId: string): string {
  return `sum_${fingerprint(kind, startId).slice(0, 16)}`;
}

function lastItem<Item>(items: Item[]): Item {
  return items[items.length - 1] as Item;
}
