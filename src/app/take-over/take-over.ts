import { chmodSync, existsSync } from "node:fs";
import { PredecessorDatabase, readFileStamp } from "../../agents/lossless-claude/database.ts";
import { convertEvent, type PredecessorQueue } from "../../agents/lossless-claude/events.ts";
import { findPredecessorStores, withPredecessorQueue } from "../../agents/lossless-claude/stores.ts";
import { type Promotion, promote } from "../../learn/promote.ts";
import { type Deadline, NO_DEADLINE } from "../../lib/clock.ts";
import { errorMessage, LcmError } from "../../lib/errors.ts";
import { findPredecessorProjects } from "../../project/predecessor-projects.ts";
import type { Project } from "../../project/project.ts";
import { GLOBAL } from "../../project/registry.ts";
import { DatabaseFault, isFault } from "../../store/database/database-fault.ts";
import { takeOverConversation } from "./conversations.ts";
import { takeOverMemories } from "./memories.ts";
import { TakeoverRun } from "./takeover-run.ts";

const BATCH_SIZE = 200;

export interface Takeover {
  /** Of the predecessor's queued events. */
  promotions: Promotion[];
  /** What could not be read, with what to do. The user is also left a notice of each. */
  problems: string[];
  /** False when the deadline stopped it. */
  isFinished: boolean;
}

/**
 * Reads into a project whatever the predecessor has that is new: queued events and memories first, then the archive.
 * It may be stopped or killed anywhere, or run twice at once. What fails holds up nothing else.
 */
export function takeOver(project: Project, expired: Deadline = NO_DEADLINE): Takeover {
  const takeover: Takeover = { promotions: [], problems: [], isFinished: true };
  if (project.isPaused || project.path === GLOBAL) return takeover;
  findPredecessorProjects(project.home, project.path, []);
  project.refresh();

  /** The error boundary for the predecessor's files. Returns whether the work got to its end. */
  const attempt = (file: string, work: () => boolean): boolean => {
    if (!existsSync(file)) return true;
    try {
      return work();
    } catch (error) {
      const { database, sidecar } = project.files;
      if (error instanceof DatabaseFault && [database, sidecar].includes(error.file)) throw error;
      const problem = describeProblem(file, error);
      if (!takeover.problems.includes(problem)) takeover.problems.push(problem);
      return false;
    }
  };
  const readDatabase = (takeover: TakeoverRun, part: string, read: (old: PredecessorDatabase) => boolean): boolean => {
    const file = takeover.store.files.predecessorDatabase;
    return attempt(file, () =>
      ifChanged(takeover, part, file, () => {
        const old = new PredecessorDatabase(project.home, file);
        try {
          return read(old);
        } finally {
          old.close();
        }
      }),
    );
  };

  const runs = findPredecessorStores(project).map((store) => new TakeoverRun(project, store, expired));
  const finished = [
    ...runs.map((each) => attempt(each.store.files.sidecar, () => takeOverQueue(each, takeover.promotions))),
    ...runs.map((each) => readDatabase(each, "memories", (old) => takeOverMemories(each, old))),
    ...runs.map((each) =>
      readDatabase(each, "archive", (old) => {
        let isWhole = true;
        for (const conversation of old.conversations()) {
          // A damaged page costs only the conversation that lies on it.
          if (attempt(each.store.files.predecessorDatabase, () => takeOverConversation(each, old, conversation)))
            continue;
          isWhole = false;
          if (expired()) break;
        }
        return isWhole;
      }),
    ),
  ];
  for (const problem of takeover.problems) project.notify(problem);
  return { ...takeover, isFinished: finished.every(Boolean) || !expired() };
}

/** Runs `read`, unless it has got to its end since the file last changed. */
function ifChanged(takeover: TakeoverRun, part: string, file: string, read: () => boolean): boolean {
  const stamp = readFileStamp(file);
  if (takeover.mark(part) === stamp) return true;
  const { home } = takeover.project;
  // The predecessor made these readable by all.
  for (const folder of [home.root, home.projects]) chmodSync(folder, 0o700);
  if (!read()) return false;
  takeover.setMark(part, stamp);
  return true;
}

/** Promotes the predecessor's queue, and then erases it, since it holds secrets unredacted. */
function takeOverQueue(takeover: TakeoverRun, promotions: Promotion[]): boolean {
  const { project, store } = takeover;
  const read = (): boolean =>
    withPredecessorQueue(project, store, (queue) => {
      if (queue.isEmpty() && takeover.mark("events") !== "unerased") return true;
      chmodSync(store.files.sidecar, 0o600);
      takeover.setMark("events", "unerased");
      if (!promoteQueue(takeover, queue, promotions)) return false;
      queue.erase(project.redact);
      takeover.setMark("events", "erased");
      return true;
    });
  // The root's sidecar changes with every hook, and is open anyway.
  return store.isRoot ? read() : ifChanged(takeover, "sidecar", store.files.sidecar, read);
}

function promoteQueue(takeover: TakeoverRun, queue: PredecessorQueue, promotions: Promotion[]): boolean {
  const { project, place, expired } = takeover;
  for (let batch = queue.waiting(BATCH_SIZE); batch.length; batch = queue.waiting(BATCH_SIZE)) {
    // A date in the future would outrank whatever the user says next.
    const events = batch.flatMap((row, index) =>
      convertEvent({ ...row, at: Math.min(row.at, Date.now() - index) }, place, project.redact),
    );
    takeover.transaction(() => {
      project.sidecar.events.add(events.filter(({ sessionId, at }) => !takeover.isOffTheRecord(sessionId, at)));
    });
    promotions.push(promote(project, expired));
    // After a kill before this line the batch is queued again, and its keys keep it from counting twice.
    queue.delete(batch.map(({ id }) => id));
    if (batch.length === BATCH_SIZE && expired()) return false;
  }
  return true;
}

function describeProblem(file: string, error: unknown): string {
  const isDatabaseFault = error instanceof DatabaseFault;
  if (!isDatabaseFault && error instanceof LcmError) return `The predecessor's data has to wait. ${error.message}`;
  const next = isFault(error, "locked") ? "lcm tries again later" : "Mend it, or move it away to end this message";
  const detail = isDatabaseFault ? error.detail : errorMessage(error);
  return `The predecessor's ${file} could not be taken over in full (${detail}). ${next}.`;
}
