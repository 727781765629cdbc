import * as z from "zod";
import { findNode, renderDescription } from "../../../archive/nodes.ts";
import { pageText } from "../paging.ts";
import { defineTool } from "../tool.ts";

export const tool = defineTool({
  name: "lcm_describe",
  description:
    "Read a summary (sum_…) or the start of a message (msg_…), with its date and the ids above and below it.",
  input: z.object({ nodeId: z.string(), offset: z.int().min(0).optional() }),
  run(project, { nodeId, offset }) {
    return { text: pageText([renderDescription(findNode(project, nodeId).describe())], offset) };
  },
});
