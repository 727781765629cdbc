import { isRetraction } from "../../domain/memory.ts";
import type { Project } from "../../project/project.ts";
import { type MemoryReport, reportMemory } from "../../store/memory/report.ts";
import { KINDS_WITH_CUES, KNOWLEDGE_VERSION } from "./knowledge-format.ts";

interface Knowledge {
  version: number;
  exportedAt: string;
  project: string;
  memories: (MemoryReport & { cues?: string[] })[];
}

/** One export for each store that has memories. */
export function exportEveryProject(stores: Iterable<Project>): { version: number; projects: Knowledge[] } {
  const projects = Array.from(stores, exportKnowledge).filter(({ memories }) => memories.length > 0);
  return { version: KNOWLEDGE_VERSION, projects };
}

/** A store's memories, the oldest first. What was forgotten is left out, and so are retractions. */
export function exportKnowledge(store: Project): Knowledge {
  // Again, since the user may have added a pattern after a memory was stored.
  const { redact } = store;
  const memories = (store.exists ? store.memories.find.all().reverse() : [])
    .filter((memory) => !isRetraction(memory))
    .map((memory) => ({
      ...reportMemory(memory, store),
      text: redact(memory.text),
      tags: memory.tags.map(redact),
      cues: KINDS_WITH_CUES.includes(memory.kind)
        ? [...new Set(store.memories.facts.sources(memory.id).flatMap(({ content }) => content.cues ?? []))]
        : undefined,
    }));
  return { version: KNOWLEDGE_VERSION, exportedAt: new Date().toISOString(), project: store.path, memories };
}
