import * as z from "zod";
import { findNode, renderExpansion, renderHeading } from "../../../archive/nodes.ts";
import { pageText } from "../paging.ts";
import { defineTool } from "../tool.ts";

export const tool = defineTool({
  name: "lcm_expand",
  description: "Get exact past words: a message (msg_…) in full, or the sources of a summary (sum_…).",
  input: z.object({
    nodeId: z.string(),
    depth: z.int().min(1).optional().describe("levels of sources, 1 by default; the last level is messages"),
    offset: z.int().min(0).optional(),
  }),
  // No structured content: the client would show the model that in place of the text, with every quote escaped.
  run(project, { nodeId, depth = 1, offset }) {
    const reader = findNode(project, nodeId);
    return { text: `${renderHeading(reader.node)}:\n${pageText(renderExpansion(reader, depth), offset)}` };
  },
});
