import { type OpenProject, openProject } from "../../../app/import/open-project.ts";
import { LcmError } from "../../../lib/errors.ts";
import type { Home } from "../../../lib/home.ts";
import { sha256 } from "../../../lib/text.ts";
import { pauseInForce } from "../../../store/project/pauses.ts";
import { Project } from "../../../store/project/project.ts";
import { GLOBAL, knownProjects } from "../../../store/project/registry.ts";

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

const idOf = (path: string): string => sha256(path).slice(0, ID_LENGTH);

/** The projects that the dashboard offers: those with a store, and those where `lcm ui` was run. */
export class Projects {
  private readonly visited = new Map<string, Omit<Viewed, "project">>();

  constructor(private readonly home: Home) {}

  /** Returns the id of the folder's project. */
  visit(folder: string): string {
    const { place } = openProject(this.home, folder);
    this.visited.set(place.project, { place, folder });
    return idOf(place.project);
  }

  list(): ProjectEntry[] {
    return this.paths().map((path) => ({
      id: idOf(path),
      path,
      isGlobal: path === GLOBAL,
      paused: pauseInForce(this.home, path),
    }));
  }

  open(id: string): Viewed {
    const path = this.paths().find((known) => idOf(known) === id);
    if (path === undefined) throw new LcmError("There is no such project. Choose another, or run `lcm ui` in it.");
    const where = this.visited.get(path) ?? { place: { project: path, worktree: path }, folder: path };
    return { project: new Project(this.home, path), ...where };
  }

  private paths(): string[] {
    return [...new Set([...knownProjects(this.home).map(({ path }) => path), ...this.visited.keys(), GLOBAL])];
  }
}
