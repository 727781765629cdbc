import * as z from "zod";
import { LAYERS } from "../../../search/options.ts";
import { search } from "../../../search/search.ts";
import { pageResults, SEARCH_FILTERS } from "../search-results.ts";
import { defineTool } from "../tool.ts";

export const tool = defineTool({
  name: "lcm_search",
  description:
    "Search this project's memories and every past message, also from before a compaction. Best first. " +
    "lcm_expand gives a hit's full text.",
  input: z.object({
    query: z.string(),
    layers: z.array(z.enum(LAYERS)).optional().describe("promoted: memories; episodic: messages and summaries"),
    tags: z.array(z.string()).optional(),
    ...SEARCH_FILTERS,
  }),
  run: (project, { query, ...options }, session) =>
    pageResults({ project, worktree: session?.worktree }, options, (bounded) => search(project, query, bounded)),
});
