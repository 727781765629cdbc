import type { Role } from "../domain/message.ts";
import type { Snippet } from "../lib/language/snippet.ts";

export interface ArchiveFilter {
  limit: number;
  /** A session's id, or its start. */
  sessionId?: string;
  /** Milliseconds since the epoch; both ends count. */
  since?: number;
  until?: number;
  scope?: "messages" | "summaries";
}

/** A message or summary that was found. */
export interface Hit extends Snippet {
  id: string;
  sessionId: string;
  role: Role | "summary";
  /** ISO 8601. */
  at: string;
  score: number;
  /** The user rewound the session to before this message. */
  isAbandoned?: boolean;
}

/** Whether any of the time from `start` to `end` is within the filter's dates. */
export function overlaps({ since = -Infinity, until = Infinity }: ArchiveFilter, start: number, end = start): boolean {
  return end >= since && start <= until;
}
