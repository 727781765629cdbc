import * as z from "zod";
import { forgetFromModel } from "../../../app/model-tools/forget.ts";
import { defineTool } from "../tool.ts";

export const tool = defineTool({
  name: "lcm_forget",
  description:
    'Forget a rule or memory, only when the user asks ("forget that rule"). lcm_list has the ids. To change a rule, use lcm_learn.',
  input: z.object({ id: z.string(), quote: z.string().describe("The user's exact words asking for it") }),
  readOnly: false,
  run(project, { id, quote }, session) {
    const { lines, caveats } = forgetFromModel(project, id, quote, session);
    return { text: [...lines, ...caveats, "Stop following it."].join("\n") };
  },
});
