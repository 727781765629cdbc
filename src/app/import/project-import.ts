import type { Event } from "../../domain/event.ts";
import type { Status } from "../../domain/memory.ts";
import { Pairing } from "../../learn/pairing.ts";
import { promoteOrQueue } from "../../learn/past-events.ts";
import { type Promotion, promote } from "../../learn/promote.ts";
import { NO_DEADLINE } from "../../lib/clock.ts";
import type { Home } from "../../lib/home.ts";
import { recordFolder } from "../../project/locate.ts";
import { openProject } from "../../project/open.ts";
import type { Project } from "../../project/project.ts";
import { isFault } from "../../store/database/database-fault.ts";
import { repack } from "../../store/database/erase.ts";
import { takeUpAgentNotes } from "./agent-notes.ts";
import { type Group, type PlannedTranscript, unpackGroup } from "./groups.ts";
import { storeBatches } from "./store-batches.ts";

/** With fewer messages there is little room to win back. */
const WORTH_REPACKING = 1000;

export interface ImportReport {
  files: number;
  projects: string[];
  bytes: number;
  /** These count only what is new. */
  sessions: number;
  messages: number;
  events: number;
  learned: number;
  candidates: number;
  badLines: { file: string; offset: number; fault: string }[];
}

export function emptyReport(transcripts: PlannedTranscript[]): ImportReport {
  const projects = [...new Set(transcripts.map(({ project }) => project))];
  const counts = { bytes: 0, sessions: 0, messages: 0, events: 0, learned: 0, candidates: 0 };
  return { files: transcripts.length, projects, ...counts, badLines: [] };
}

/** Opens each project of some transcripts in turn, with its own transcripts, and closes it again. */
export function* openProjects(
  home: Home,
  all: PlannedTranscript[],
): Generator<{ project: Project; own: PlannedTranscript[] }> {
  for (const path of new Set(all.map(({ project }) => project))) {
    const own = all.filter(({ project }) => project === path);
    const folders = [...new Set(own.map(({ folder }) => folder))];
    for (const folder of folders) recordFolder(home, folder, path);
    const { project } = openProject(home, folders[0] ?? path);
    try {
      project.claim();
      yield { project, own };
    } finally {
      project.close();
    }
  }
}

/** Finishes each project's import once the caller has stored what it read. */
export function* projectImports(home: Home, all: PlannedTranscript[], report: ImportReport): Generator<ProjectImport> {
  for (const { project, own } of openProjects(home, all)) {
    const current = new ProjectImport(project, own, report);
    yield current;
    current.finish();
  }
}

/** The storing and learning of one project's transcripts, which it counts in a report. */
class ProjectImport {
  private readonly sessions = new Set<string>();
  private readonly statuses = new Map<string, Status>();
  private readonly bytesBefore: number;
  private messages = 0;

  constructor(
    readonly project: Project,
    readonly transcripts: PlannedTranscript[],
    private readonly report: ImportReport,
  ) {
    this.bytesBefore = report.bytes;
    project.archive.db.expectBulk();
  }

  store(group: Group): void {
    const { project, report } = this;
    const pairing = new Pairing(project);
    const learn = (events: Event[]): void => this.note(promoteOrQueue(project, events, pairing));
    for (const { batch, messages, events } of storeBatches(project, unpackGroup(group), learn)) {
      if (messages) this.sessions.add(batch.sessionId);
      this.messages += messages;
      report.events += events.length;
      report.bytes += batch.load.bytes;
      for (const line of batch.badLines) report.badLines.push({ file: batch.location, ...line });
    }
    this.note(promote(project, NO_DEADLINE, pairing));
  }

  finish(): void {
    const { report } = this;
    this.note(promote(this.project));
    this.note({ changes: takeUpAgentNotes(this.project) });
    this.tidy();
    const statuses = [...this.statuses.values()];
    report.bytes = this.transcripts.reduce((sum, { bytes }) => sum + bytes, this.bytesBefore);
    report.messages += this.messages;
    report.sessions += this.sessions.size;
    report.learned += statuses.filter((status) => status === "active").length;
    report.candidates += statuses.filter((status) => status === "candidate").length;
  }

  /** Repacking costs by the size of the whole archive, so it is done only when that has doubled. */
  private tidy(): void {
    const { archive } = this.project;
    if (this.messages < WORTH_REPACKING) return;
    try {
      if (2 * this.messages >= archive.counts().messages) repack(archive.db);
      archive.db.emptyWal();
    } catch (error) {
      // All is stored by now, so a lock or a lack of room for the copy costs only some space.
      if (!isFault(error, "locked") && !isFault(error, "unwritable")) throw error;
    }
  }

  private note({ changes }: Pick<Promotion, "changes">): void {
    for (const { memory } of changes) this.statuses.set(memory.id, memory.status);
  }
}
