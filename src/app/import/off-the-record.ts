import type { Message } from "../../domain/message.ts";
import { type Pause, wasPaused } from "../../store/project/pauses.ts";
import type { Project } from "../../store/project/project.ts";

/** Tells which messages of one transcript must never be kept: those said during a pause, or before a purge. */
export function offTheRecord(project: Project): (message: Message) => boolean {
  const sessions = new Map<string, { blanks: Pause[]; beganAt: number }>();
  const sessionOf = ({ sessionId, at }: Message): { blanks: Pause[]; beganAt: number } => {
    const purgedAt = project.purges.get(sessionId);
    if (purgedAt !== undefined) return { blanks: [...project.pauses, { from: 0, to: purgedAt }], beganAt: 0 };
    return { blanks: project.pauses, beganAt: Math.min(at, project.archive.sessions(sessionId)[0]?.startedAt ?? at) };
  };
  return (message) => {
    const session = sessions.get(message.sessionId) ?? sessionOf(message);
    sessions.set(message.sessionId, session);
    // The client's summary retells all that came before it.
    return wasPaused(session.blanks, message.role === "compaction" ? session.beganAt : message.at, message.at);
  };
}
