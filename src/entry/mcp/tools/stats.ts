import * as z from "zod";
import { collectStats, statsLines } from "../../../app/doctor/stats.ts";
import { defineTool } from "../tool.ts";

export const tool = defineTool({
  name: "lcm_stats",
  description: "Count this project's memories, captured events and archived messages.",
  input: z.object({}),
  run(project) {
    const stats = collectStats([project]);
    return { text: statsLines(stats).join("\n"), data: stats };
  },
});
