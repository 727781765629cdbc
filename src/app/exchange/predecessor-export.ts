import { Judge } from "../../agents/lossless-claude/judge.ts";
import { NO_SESSION } from "../../domain/fact.ts";
import { renderBody } from "../../domain/memory.ts";
import type { Lesson } from "../../learn/lesson.ts";
import { MAX_NOTE_CHARACTERS } from "../../lib/limits.ts";
import { clip, fingerprint } from "../../lib/text.ts";
import type { Project } from "../../project/project.ts";
import type { PredecessorEntry } from "./knowledge-format.ts";

/** What each entry of the predecessor's export teaches: judged as its database is, but with the origin of an import. */
export function drawExportLessons(store: Project, entries: PredecessorEntry[]): Lesson[][] {
  const latest = Date.now() - entries.length;
  const memories = entries
    .map(({ content, tags, confidence, createdAt }, index) => ({
      id: String(index),
      text: content,
      tags,
      confidence,
      byHand: false,
      createdAt,
      at: Math.min(createdAt ? Date.parse(createdAt) : latest, latest),
    }))
    .sort((a, b) => a.at - b.at);
  // Its times are whole seconds, and within one the order of the entries decides.
  for (const [index, memory] of memories.entries()) memory.at = Math.max(memory.at, (memories[index - 1]?.at ?? 0) + 1);

  const judge = new Judge(memories, { project: store.path, worktree: store.path }, store.redact);
  return memories.map(({ createdAt }, index) => judge.lessonsAt(index).map((lesson) => imported(lesson, createdAt)));
}

function imported(lesson: Lesson, createdAt = ""): Lesson {
  const text = clip(renderBody(lesson.body), MAX_NOTE_CHARACTERS);
  return {
    ...lesson,
    body: { kind: lesson.body.kind, text },
    key: fingerprint("imported", text, createdAt),
    sessionId: NO_SESSION,
    origin: lesson.origin === "model" ? "model" : "imported",
    tags: [...lesson.tags, "source:import"],
  };
}
