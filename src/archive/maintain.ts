// Changes to the archive that must also reach its summaries and its backup.
import { rmSync } from "node:fs";
import { type Deadline, NO_DEADLINE } from "../lib/clock.ts";
import type { Redact } from "../lib/privacy/redact.ts";
import type { ArchivedMessage } from "../store/archive/archive.ts";
import { Backup, type Frame, readFrames } from "../store/archive/backup.ts";
import { Inherited } from "../store/archive/inherited.ts";
import { LOCAL, SummaryStore } from "../store/archive/summaries.ts";
import type { Project } from "../store/project/project.ts";
import { growSummaries } from "./grow.ts";
import { summariseAfresh } from "./local.ts";

/** Indexes and summarises the messages that have been added to a session. */
export function summariseSession({ archive, config }: Project, sessionId: string): void {
  archive.index();
  const session = archive.session(sessionId);
  if (session) growSummaries(archive, session, config.compaction.leafTokens);
}

/** Gives the database and the backup whatever only the other holds. Returns true when nothing is left to do. */
export function syncBackup(project: Project, expired: Deadline = NO_DEADLINE): boolean {
  if (!restoreBackup(project, expired)) return false;
  const backup = new Backup(project.archive);
  for (let lagging = backup.findLagging(); lagging.length; lagging = backup.findLagging()) {
    for (const sessionId of lagging) {
      if (expired()) return false;
      // With a full disk, going on in the background would not help.
      if (!project.transaction(() => backup.append(sessionId))) return true;
    }
  }
  return true;
}

/** Restores from each file that the database does not account for, and writes it anew. False if time ran out. */
export function restoreBackup(project: Project, expired: Deadline = NO_DEADLINE): boolean {
  const { archive } = project;
  const backup = new Backup(archive);
  for (let { file, sessionId } of backup.findMismatched(expired === NO_DEADLINE)) {
    for (const frame of readFrames(file)) {
      if (expired()) return false;
      project.transaction(() => restoreFrame(project, frame));
      sessionId = frame.session.id;
    }
    if (expired()) return false;
    project.transaction(() => {
      if (sessionId) backup.rewrite(sessionId);
      // A draft that a killed process left behind, or a file of which nothing can be read.
      if (!sessionId || file !== archive.backupFile(sessionId)) rmSync(file, { force: true });
    });
  }
  return true;
}

function restoreFrame(project: Project, { session, messages }: Frame): void {
  const { archive } = project;
  const added = messages.filter((message) => archive.add({ ...message, sessionId: session.id }));
  if (added.length === 0) return;
  archive.noteSession(session);
  if (session.isInherited) new Inherited(archive).note(session.id);
  summariseSession(project, session.id);
}

/** Redacts everything again, and counts what changed. A message is redacted whole: a secret may span two passages. */
export function scrubArchive(project: Project, redact: Redact): { messages: number; summaries: number } {
  const { archive } = project;
  restoreBackup(project);
  let messages = 0;
  for (const { id } of archive.sessions()) {
    project.transaction(() => {
      const changed: ArchivedMessage[] = [];
      for (const message of archive.messages(id)) {
        const text = redact(message.text);
        if (text === message.text) continue;
        archive.replaceText(message, text);
        changed.push(message);
      }
      if (changed.length === 0) return;
      summariseAgain(project, id, changed);
      new Backup(archive).rewrite(id);
      messages += changed.length;
    });
  }
  return { messages, summaries: new SummaryStore(archive).redactAll(redact) };
}

/** Makes the summaries over some messages anew, since they may quote those, or give them in a model's words. */
function summariseAgain({ archive, redact }: Project, sessionId: string, changed: ArchivedMessage[]): void {
  const session = archive.session(sessionId);
  const store = new SummaryStore(archive);
  const root = session && store.root(session.ref);
  for (let depth = 0; root && depth <= root.depth; depth++) {
    for (const summary of store.level(session.ref, depth, 0)) {
      if (!changed.some(({ place }) => place >= summary.first && place <= summary.last)) continue;
      store.save({ ...summary, author: LOCAL, text: summariseAfresh(store, session, summary, redact) });
    }
  }
}
