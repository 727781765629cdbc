import * as z from "zod";
import { SCOPES } from "../../../search/options.ts";
import { grep } from "../../../search/search.ts";
import { pageResults, SEARCH_FILTERS } from "../search-results.ts";
import { defineTool } from "../tool.ts";

export const tool = defineTool({
  name: "lcm_grep",
  description: "Find literal text, or an RE2 pattern, in memories, past messages and summaries. Newest first.",
  input: z.object({
    query: z.string(),
    regex: z.boolean().optional(),
    scope: z.enum(SCOPES).optional(),
    ...SEARCH_FILTERS,
  }),
  run: (project, { query, ...options }, session) =>
    pageResults({ project, worktree: session?.worktree }, options, (bounded) => grep(project, query, bounded)),
});
