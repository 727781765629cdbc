import { chmodSync, existsSync } from "node:fs";
import type { Promotion } from "../../learn/promote.ts";
import { type Deadline, NO_DEADLINE } from "../../lib/clock.ts";
import { messageOf } from "../../lib/errors.ts";
import { fingerprint } from "../../lib/text.ts";
import { DatabaseFault, isFault } from "../../store/database/database-fault.ts";
import { findFormerProjects, formerProjectsOf } from "../../store/project/former-projects.ts";
import type { Project } from "../../store/project/project.ts";
import { safeLogError } from "../../store/project/safe-log-error.ts";
import { takeOverConversation } from "./conversations.ts";
import { Inheritance } from "./inheritance.ts";
import { takeOverMemories } from "./memories.ts";
import { OldDatabase } from "./old-database.ts";
import { hasOldSidecar, takeOverQueue } from "./queued-events.ts";
import { stampOf } from "./untouched.ts";

export interface Takeover {
  /** Of the predecessor's queued events. */
  promotions: Promotion[];
  /** What could not be read, or why it all waits, with what to do. */
  problems: string[];
  /** Events that it queued may be left in the project's own sidecar, where retention must not drop them. */
  hasQueue: boolean;
}

/** The former projects of one of ours that have left a database or a sidecar. */
export function inheritancesOf(project: Project, expired: Deadline = NO_DEADLINE): Inheritance[] {
  return formerProjectsOf(project)
    .map((former) => new Inheritance(project, former, expired))
    .filter((inheritance) => existsSync(inheritance.files.formerDatabase) || hasOldSidecar(inheritance));
}

/**
 * Reads into a project whatever the predecessor has that is new: queued events and memories first, then the archive.
 * It may be stopped or killed anywhere, or run twice at once. What fails holds up nothing else.
 * `startedIn` are folders that may be former projects without a `meta.json`.
 */
export function takeOver(project: Project, expired: Deadline = NO_DEADLINE, startedIn: string[] = []): Takeover {
  const takeover: Takeover = { promotions: [], problems: [], hasQueue: false };
  findFormerProjects(project.home, project.path, startedIn);
  project.refresh();
  const inheritances = inheritancesOf(project, expired);
  takeover.hasQueue = inheritances.some((inheritance) => inheritance.isRoot && hasOldSidecar(inheritance));
  if (inheritances.length === 0 || project.isPaused) return takeover;
  const { unreadable } = project.settings;
  if (unreadable) {
    return { ...takeover, problems: [`The predecessor's data is not taken over until this is mended: ${unreadable}`] };
  }

  try {
    readAll(inheritances, takeover);
  } catch (error) {
    if (!(error instanceof DatabaseFault)) throw error;
    takeover.problems.push(error.message);
  }
  return takeover;
}

function readAll(inheritances: Inheritance[], takeover: Takeover): void {
  const fence: Fence = (inheritance, file, work) => {
    try {
      return work();
    } catch (error) {
      const { database, sidecar } = inheritance.project.files;
      const faulty = error instanceof DatabaseFault ? error.file : undefined;
      if (faulty === database) throw error;
      const problem = faulty === sidecar ? messageOf(error) : problemOf(file, error);
      if (!takeover.problems.includes(problem)) takeover.problems.push(problem);
      if (!isFault(error, "locked")) logOnce(inheritance, file, problem);
      return false;
    }
  };
  for (const inheritance of inheritances.filter(hasOldSidecar)) {
    const isDone = fence(inheritance, inheritance.files.sidecar, () => takeOverQueue(inheritance, takeover.promotions));
    if (isDone && inheritance.isRoot) takeover.hasQueue = false;
  }
  for (const inheritance of inheritances) {
    readPart(inheritance, "memories", fence, (old) => takeOverMemories(inheritance, old));
  }
  for (const inheritance of inheritances) {
    readPart(inheritance, "archive", fence, (old) => takeOverArchive(inheritance, old, fence));
  }
}

/** Runs one step on a file. False when it failed or did not get to the end. */
type Fence = (inheritance: Inheritance, file: string, work: () => boolean) => boolean;

/** Reads a part of `db.sqlite`, unless that was done since the file last changed. */
function readPart(inheritance: Inheritance, part: string, fence: Fence, read: (old: OldDatabase) => boolean): void {
  const { home } = inheritance.project;
  const file = inheritance.files.formerDatabase;
  if (!existsSync(file)) return;
  fence(inheritance, file, () => {
    const stamp = stampOf(file);
    if (inheritance.mark(part) === stamp) return true;
    // The predecessor made these readable by all.
    for (const folder of [home.root, home.projects, inheritance.files.folder]) chmodSync(folder, 0o700);
    const old = new OldDatabase(home, file);
    try {
      const isDone = read(old);
      if (isDone) inheritance.setMark(part, stamp);
      return isDone;
    } finally {
      old.close();
    }
  });
}

function takeOverArchive(inheritance: Inheritance, old: OldDatabase, fence: Fence): boolean {
  let isDone = true;
  for (const conversation of old.conversations()) {
    // A damaged page costs only the conversation that lies on it.
    const isWhole = fence(inheritance, inheritance.files.formerDatabase, () => {
      return takeOverConversation(inheritance, old, conversation);
    });
    isDone &&= isWhole;
    if (!isWhole && inheritance.expired()) break;
  }
  return isDone;
}

function problemOf(file: string, error: unknown): string {
  const detail = error instanceof DatabaseFault ? error.detail : messageOf(error);
  const next = isFault(error, "locked") ? "lcm tries again later" : "Mend it, or move it away to end this message";
  return `The predecessor's ${file} could not be taken over in full (${detail}). ${next}.`;
}

/** Every boundary meets the same fault. */
function logOnce(inheritance: Inheritance, file: string, problem: string): void {
  const { project } = inheritance;
  const part = `problem/${fingerprint(file, problem)}`;
  if (inheritance.mark(part)) return;
  inheritance.setMark(part, "logged");
  safeLogError(problem, { home: project.home, project, origin: "takeover" });
}
