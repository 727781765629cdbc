import * as z from "zod";
import { SCOPES } from "../../../search/options.ts";
import { grep } from "../../../search/search.ts";
import { foundPage, SHARED_INPUT } from "../found-page.ts";
import { defineTool } from "../tool.ts";

export const tool = defineTool({
  name: "lcm_grep",
  description: "Find literal text, or an RE2 pattern, in memories, past messages and summaries. Newest first.",
  input: z.object({
    query: z.string(),
    regex: z.boolean().optional(),
    scope: z.enum(SCOPES).optional(),
    ...SHARED_INPUT,
  }),
  run: (project, { query, ...options }) => foundPage(options, (bounded) => grep(project, query, bounded)),
});
