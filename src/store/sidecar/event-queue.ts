import { ORIGINAL_AGENT } from "../../domain/activity.ts";
import { type Event, type Observed, observes, PRIORITY } from "../../domain/event.ts";
import { asObject, parseJson } from "../../lib/json.ts";
import type { Database } from "../database/database.ts";
import { isoTime, sqlTime } from "./schema.ts";

/** A session's main agent, or one of its subagents. Each has its own sequence of tool calls. */
export function getLane({ sessionId, subagentId }: { sessionId: string; subagentId?: string }): string {
  return subagentId ? `${sessionId}/${subagentId}` : sessionId;
}

/** A lane of their own lets a session's objections be found by the lanes' index. */
const getObjectionLane = (sessionId: string): string => `${sessionId}#objections`;

/** An event that was read back from disk, or undefined if it is none. */
export function reviveEvent(value: unknown): Event | undefined {
  // Events of sidecar version 4, which may also lie in the spool, name no agent and call a subagent `agentId`.
  const { agentId, ...event } = asObject(value);
  event.agent ??= ORIGINAL_AGENT;
  if (agentId) event.subagentId = agentId;
  const isNamed = [event.key, event.sessionId, event.hook].every((field) => typeof field === "string");
  const isKnown = Object.hasOwn(PRIORITY, String(asObject(event.observation).type));
  return isNamed && isKnown && typeof event.at === "number" ? (event as unknown as Event) : undefined;
}

export interface QueueCounts {
  captured: number;
  unprocessed: number;
  lastCaptureAt?: string;
  oldestUnprocessedAt?: string;
}

/** The events that wait for promotion, and those of the last days. */
export class EventQueue {
  constructor(private readonly db: Database) {}

  /** A known key adds nothing. A rule's is queued again, since saying it once more may undo its reversal. */
  add(events: Event[]): void {
    const now = sqlTime(Date.now());
    this.db.transaction(() => {
      for (const [index, event] of events.entries()) {
        const { type } = event.observation;
        const opensCall = event.call && event.call.id !== events[index - 1]?.call?.id;
        this.db.run(
          `INSERT INTO events (key, session_id, type, category, data, priority, source_hook, created_at, happened_at, lane, agent)
           VALUES (?1, ?2, ?3, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
           ON CONFLICT (key) DO UPDATE SET data = excluded.data, happened_at = excluded.happened_at, processed_at = NULL
           WHERE type = 'rule' AND lane IS NULL AND excluded.happened_at > happened_at`,
          event.key,
          event.sessionId,
          type,
          JSON.stringify(event),
          PRIORITY[type],
          event.hook,
          now,
          event.at,
          type === "objection" ? getObjectionLane(event.sessionId) : opensCall ? getLane(event) : null,
          event.agent,
        );
      }
    });
  }

  /** Unprocessed events up to a priority: the most important first, and those in the order they happened. */
  waiting(lowestPriority: number, limit: number): Event[] {
    return this.events(
      `SELECT data FROM events WHERE processed_at IS NULL AND priority <= ? AND key IS NOT NULL
       ORDER BY priority, happened_at, event_id LIMIT ?`,
      lowestPriority,
      limit,
    );
  }

  markProcessed(events: Event[]): void {
    this.db.run(
      "UPDATE events SET processed_at = ? WHERE key IN (SELECT value FROM json_each(?))",
      sqlTime(Date.now()),
      JSON.stringify(events.map((event) => event.key)),
    );
  }

  /** Queues again what has been processed. Events that the ledger has recorded are not learned twice. */
  requeue(): void {
    this.db.run("UPDATE events SET processed_at = NULL WHERE key IS NOT NULL AND processed_at IS NOT NULL");
  }

  /** The id of the event that was queued last. It stays the same until another call arrives. */
  lastId(): number {
    return this.db.value<number>("SELECT max(event_id) FROM events") ?? 0;
  }

  lastCallAt(lane: string): number | undefined {
    return this.db.value<number>("SELECT max(happened_at) FROM events WHERE lane = ?", lane);
  }

  /** The calls of a lane that failed between two times, or within so many calls before and after. In order. */
  failures(lane: string, from: number, to: number, before: number, after: number): { key: string; at: number }[] {
    const times = "SELECT happened_at FROM events WHERE lane = ?1 AND happened_at";
    return this.db.all(
      `SELECT key, happened_at AS at FROM events WHERE lane = ?1 AND type = 'error'
       AND happened_at >= coalesce((${times} < ?2 ORDER BY happened_at DESC LIMIT 1 OFFSET ?4 - 1), 0)
       AND happened_at <= coalesce((${times} > ?3 ORDER BY happened_at LIMIT 1 OFFSET ?5 - 1), 9e999)
       ORDER BY happened_at`,
      ...[lane, from, to, before, after],
    );
  }

  /** One event for each tool call of a lane between two times, and for up to `margin` calls on either side. */
  calls(lane: string, from: number, to: number, margin: number): Event[] {
    const select = "SELECT data FROM events WHERE lane = ? AND happened_at";
    const before = this.events(`${select} < ? ORDER BY happened_at DESC, event_id DESC LIMIT ?`, lane, from, margin);
    return [
      ...before.reverse(),
      ...this.events(`${select} BETWEEN ? AND ? ORDER BY happened_at, event_id`, lane, from, to),
      ...this.events(`${select} > ? ORDER BY happened_at, event_id LIMIT ?`, lane, to, margin),
    ];
  }

  /** A session's objections between two times, and the last one before. */
  objections(sessionId: string, from: number, to: number): Event<Observed<"objection">>[] {
    return this.calls(getObjectionLane(sessionId), from, to, 1).filter((event) => observes(event, "objection"));
  }

  /** True even when every event has since been pruned. */
  hasEverCaptured(): boolean {
    return this.db.get("SELECT 1 FROM sqlite_sequence WHERE name = 'events'") !== undefined;
  }

  counts(): QueueCounts {
    const row = this.db.get<{ captured: number; unprocessed: number; last: string | null; oldest: string | null }>(
      `SELECT count(*) AS captured, count(*) FILTER (WHERE processed_at IS NULL) AS unprocessed,
         max(created_at) AS last, min(created_at) FILTER (WHERE processed_at IS NULL) AS oldest FROM events`,
    );
    return {
      captured: row?.captured ?? 0,
      unprocessed: row?.unprocessed ?? 0,
      lastCaptureAt: row?.last ? isoTime(row.last) : undefined,
      oldestUnprocessedAt: row?.oldest ? isoTime(row.oldest) : undefined,
    };
  }

  private events(sql: string, ...values: (string | number)[]): Event[] {
    return this.db.column<string>(sql, ...values).map((data) => {
      const event = reviveEvent(parseJson(data));
      if (event) return event;
      throw this.db.damaged("an event in it cannot be read");
    });
  }
}
