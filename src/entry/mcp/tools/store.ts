import * as z from "zod";
import { shortId } from "../../../domain/memory.ts";
import { storeNote } from "../../../learn/note.ts";
import { reportMemory } from "../../../store/memory/report.ts";
import { defineTool } from "../tool.ts";

export const tool = defineTool({
  name: "lcm_store",
  description:
    "Keep a short, durable note about this project for later sessions. The user's rules, answers and command fixes are learned without this.",
  input: z.object({ text: z.string(), tags: z.array(z.string()).optional() }),
  readOnly: false,
  run(project, { text, tags }) {
    const { memory } = storeNote(project, { text, tags, origin: "model" });
    if (memory.status !== "active") return { text: "Not stored: the user has already had their say on this." };
    return { text: `Stored as note ${shortId(memory.id)}.`, data: reportMemory(memory, project) };
  },
});
