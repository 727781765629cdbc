import type { ArchivedMessage } from "../store/archive/archive.ts";
import { isQuestionCall } from "../store/archive/turns.ts";

/** Messages that follow one another, and share a leaf. */
export type Run = [ArchivedMessage, ...ArchivedMessage[]];

const CHARACTERS_PER_TOKEN = 4;
/** A run this full ends early where a new request begins. */
const NEARLY_FULL = 0.75;

/** Cuts messages into runs of about `tokens`. A cut depends only on the messages up to it, so it never moves. */
export function* runsOf(messages: Iterable<ArchivedMessage>, tokens: number): Generator<Run> {
  let run: Run | undefined;
  let size = 0;
  for (const message of messages) {
    if (run && !endsBetween(run.at(-1) as ArchivedMessage, message, size / (tokens * CHARACTERS_PER_TOKEN))) {
      run.push(message);
    } else {
      if (run) yield run;
      run = [message];
      size = 0;
    }
    size += message.text.length;
  }
  if (run) yield run;
}

function endsBetween(previous: ArchivedMessage, next: ArchivedMessage, fullness: number): boolean {
  if (previous.role === "compaction") return true;
  // Cut off from what follows, a remark before a call would read as the final reply, and an answer as a request.
  if (previous.role === "assistant" && next.role === "tool") return false;
  if (isQuestionCall(previous) && next.role === "user") return false;
  const beginsAnew = next.role === "user" || next.subagentId !== previous.subagentId;
  return fullness >= (beginsAnew ? NEARLY_FULL : 1);
}
