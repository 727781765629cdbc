import { getAgent } from "../../agents/index.ts";
import { DAY_MS, type Deadline } from "../../lib/clock.ts";
import { errorCode, isFileError } from "../../lib/errors.ts";
import { isAlive } from "../../lib/processes.ts";
import { clip, oneLine, pluralize } from "../../lib/text.ts";
import type { Project } from "../../project/project.ts";
import { MAX_ERROR_LENGTH } from "../../store/sidecar/error-log.ts";
import type { LiveSession } from "../../store/sidecar/session-log.ts";
import { recoverMissedSessions } from "./missed-sessions.ts";
import { readSession } from "./read-transcript.ts";
import { storeBatches } from "./store-batches.ts";

type Readable = Pick<LiveSession, "id" | "agent" | "transcript" | "worktree">;

/** Reads what a session's transcripts have gained, which closes any gap that its hooks left. True if it got to the end. */
export function catchUp(project: Project, session: Readable, expired: Deadline): boolean {
  try {
    return readOn(project, session, expired);
  } catch (error) {
    if (!isFileError(error)) throw error;
    // This is not thrown, because that would keep every other session's transcript from being read.
    const message = `A transcript cannot be read (${errorCode(error)}): ${session.transcript}`;
    project.sidecar.errors.add("transcript", clip(oneLine(project.redact(message)), MAX_ERROR_LENGTH), session.id);
    return true;
  }
}

function readOn(project: Project, session: Readable, expired: Deadline): boolean {
  const target = { project, place: { project: project.path, worktree: session.worktree } };
  const agent = getAgent(session.agent);
  const locations = session.transcript ? agent.history.findForSession(session.transcript) : [];
  const transcripts = locations.map((location) => ({ location, sessionId: session.id }));
  for (const batch of readSession(target, agent, transcripts)) {
    storeBatches(project, [batch], (events) => project.sidecar.events.add(events));
    const faults = batch.badLines.map(({ fault }) => fault).filter((fault) => fault !== "unfinished");
    if (faults.length) {
      const message = `Skipped ${pluralize(faults.length, "line")} of ${batch.location}: ${[...new Set(faults)].join("; ")}.`;
      project.sidecar.errors.add("transcript", project.redact(message), session.id);
    }
    if (expired()) return false;
  }
  return true;
}

/** Catches up on other sessions: those that were killed, or that ran out of time as they ended. */
export function catchUpOnOthers(project: Project, ownId: string | undefined, expired: Deadline): void {
  recoverMissedSessions(project);
  for (const session of project.recoveredSidecar.sessions.unread()) {
    if (expired()) return;
    if (session.id === ownId) continue;
    const hasEnded = !isRunning(session);
    if (catchUp(project, session, expired) && hasEnded) project.sidecar.sessions.markRead(session);
  }
}

/** A session that no hook has reported was imported, and is over. */
export function isOver(project: Project, sessionId: string): boolean {
  const session = project.sidecar.sessions.get(sessionId);
  return !session || !isRunning(session);
}

export function isRunning({ state, clientPid, seenAt }: LiveSession): boolean {
  // Process ids are reused, so a session that has been silent for a day counts as over.
  return state === "open" && Date.now() - seenAt < DAY_MS && Boolean(clientPid && isAlive(clientPid));
}
