import type { Kind, Memory, Source, Status, Voice } from "../../domain/memory.ts";
import { isoOf } from "../../lib/clock.ts";
import type { MemoryStore } from "./memory-store.ts";

/** A memory as `--json`, the tools and the library give it. Times are ISO 8601. */
export interface MemoryReport {
  id: string;
  project: string;
  text: string;
  confidence: number;
  tags: string[];
  kind: Kind;
  status: Status;
  voice: Voice;
  pinned: boolean;
  createdAt: string;
  confirmedAt: string;
  supersededBy?: string;
  sources: (Pick<Source, "sessionId" | "toolUseId" | "step"> & { at: string })[];
}

export function reportOf(memory: Memory, project: { path: string; memories: MemoryStore }): MemoryReport {
  const { ref, id, firstAt, lastAt, ...rest } = memory;
  const sources = project.memories.sources
    .of(ref)
    .map(({ sessionId, at, toolUseId, step }) => ({ sessionId, at: isoOf(at), toolUseId, step }));
  return { id, project: project.path, ...rest, createdAt: isoOf(firstAt), confirmedAt: isoOf(lastAt), sources };
}
