import { randomUUID } from "node:crypto";
import { parseChecks } from "../checks/parse.ts";
import { NO_SESSION } from "../domain/fact.ts";
import type { Kind, Memory } from "../domain/memory.ts";
import { LcmError } from "../lib/errors.ts";
import { MAX_NOTE_CHARACTERS, MAX_QUERY_CHARACTERS, requireText } from "../lib/limits.ts";
import { printable } from "../lib/text.ts";
import type { Project } from "../project/project.ts";
import { createRecentRedactor } from "../project/session-secrets.ts";
import { findStatements } from "../rules/statements/index.ts";
import { deduplicateAndInsert } from "./deduplicate.ts";
import { categoryTag } from "./lesson.ts";
import { type Change, writeMemories } from "./writer.ts";

const MAX_TAGS = 20;

interface Note {
  text: string;
  tags?: string[];
  /** By default, what the text reads as. */
  kind?: Kind;
  /** What the model stores is always a `note`, so it is never in the block and never a check. */
  origin: "user" | "model";
  /** Where it was said, so that purging those sessions erases it. */
  sessions?: { id: string; agent?: string }[];
}

/** Stores what someone asked to have remembered. */
export function storeNote(project: Project, note: Note): { memory: Memory; changes: Change[] } {
  const { origin, tags: given = [], sessions } = note;
  const text = cleanNote(project, note.text);
  if (given.length > MAX_TAGS) throw new LcmError(`A note takes at most ${MAX_TAGS} tags. Give fewer.`);
  for (const tag of given) requireText("tag", tag, MAX_QUERY_CHARACTERS);
  const kind = origin === "user" ? (note.kind ?? guessKind(text)) : "note";
  const tags = [`source:${origin}`, categoryTag(kind), ...given.map((tag) => cleanNote(project, tag))];
  const lesson = { body: { kind, text }, origin, trust: "firm", tags } as const;
  let id = "";
  const changes = writeMemories(project, (writer) => {
    for (const { id: sessionId, agent } of sessions?.length ? sessions : [{ id: NO_SESSION }])
      id = deduplicateAndInsert(writer, { ...lesson, key: randomUUID(), sessionId, agent });
  });
  return { memory: project.memories.find.get(id) as Memory, changes };
}

/** Text that was typed or sent to be a memory, checked against the limit and fit to be written. */
export function cleanNote(project: Project, text: string, redactRecent = createRecentRedactor(project.home)): string {
  requireText("note", text, MAX_NOTE_CHARACTERS);
  return project.redact(redactRecent(printable(text.replaceAll("\0", " ")))).trim();
}

/** What a text that is meant as a memory reads as. */
export function guessKind(text: string): Kind {
  const statements = findStatements(text).filter(({ mayBePasted }) => !mayBePasted);
  if (statements.some(({ kind }) => kind === "rule") || parseChecks(text).length) return "rule";
  return statements.length ? "role" : "note";
}
