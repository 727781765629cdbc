import * as z from "zod";
import { oweReceipt } from "../../../app/hooks/handlers/own-call.ts";
import { shortId } from "../../../domain/memory.ts";
import { storeNote } from "../../../learn/note.ts";
import { reportMemory } from "../../../store/memory/report.ts";
import { defineTool } from "../tool.ts";

export const tool = defineTool({
  name: "lcm_store",
  description:
    "Keep a short, durable note of your own for later sessions, such as a root cause. The user's rules go to lcm_learn.",
  input: z.object({ text: z.string(), tags: z.array(z.string()).optional() }),
  readOnly: false,
  run(project, { text, tags }, session) {
    const { memory, changes } = storeNote(project, { text, tags, origin: "model", sessions: session && [session] });
    if (session) oweReceipt(project, session.id, changes);
    if (memory.status !== "active") return { text: "Not stored: the user has already had their say on this." };
    return { text: `Stored as note ${shortId(memory.id)}.`, data: reportMemory(memory, project) };
  },
});
