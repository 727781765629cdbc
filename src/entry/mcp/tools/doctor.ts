import * as z from "zod";
import { diagnose, diagnosisLines } from "../../../app/doctor/doctor.ts";
import { defineTool } from "../tool.ts";

export const tool = defineTool({
  name: "lcm_doctor",
  description: "Check that lcm is wired in, learning and sound. Changes nothing.",
  input: z.object({}),
  async run({ home, path }) {
    const diagnosis = await diagnose(home, path);
    return { text: diagnosisLines(diagnosis).join("\n"), data: diagnosis };
  },
});
