// Changes to the archive that must also reach its summaries and the second copy of its messages.
import { rmSync } from "node:fs";
import { mapLabels } from "../domain/message.ts";
import { type Deadline, NO_DEADLINE } from "../lib/clock.ts";
import type { Redact } from "../lib/privacy/redact.ts";
import type { Project } from "../project/project.ts";
import type { ArchivedMessage } from "../store/archive/archive.ts";
import { PredecessorSessions } from "../store/archive/inherited.ts";
import { type Frame, MessageCopy, readFrames } from "../store/archive/message-copy.ts";
import type { Places } from "../store/archive/outline.ts";
import { sessionAt } from "../store/archive/passages.ts";
import { LOCAL } from "../store/archive/summaries.ts";
import { growSummaries } from "./grow.ts";
import { summariseAfresh } from "./local.ts";

/** Indexes and summarises the messages that have been added to a session. */
export function summariseSession({ archive, config }: Project, sessionId: string): void {
  archive.index();
  const session = archive.session(sessionId);
  if (session) growSummaries(archive, session, config.compaction.leafTokens);
}

/** Gives the database and the message copy each whatever only the other holds. Returns true when nothing is left to do. */
export function reconcileMessageCopy(project: Project, expired: Deadline = NO_DEADLINE): boolean {
  if (!restoreFromMessageCopy(project, expired)) return false;
  const copy = new MessageCopy(project.archive);
  for (let lagging = copy.findLagging(); lagging.length; lagging = copy.findLagging()) {
    for (const sessionId of lagging) {
      if (expired()) return false;
      // With a full disk, going on in the background would not help.
      if (!project.transaction(() => copy.append(sessionId))) return true;
    }
  }
  return true;
}

/** Restores from each file that the database does not account for, and writes it anew. False if time ran out. */
export function restoreFromMessageCopy(project: Project, expired: Deadline = NO_DEADLINE): boolean {
  const { archive } = project;
  const copy = new MessageCopy(archive);
  for (let { file, sessionId } of copy.findMismatched(expired === NO_DEADLINE)) {
    for (const frame of readFrames(file)) {
      if (expired()) return false;
      project.transaction(() => restoreFrame(project, frame));
      sessionId = frame.session.id;
    }
    if (expired()) return false;
    project.transaction(() => {
      if (sessionId) copy.rewrite(sessionId);
      // A draft that a killed process left behind, or a file of which nothing can be read.
      if (!sessionId || file !== archive.copyFile(sessionId)) rmSync(file, { force: true });
    });
  }
  return true;
}

export function restoreFrame(project: Project, { session, messages }: Frame): void {
  const { archive } = project;
  const added = messages.filter((message) => archive.add({ ...message, sessionId: session.id }));
  if (added.length === 0) return;
  archive.noteSession(session);
  if (session.isInherited) new PredecessorSessions(archive).note(session.id);
  summariseSession(project, session.id);
}

/** Redacts everything again, and counts what changed. A message is redacted whole: a secret may span two passages. */
export function scrubArchive(project: Project, redact: Redact): { messages: number; summaries: number } {
  const { archive } = project;
  restoreFromMessageCopy(project);
  let messages = 0;
  for (const { id } of archive.sessions()) {
    project.transaction(() => {
      const labels = archive.db.unmasked(() => archive.session(id)) ?? {};
      archive.noteSession({ id, ...mapLabels(labels, redact) });
      const changed: Places[] = [];
      for (const message of archive.messages(id)) {
        const text = redact(message.text);
        if (text === message.text) continue;
        archive.replaceText(message, text);
        changed.push({ first: message.place, last: message.place });
      }
      const isRelabelled = JSON.stringify(mapLabels(labels, redact)) !== JSON.stringify(mapLabels(labels, String));
      if (changed.length === 0 && !isRelabelled) return;
      reviseSession(project, id, changed);
      messages += changed.length;
    });
  }
  return { messages, summaries: archive.summaries.redactAll(redact) };
}

/** Erases a session's messages up to the one with a key. Returns what it erased. */
export function eraseOpening(project: Project, sessionId: string, lastKey: string): ArchivedMessage[] {
  const { archive } = project;
  const session = archive.session(sessionId);
  const last = archive.findPlace(lastKey);
  if (!session || last === undefined || sessionAt(last) !== session.ref) return [];
  return eraseMessages(project, sessionId, ({ place }) => place <= last);
}

/** Erases some of a session's messages, and the compaction summaries that retell them. Returns what it erased. */
export function eraseMessages(
  project: Project,
  sessionId: string,
  isErased: (message: ArchivedMessage) => boolean,
): ArchivedMessage[] {
  const { archive } = project;
  const session = archive.session(sessionId);
  const messages = archive.db.unmasked(() => [...archive.messages(sessionId)]);
  if (!session || !messages.some(isErased)) return [];
  const erased = messages.filter((message) => isErased(message) || message.role === "compaction");
  // A session's places may have no gaps, so the rest is stored anew.
  archive.removeSession(sessionId);
  archive.addTombstones(erased.map(({ id }) => id));
  // A title may retell what is erased.
  restoreFrame(project, {
    session: { ...session, title: undefined, customTitle: undefined, isInherited: false },
    messages,
  });
  reviseSession(project, sessionId, []);
  return erased;
}

/** After stored messages have changed, writes the session's message copy and the summaries over those messages anew. */
export function reviseSession(project: Project, sessionId: string, changed: Places[]): void {
  const { archive, redact } = project;
  for (const frame of readFrames(archive.copyFile(sessionId))) restoreFrame(project, frame);
  new MessageCopy(archive).rewrite(sessionId);
  const session = archive.session(sessionId);
  const root = session && archive.summaries.root(session.ref);
  for (let depth = 0; root && depth <= root.depth; depth++) {
    for (const summary of archive.summaries.level(session.ref, depth, 0)) {
      if (!changed.some(({ first, last }) => last >= summary.first && first <= summary.last)) continue;
      archive.summaries.save({ ...summary, author: LOCAL, text: summariseAfresh(archive, session, summary, redact) });
    }
  }
}
