import type { PredecessorStore } from "../../agents/lossless-claude/stores.ts";
import type { Place } from "../../domain/activity.ts";
import type { Deadline } from "../../lib/clock.ts";
import { locate } from "../../project/locate.ts";
import { type Pause, readPauses, wasPaused } from "../../project/pauses.ts";
import type { Project } from "../../project/project.ts";
import type { Purges } from "../../project/purges.ts";
import { PredecessorSessions } from "../../store/archive/inherited.ts";

/** One of the predecessor's stores on its way into a project: what every step of the takeover shares. */
export class TakeoverRun {
  private blanks: Pause[] | undefined;
  private purges: Purges | undefined;

  constructor(
    readonly project: Project,
    readonly store: PredecessorStore,
    readonly expired: Deadline,
  ) {}

  get place(): Place {
    return { project: this.project.path, worktree: locate(this.project.home, this.store.folder).worktree };
  }

  get inherited(): PredecessorSessions {
    return new PredecessorSessions(this.project.archive);
  }

  /** How far a part has been read. Marks are stored, so their names must stay as they are. */
  mark(part: string): string | undefined {
    return this.inherited.mark(`${this.store.id}/${part}`);
  }

  setMark(part: string, mark: string): void {
    this.inherited.setMark(`${this.store.id}/${part}`, mark);
  }

  /** One batch. A purge may have run since the last one. */
  transaction<T>(work: () => T): T {
    return this.project.transaction(() => {
      this.blanks = undefined;
      this.purges = undefined;
      return work();
    });
  }

  /** Whether something dates from a pause, or from before a purge. */
  isOffTheRecord(sessionId: string | undefined, at: number): boolean {
    const { home, files } = this.project;
    this.blanks ??= [...this.project.pauses, ...readPauses(home.disowned), ...readPauses(files.disowned)];
    this.purges ??= this.project.purges;
    const purgedAt = sessionId === undefined ? undefined : this.purges.get(sessionId);
    return at <= (purgedAt ?? -1) || wasPaused(this.blanks, at);
  }
}
