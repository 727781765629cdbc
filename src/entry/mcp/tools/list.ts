import * as z from "zod";
import { KINDS, shortId } from "../../../domain/memory.ts";
import { formatDay } from "../../../lib/clock.ts";
import { clip } from "../../../lib/text.ts";
import { createWarner } from "../../../recall/withheld.ts";
import { reportMemory } from "../../../store/memory/report.ts";
import { SEARCH_FILTERS } from "../search-results.ts";
import { defineTool } from "../tool.ts";

/** These keep a page under the client's limit. */
const MOST = { memories: 40, characters: 400 };

export const tool = defineTool({
  name: "lcm_list",
  description: 'List what lcm remembers here, rules first, with ids. For "what do you remember?"',
  input: z.object({
    kind: z.enum(KINDS).optional(),
    status: z.enum(["active", "candidate"]).optional().describe("a candidate waits for the user's word"),
    offset: SEARCH_FILTERS.offset,
  }),
  run(project, { kind, status = "active", offset = 0 }, session) {
    const end = offset + MOST.memories;
    const found = [];
    for (const each of kind ? [kind] : KINDS) {
      for (const store of found.length > end ? [] : project.stores) {
        const memories = store.memories.find.all({ statuses: [status], kinds: [each], limit: end + 1 });
        for (const memory of memories) found.push({ memory, store });
      }
    }
    const warn = createWarner(project, session?.worktree);
    const memories = found.slice(offset, end).map(({ memory, store }) => {
      const { id, kind, text, voice, folder, project } = reportMemory(memory, store);
      const said = formatDay(memory.lastAt);
      const warning = warn({ memory, store });
      return { id: shortId(id), kind, text: clip(text, MOST.characters), voice, said, project, folder, warning };
    });
    const data = { memories, nextOffset: found.length > end ? end : undefined };
    return { text: JSON.stringify(data), data };
  },
});
