import { summariseSession } from "../../archive/maintain.ts";
import { type Event, isRoutine } from "../../domain/event.ts";
import type { Message } from "../../domain/message.ts";
import { Backup } from "../../store/archive/backup.ts";
import { Inherited } from "../../store/archive/inherited.ts";
import type { Project } from "../../store/project/project.ts";
import { type Batch, isFull } from "./read-transcript.ts";

/** What was new in a batch. */
export interface Stored {
  batch: Omit<Batch, "items">;
  messages: number;
  events: Event[];
}

/**
 * Puts batches into the archive with their cursors, and hands over their events before that is committed: were a
 * cursor to move without them, they would be lost. After a kill, nothing is lost or doubled.
 */
export function storeBatches(
  project: Project,
  batches: Iterable<Batch>,
  handOver: (events: Event[]) => void,
): Stored[] {
  const { archive } = project;
  return project.transaction(() => {
    const grown = new Set<string>();
    const stored = Array.from(batches, (batch) => store(project, batch, grown));
    for (const sessionId of grown) {
      summariseSession(project, sessionId);
      new Backup(archive).append(sessionId);
    }
    const events = stored.flatMap(({ events }) => events);
    if (events.length) handOver(events);
    return stored;
  });
}

/** Adds to `grown` the ids of the sessions that gained a message. */
function store({ archive, memories, cursors }: Project, { items, ...batch }: Batch, grown: Set<string>): Stored {
  const { location, cursor, worktree, headless } = batch;
  const events: Event[] = [];
  const agents = new Map<string, string>();
  const knownCalls = new Map<string, Message>();
  const isNew = (event: Event): boolean => {
    const known = event.call && knownCalls.get(event.call.id);
    if (known && (isRoutine(event) || archive.isBarred(known))) return false;
    if (isRoutine(event)) return true;
    // A known rule is queued all the same, in case it was typed again after its reversal.
    return event.observation.type === "rule" || !memories.ledger.has(event.key);
  };
  let messages = 0;
  cursors.set(location, cursor);
  const said = items.flatMap(({ message }) => message ?? []);
  const inherited = new Inherited(archive).giveWayTo(said, !isFull(batch.load));
  for (const item of items) {
    if (item.message && inherited.has(item.message.text)) item.message = undefined;
    // A known message is a fork's copy, or was purged: either way what came of it must not count again.
    if (item.message && !archive.add(item.message)) {
      if (item.callId) knownCalls.set(item.callId, item.message);
      continue;
    }
    if (item.message) agents.set(item.message.sessionId, item.message.agent);
    messages += Number(item.message !== undefined);
    events.push(...item.events.filter(isNew));
  }
  for (const [id, agent] of agents) {
    archive.noteSession({ id, agent, worktree, headless });
    grown.add(id);
  }
  return { batch, messages, events };
}
