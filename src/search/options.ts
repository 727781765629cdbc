import { LcmError } from "../lib/errors.ts";
import type { MemoryFilter } from "../store/memory/memory-finder.ts";
import type { ArchiveFilter } from "./hit.ts";
import { parseTimeBound } from "./time-bounds.ts";

const DEFAULT_LIMIT = 10;

/** `promoted` is memories; `episodic` is messages and summaries. */
export const LAYERS = ["promoted", "episodic"] as const;
export const SCOPES = ["all", "memories", "messages", "summaries"] as const;

export interface SearchOptions {
  /** At most this many from each layer; 10 by default. */
  limit?: number;
  offset?: number;
  layers?: (typeof LAYERS)[number][];
  scope?: (typeof SCOPES)[number];
  /** Memories must have each of these. Messages have none, so they are left out unless `layers` asks for them. */
  tags?: string[];
  /** A session's id, or its start. */
  sessionId?: string;
  /** A date, an ISO 8601 time, `today`, `yesterday` or an age such as `7d`. Both ends count. */
  since?: string;
  until?: string;
}

/** What to ask of each store: everything up to the page's end, and one more. A layer without a filter is left out. */
export interface SearchPlan {
  limit: number;
  offset: number;
  memories?: MemoryFilter & { limit: number };
  archive?: ArchiveFilter;
}

export function planSearch(options: SearchOptions): SearchPlan {
  const { limit = DEFAULT_LIMIT, offset = 0, scope = "all", tags = [] } = options;
  requireWholeNumber("limit", limit, 1);
  requireWholeNumber("offset", offset, 0);
  const since = options.since ? parseTimeBound(options.since, "start") : undefined;
  const until = options.until ? parseTimeBound(options.until, "end") : undefined;
  if (since !== undefined && until !== undefined && since > until) {
    throw new LcmError(`Nothing is both since ${options.since} and until ${options.until}. Swap them.`);
  }

  const common = { limit: offset + limit + 1, sessionId: options.sessionId?.trim() || undefined, since, until };
  const layers = options.layers?.length ? options.layers : LAYERS.slice(0, tags.length ? 1 : 2);
  const plan: SearchPlan = { limit, offset };
  if (layers.includes("promoted") && (scope === "all" || scope === "memories")) {
    // What was superseded is never shown to the agent again.
    plan.memories = { ...common, tags, statuses: ["active", "candidate"] };
  }
  if (layers.includes("episodic") && scope !== "memories") {
    plan.archive = { ...common, scope: scope === "all" ? undefined : scope };
  }
  return plan;
}

function requireWholeNumber(name: string, value: number, least: number): void {
  if (!Number.isSafeInteger(value) || value < least) {
    throw new LcmError(`The ${name} is ${value}. Give a whole number, ${least} or more.`);
  }
}
