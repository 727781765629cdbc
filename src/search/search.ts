import { createMatcher, type MatchRange } from "../lib/language/matcher.ts";
import { MAX_QUERY_CHARACTERS, requireText } from "../lib/limits.ts";
import { clip, oneLine } from "../lib/text.ts";
import type { Project } from "../project/project.ts";
import { type MemoryReport, reportMemory } from "../store/memory/report.ts";
import { grepArchive } from "./grep.ts";
import type { ArchiveFilter, Hit } from "./hit.ts";
import { grepMemories, type MemoryMatch, searchMemories } from "./memories.ts";
import { searchArchive } from "./messages.ts";
import { planSearch, type SearchOptions, type SearchPlan } from "./options.ts";

export interface Found {
  /** `highlights` are offsets into `text`. */
  promoted: (MemoryReport & { highlights: MatchRange[] })[];
  episodic: (Hit & { project?: string })[];
  /** Set when either layer has more. */
  nextOffset?: number;
  /** Why nothing was found, when a filter is to blame. */
  note?: string;
}

/** One project, with the global memories; or the stores of several, whose hits then name their project. */
export type Where = Project | Iterable<Project>;

interface Finder {
  inMemories(store: Project, filter: NonNullable<SearchPlan["memories"]>): MemoryMatch[];
  inArchive(store: Project, filter: ArchiveFilter): Hit[];
}

/** Ranked search over memories, messages and summaries. */
export function search(where: Where, query: string, options: SearchOptions = {}): Found {
  requireText("query", query, MAX_QUERY_CHARACTERS);
  return find(where, planSearch(options), {
    inMemories: ({ memories }, filter) => searchMemories(memories.find, query, filter),
    inArchive: ({ archive }, filter) => searchArchive(archive, query, filter),
  });
}

/** What holds a literal text, or matches a pattern. */
export function grep(where: Where, pattern: string, options: SearchOptions & { regex?: boolean } = {}): Found {
  requireText("pattern", pattern, MAX_QUERY_CHARACTERS);
  const matcher = createMatcher(pattern, options);
  return find(where, planSearch(options), {
    inMemories: ({ memories }, filter) => grepMemories(memories.find, matcher, filter),
    inArchive: ({ archive }, filter) => grepArchive(archive, matcher, filter),
  });
}

function find(where: Where, plan: SearchPlan, finder: Finder): Found {
  const isOneProject = "stores" in where;
  const sessionId = (plan.archive ?? plan.memories)?.sessionId;
  const memories: { score: number; report: Found["promoted"][number] }[] = [];
  const hits: Found["episodic"] = [];
  let isSessionKnown = false;
  for (const store of isOneProject ? where.stores : where) {
    for (const { memory, score, highlights } of plan.memories ? finder.inMemories(store, plan.memories) : []) {
      memories.push({ score, report: { ...reportMemory(memory, store), highlights } });
    }
    for (const hit of plan.archive ? finder.inArchive(store, plan.archive) : []) {
      hits.push(isOneProject ? hit : { ...hit, project: store.path });
    }
    if (sessionId) isSessionKnown ||= store.archive.sessions(sessionId).length > 0;
  }
  memories.sort((a, b) => b.score - a.score);
  if (!isOneProject) hits.sort((a, b) => b.score - a.score || b.at.localeCompare(a.at));

  const end = plan.offset + plan.limit;
  const found: Found = {
    promoted: memories.slice(plan.offset, end).map(({ report }) => report),
    episodic: hits.slice(plan.offset, end),
  };
  if (Math.max(memories.length, hits.length) > end) found.nextOffset = end;
  if (sessionId && !isSessionKnown && memories.length === 0) {
    found.note = `No archived session has an id that starts with "${clip(oneLine(sessionId), 60)}".`;
  }
  return found;
}
