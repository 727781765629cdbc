// What lcm_search and lcm_grep share: their filters, and how their results are paged.
import * as z from "zod";
import type { Project } from "../../project/project.ts";
import { createWarner } from "../../recall/withheld.ts";
import type { Found } from "../../search/search.ts";
import type { ToolResult } from "./tool.ts";

/** In bytes, so that Chinese too stays well under the client's limit of 25,000 tokens. */
const PAGE_BYTES = 40_000;
const MAX_SOURCES = 10;

export const SEARCH_FILTERS = {
  limit: z.int().min(1).optional(),
  offset: z.int().min(0).optional().describe("the last page's nextOffset"),
  sessionId: z.string().optional(),
  since: z.string().optional().describe("2026-03-14, an ISO time, 7d, last tuesday"),
  until: z.string().optional(),
};

/** No page holds more, so a larger limit would only cost time. */
const MAX_RESULTS = 100;

/** Runs a search, and gives as much of its result as fits one page. `nextOffset` leads to the rest. */
export function pageResults<Options extends { limit?: number; offset?: number }>(
  { project, worktree }: { project: Project; worktree?: string },
  options: Options,
  find: (options: Options) => Found,
): ToolResult {
  const found = find({ ...options, limit: options.limit && Math.min(options.limit, MAX_RESULTS) });
  const warn = createWarner(project, worktree);
  const promoted = found.promoted.map((report) => {
    const store = project.stores.find(({ path }) => path === report.project) ?? project;
    const memory = store.memories.find.get(report.id);
    return { ...report, sources: report.sources.slice(-MAX_SOURCES), warning: memory && warn({ memory, store }) };
  });
  let page: Found = { ...found, promoted };
  let count = Math.max(promoted.length, found.episodic.length);
  while (count > 1 && Buffer.byteLength(JSON.stringify(page)) > PAGE_BYTES) {
    count -= 1;
    const nextOffset = (options.offset ?? 0) + count;
    page = { promoted: promoted.slice(0, count), episodic: found.episodic.slice(0, count), nextOffset };
  }
  return { text: JSON.stringify(page), data: page };
}
