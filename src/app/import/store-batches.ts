import { reviseSession, summariseSession } from "../../archive/maintain.ts";
import { type Event, isRoutine } from "../../domain/event.ts";
import type { Message } from "../../domain/message.ts";
import { withdrawPeriod } from "../../learn/erase.ts";
import type { Project } from "../../project/project.ts";
import type { Stretch } from "../../store/archive/archive.ts";
import { PredecessorSessions } from "../../store/archive/inherited.ts";
import { MessageCopy } from "../../store/archive/message-copy.ts";
import { noteForksReadFirst } from "./forks.ts";
import type { Batch } from "./read-transcript.ts";

/** What was new in a batch. */
export interface Stored {
  batch: Omit<Batch, "items">;
  messages: number;
  events: Event[];
}

/** By id, the sessions that gained a message, each with the stretches that the user has rewound. */
type Grown = Map<string, Stretch[]>;

/**
 * Puts batches into the archive with their cursors, and hands over their events before that is committed: were a
 * cursor to move without them, they would be lost. After a kill, nothing is lost or doubled.
 */
export function storeBatches(
  project: Project,
  batches: Iterable<Batch>,
  handOver: (events: Event[]) => void,
): Stored[] {
  return project.transaction(() => {
    const grown: Grown = new Map();
    const stored = Array.from(batches, (batch) => storeBatch(project, batch, grown));
    for (const [sessionId, abandoned] of grown) {
      summariseSession(project, sessionId);
      if (abandoned.length) reviseSession(project, sessionId, abandoned);
      else new MessageCopy(project.archive).append(sessionId);
    }
    const isKept = ({ sessionId, at }: Event): boolean =>
      !grown.get(sessionId)?.some(({ from, to }) => from < at && at < to);
    const events = stored.flatMap(({ events }) => events).filter(isKept);
    if (events.length) handOver(events);
    return stored;
  });
}

function storeBatch(project: Project, { items, ...batch }: Batch, grown: Grown): Stored {
  const { archive, memories, cursors } = project;
  const { agent, location, cursor, worktree, headless } = batch;
  const stored: Stored = { batch, messages: 0, events: [] };
  const knownKeys: string[] = [];
  const knownCalls = new Map<string, Message>();
  const isNew = (event: Event): boolean => {
    const known = event.call && knownCalls.get(event.call.id);
    if (known && (isRoutine(event) || archive.hasTombstone(known))) return false;
    if (isRoutine(event)) return true;
    // A known rule is queued all the same, in case it was typed again after its reversal.
    return event.observation.type === "rule" || !memories.ledger.has(event.key);
  };
  if (cursor) cursors.set(location, cursor);
  const said = items.flatMap(({ message }) => message ?? []);
  const inherited = new PredecessorSessions(archive).giveWayTo(said, batch.isLast === true);
  const sessionIds = new Set<string>();
  let isRepeat = false;
  for (const { message, callId, rewindsTo, errors, events } of items) {
    if (message && !inherited.has(message.text)) {
      // A known message is a fork's copy or was purged. In both cases its events must not count again.
      isRepeat = !archive.add(message);
      if (isRepeat) {
        knownKeys.push(message.key);
        if (callId) knownCalls.set(callId, message);
        continue;
      }
      stored.messages++;
      sessionIds.add(message.sessionId);
      const abandoned = (rewindsTo && archive.markAbandoned(rewindsTo, message.key)) || undefined;
      if (abandoned) withdrawPeriod(project, message.sessionId, abandoned);
      grown.set(message.sessionId, (grown.get(message.sessionId) ?? []).concat(abandoned ?? []));
    }
    if (errors.length && !isRepeat) archive.noteErrors(batch.sessionId, errors);
    stored.events.push(...events.filter(isNew));
  }
  for (const id of sessionIds) archive.noteSession({ id, agent, worktree, headless, location });
  const isArchived = sessionIds.has(batch.sessionId) || archive.session(batch.sessionId);
  if (batch.labels && isArchived) archive.noteSession({ id: batch.sessionId, ...batch.labels });
  noteForksReadFirst(archive, batch, knownKeys);
  return stored;
}
