// What `lcm_forget` does: finds the user's request among what they typed in the calling session, and carries it out.
import { shortId } from "../../domain/memory.ts";
import { cleanNote } from "../../learn/note.ts";
import { LcmError } from "../../lib/errors.ts";
import type { Project } from "../../project/project.ts";
import { createSessionRedactor } from "../../project/session-secrets.ts";
import { readForgetRequest, withdrawsRequest } from "../../rules/forget-request.ts";
import type { LiveSession } from "../../store/sidecar/session-log.ts";
import { lookUpMemory } from "../curation/lookup.ts";
import { forget, type RulingResult, reportRuling } from "../curation/rulings.ts";
import { oweReceipt } from "../hooks/handlers/own-call.ts";
import { listTypedPrompts } from "./learn.ts";

/** How many prompts are searched: the request to forget, and the user's answer to a question about it. */
const RECENT_PROMPTS = 2;
/** Marks the prompts whose "that rule" has been used, since it stands for one memory only. */
const POINTED = "forgot-by-prompt";

export function forgetFromModel(project: Project, typedId: string, given: string, session?: LiveSession): RulingResult {
  const found = lookUpMemory(project, typedId);
  const { memory, store } = found;
  const id = shortId(memory.id);
  if (!project.stores.some((own) => own.id === store.id))
    throw new LcmError(`That memory is another project's. The user can run: lcm forget ${id}`);
  if (!session) throw new LcmError(`lcm cannot see what the user typed here. They can run: lcm forget ${id}`);
  // The prompt's hook ends a rule by itself when the words are clear, and has given the receipt.
  if (["forgotten", "superseded"].includes(memory.status)) return reportRuling("Already ended", found);

  const quote = cleanNote(project, given);
  const redact = createSessionRedactor(project.home, session.id, project.redact);
  const { marks } = project.sidecar;
  const prompts: { text: string; at: number }[] = [];
  for (const prompt of listTypedPrompts(project, session, redact)) {
    // The transcript repeats the prompts that the hooks have seen, under slightly other times.
    if (!prompts.some(({ text }) => text === prompt.text) && prompts.push(prompt) > RECENT_PROMPTS) break;
  }
  for (const [index, { text, at }] of prompts.slice(0, RECENT_PROMPTS).entries()) {
    const request = readForgetRequest(quote, redact(text), memory, prompts[index + 1]?.text);
    if (!request && withdrawsRequest(text)) break;
    if (!request || (request === "pointed" && marks.has(session.id, POINTED, String(at)))) continue;
    if (request === "pointed") marks.add(session.id, POINTED, [String(at)]);
    const ruled = forget(found);
    // Where the hook could not tell which rule was meant, it kept the request for review.
    for (const waiting of project.memories.find.all({ statuses: ["candidate"], sessionId: session.id })) {
      const isRequest = waiting.id !== memory.id && readForgetRequest(waiting.text, waiting.text, memory);
      if (isRequest) forget({ memory: waiting, store: project });
    }
    oweReceipt(project, session.id, [ruled]);
    return ruled;
  }
  throw new LcmError(
    `Not forgotten: the user has not just asked for this in these words. Copy their request exactly. If it was unclear, ask them to say: forget ${id}`,
  );
}
