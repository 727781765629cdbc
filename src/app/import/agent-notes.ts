// Mirrors the notes that an agent keeps for itself, so that other agents and search have them. The agent's files are the
// truth: a note that is edited or deleted there is erased here.
import type { Agent, AgentNote } from "../../agents/agent.ts";
import { AGENTS } from "../../agents/index.ts";
import { hashCue, NO_SESSION, SELF } from "../../domain/fact.ts";
import { deduplicateAndInsert } from "../../learn/deduplicate.ts";
import { categoryTag } from "../../learn/lesson.ts";
import { type Change, writeMemories } from "../../learn/writer.ts";
import { type Deadline, NO_DEADLINE } from "../../lib/clock.ts";
import { isFileError } from "../../lib/errors.ts";
import { MAX_NOTE_CHARACTERS } from "../../lib/limits.ts";
import { clip, fingerprint, printable } from "../../lib/text.ts";
import { wasPaused } from "../../project/pauses.ts";
import type { Project } from "../../project/project.ts";
import { createRecentRedactor, createSessionRedactor } from "../../project/session-secrets.ts";
import { formatOwnNoteTag } from "../../recall/instructions.ts";

interface Listing {
  /** The cue of every note from one folder, so that a run with another config folder erases none of them. */
  cue: string;
  byKey: Map<string, AgentNote>;
}

/** What the deadline leaves is taken up next time. */
export function takeUpAgentNotes(project: Project, expired: Deadline = NO_DEADLINE): Change[] {
  return AGENTS.flatMap((agent) => {
    const listing = listNotes(project, agent);
    return listing && (listing.byKey.size > 0 || project.exists) ? mirror(project, agent, listing, expired) : [];
  });
}

/** Keeps out for good what an agent has noted since a time, during a session that is not to be stored. */
export function barAgentNotes(project: Project, agent: Agent, since: number): void {
  for (const [key, { modifiedAt }] of listNotes(project, agent)?.byKey ?? []) {
    if (modifiedAt >= since) project.memories.ledger.enter(key);
  }
}

function listNotes(project: Project, agent: Agent): Listing | undefined {
  try {
    const found = agent.readNotes?.(project.path);
    if (!found) return undefined;
    const cue = `notes:${agent.id}:${found.location}`;
    return { cue, byKey: new Map(found.notes.map((note) => [fingerprint(cue, note.text), note])) };
  } catch (error) {
    // Notes that cannot be read have not been deleted.
    if (isFileError(error)) return undefined;
    throw error;
  }
}

function mirror(project: Project, agent: Agent, { cue, byKey }: Listing, expired: Deadline): Change[] {
  const { find, facts, ledger } = project.memories;
  const gone = find
    .byCue(cue)
    .flatMap(({ id }) => facts.sources(id))
    .filter(({ key, author, content }) => author === SELF && content.cues?.includes(hashCue(cue)) && !byKey.has(key));
  const added = [...byKey].filter(([key, note]) => !ledger.has(key) && !isOffTheRecord(project, note));
  if (gone.length + added.length === 0) return [];
  return writeMemories(project, (writer) => {
    for (const source of gone) {
      // A note that the user forgot stays forgotten if its file returns, and one that they confirmed outlives its file.
      const memory = find.get(source.memory);
      if (facts.isErased(source.id) || memory?.origin === "user" || memory?.status === "forgotten") continue;
      writer.erase(source);
      ledger.remove(source.key);
      writer.derive(source.memory);
    }
    for (const [key, { text, sessionId = NO_SESSION, modifiedAt }] of added) {
      if (!ledger.enter(key)) continue;
      const redact = createSessionRedactor(project.home, sessionId, project.redact);
      const redacted = redact(createRecentRedactor(project.home)(printable(text)));
      deduplicateAndInsert(writer, {
        ...{ key, sessionId, agent: agent.id, at: Math.min(modifiedAt, Date.now()) },
        body: { kind: "note", text: clip(redacted, MAX_NOTE_CHARACTERS) },
        origin: "model",
        trust: "firm",
        tags: [formatOwnNoteTag(agent.id), categoryTag("note")],
        cues: [hashCue(cue)],
      });
      if (expired()) return;
    }
  });
}

function isOffTheRecord(project: Project, { sessionId = NO_SESSION, modifiedAt }: AgentNote): boolean {
  return wasPaused(project.pauses, modifiedAt) || modifiedAt <= (project.purges.get(sessionId) ?? 0);
}
