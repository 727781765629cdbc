import type { Place } from "../../domain/activity.ts";
import type { Deadline } from "../../lib/clock.ts";
import type { ProjectFiles } from "../../lib/home.ts";
import { Inherited } from "../../store/archive/inherited.ts";
import type { FormerProject } from "../../store/project/former-projects.ts";
import { locate } from "../../store/project/locate.ts";
import { type Pause, readPauses, wasPaused } from "../../store/project/pauses.ts";
import type { Project } from "../../store/project/project.ts";
import type { Purges } from "../../store/project/purges.ts";

/** One former project on its way into one of ours: what every step of the takeover shares. */
export class Inheritance {
  readonly files: ProjectFiles;
  private blanks: Pause[] | undefined;
  private purges: Purges | undefined;

  constructor(
    readonly project: Project,
    readonly former: FormerProject,
    readonly expired: Deadline,
  ) {
    this.files = this.isRoot ? project.files : project.home.filesOf(former.id);
  }

  /** Whether it is the project's own folder, and so shares its sidecar with lcm. */
  get isRoot(): boolean {
    return this.former.id === this.project.id;
  }

  get place(): Place {
    return { project: this.project.path, worktree: locate(this.project.home, this.former.folder).worktree };
  }

  get inherited(): Inherited {
    return new Inherited(this.project.archive);
  }

  mark(part: string): string | undefined {
    return this.inherited.mark(`${this.former.id}/${part}`);
  }

  setMark(part: string, mark: string): void {
    this.inherited.setMark(`${this.former.id}/${part}`, mark);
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
