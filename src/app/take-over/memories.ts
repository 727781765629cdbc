import type { PredecessorDatabase } from "../../agents/lossless-claude/database.ts";
import { Judge } from "../../agents/lossless-claude/judge.ts";
import { deduplicateAndInsert } from "../../learn/deduplicate.ts";
import { writeMemories } from "../../learn/writer.ts";
import { fingerprint } from "../../lib/text.ts";
import type { TakeoverRun } from "./takeover-run.ts";

const BATCH_SIZE = 50;

/** Judges the memories that are new since last time. True if it got to the end. */
export function takeOverMemories(takeover: TakeoverRun, old: PredecessorDatabase): boolean {
  const { project } = takeover;
  const store = project.memories;
  // A date in the future would outrank whatever the user says next.
  const memories = old.memories().map((memory, index, all) => {
    return { ...memory, at: Math.min(memory.at, Date.now() - all.length + index) };
  });
  const judge = new Judge(memories, takeover.place, project.redact);
  const waiting = memories
    .map(({ id, sessionId, at }, index) => ({ key: fingerprint("judged", id), sessionId, at, index }))
    .filter(({ key }) => !store.ledger.has(key));

  // The newest go first, so a run that stops half way leaves no rule without its reversal, and a prompt
  // that was repeated counts as of its last time.
  while (waiting.length) {
    const batch = waiting
      .splice(-BATCH_SIZE)
      .reverse()
      .map((row) => ({ ...row, lessons: judge.lessonsAt(row.index) }));
    takeover.transaction(() => {
      const fresh = batch
        .filter(({ key, sessionId, at }) => store.ledger.enter(key) && !takeover.isOffTheRecord(sessionId, at))
        .flatMap(({ lessons }) => lessons)
        // The same prompt may have come by way of its transcript, or may yet.
        .filter(({ key }) => store.ledger.enter(key));
      writeMemories(project, (writer) => {
        for (const lesson of fresh)
          deduplicateAndInsert(writer, { ...lesson, tags: [...lesson.tags, "source:predecessor"] });
      });
    });
    if (takeover.expired()) break;
  }
  return waiting.length === 0;
}
