import * as z from "zod";
import { listSessions } from "../../../search/sessions.ts";
import { SEARCH_FILTERS } from "../search-results.ts";
import { defineTool } from "../tool.ts";

/** These keep a page under the client's limit. */
const MOST = { sessions: 15, files: 15 };
const { since, until, limit, offset } = SEARCH_FILTERS;

export const tool = defineTool({
  name: "lcm_sessions",
  description: "List past sessions, newest first: title, dates, branch, outcome, files. lcm_expand opens an id.",
  input: z.object({ since, until, file: z.string().optional().describe("only those that edited it"), limit, offset }),
  run(project, options) {
    const found = listSessions(project, { ...options, limit: Math.min(options.limit ?? Infinity, MOST.sessions) });
    const end = (options.offset ?? 0) + found.sessions.length;
    const sessions = found.sessions.map(({ files, ...session }) => ({
      ...session,
      files: files.slice(0, MOST.files),
      moreFiles: files.length > MOST.files ? files.length - MOST.files : undefined,
    }));
    const data = { sessions, nextOffset: end < found.total ? end : undefined };
    return { text: JSON.stringify(data), data };
  },
});
