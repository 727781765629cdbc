import { type FixStep, getTeammate, type MemoryOutcome, type Source } from "../../domain/fact.ts";
import { getFolder, type Kind, type Memory, type Origin, type Status } from "../../domain/memory.ts";
import { formatIso } from "../../lib/clock.ts";
import type { MemoryStore } from "./memory-store.ts";

/** A memory as `--json`, the tools and the library give it. Times are ISO 8601. */
export interface MemoryReport {
  id: string;
  project: string;
  text: string;
  /** The folder that a rule is for, relative to the project. */
  folder?: string;
  confidence: number;
  tags: string[];
  kind: Kind;
  status: Status;
  voice: Origin;
  /** The teammate who shared it. */
  author?: string;
  pinned: boolean;
  createdAt: string;
  confirmedAt: string;
  supersededBy?: string;
  sources: SourceReport[];
}

export interface SourceReport {
  sessionId: string;
  agent?: string;
  author?: string;
  at: string;
  toolUseId?: string;
  step?: FixStep["step"];
}

export function reportMemory(memory: Memory, project: { path: string; memories: MemoryStore }): MemoryReport {
  const { id, kind, text, status, confidence, origin: voice, tags, pinned, supersededBy } = memory;
  const sources = project.memories.facts.sources(id);
  return {
    ...{ id, project: project.path, kind, text, status, confidence, voice, tags, pinned, supersededBy },
    author: sources.map(getTeammate).find(Boolean),
    folder: getFolder(memory.body),
    createdAt: formatIso(memory.firstAt),
    confirmedAt: formatIso(memory.lastAt),
    sources: sources.flatMap(reportSource).sort((a, b) => Date.parse(a.at) - Date.parse(b.at)),
  };
}

/** A fix is listed step by step. */
export function reportSource(source: Source): SourceReport[] {
  const { session, agent, at, content } = source;
  const steps = content.steps ?? [{ at, toolUseId: content.toolUseId }];
  return steps.map((step) => ({
    sessionId: session,
    agent,
    author: getTeammate(source),
    ...step,
    at: formatIso(step.at),
  }));
}

export interface Leaders {
  /** Of all memories together. */
  total: number;
  leaders: { id: string; text: string; count: number; lastAt: number }[];
}

/** The memories that have had an outcome most often. */
export function mostOften({ db }: MemoryStore, outcome: MemoryOutcome, limit: number): Leaders {
  const rows = db.all<Leaders["leaders"][number] & { total: number }>(
    `SELECT id, text, count, lastAt, sum(count) OVER () AS total
     FROM (SELECT coalesce(merged_into, memory) AS counted, count(*) AS count, max(at) AS lastAt
       FROM facts LEFT JOIN merged ON merged.id = memory WHERE outcome = ? GROUP BY counted)
     CROSS JOIN memories ON id = counted WHERE status != 'forgotten' ORDER BY count DESC, lastAt DESC LIMIT ?`,
    outcome,
    limit,
  );
  return { total: rows[0]?.total ?? 0, leaders: rows.map(({ total, ...leader }) => leader) };
}
