import { type OpenProject, openProject } from "../../../app/import/open-project.ts";
import { LcmError } from "../../../lib/errors.ts";
import type { Home } from "../../../lib/home.ts";
import { identify } from "../../../project/identity.ts";
import { pauseInForce } from "../../../project/pauses.ts";
import { Project } from "../../../project/project.ts";
import { GLOBAL, knownProjects, type ProjectRecord } from "../../../project/registry.ts";

export interface ProjectEntry {
  /** Names it in the page's address, which ends up in the browser's history and so holds no path. */
  id: string;
  path: string;
  isGlobal: boolean;
  paused?: "here" | "everywhere";
}

/** A project, and the folder in which its next session is expected. */
export interface Viewed extends OpenProject {
  folder: string;
}

const ID_LENGTH = 12;

const shorten = (id: string): string => id.slice(0, ID_LENGTH);

/** The projects that the dashboard offers: those with a store, and those where `lcm ui` was run. */
export class Projects {
  private readonly visited = new Map<string, Omit<Viewed, "project">>();

  constructor(private readonly home: Home) {}

  /** Returns the id of the folder's project. */
  visit(folder: string): string {
    const { project, place } = openProject(this.home, folder);
    this.visited.set(project.id, { place, folder });
    return shorten(project.id);
  }

  list(): ProjectEntry[] {
    return this.records().map(({ id, path }) => ({
      id: shorten(id),
      path,
      isGlobal: path === GLOBAL,
      paused: pauseInForce(this.home, id),
    }));
  }

  open(id: string): Viewed {
    const record = this.records().find((known) => shorten(known.id) === id);
    if (!record) throw new LcmError("There is no such project. Choose another, or run `lcm ui` in it.");
    const { path } = record;
    const where = this.visited.get(record.id) ?? { place: { project: path, worktree: path }, folder: path };
    return { project: new Project(this.home, record), ...where };
  }

  private records(): ProjectRecord[] {
    const paths = [...[...this.visited.values()].map(({ place }) => place.project), GLOBAL];
    const records = [...knownProjects(this.home), ...paths.map((path) => identify(this.home, path))];
    return [...new Map(records.map((record) => [record.id, record])).values()];
  }
}
