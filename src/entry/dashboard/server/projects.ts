import { LcmError } from "../../../lib/errors.ts";
import type { Home } from "../../../lib/home.ts";
import { identify } from "../../../project/identity.ts";
import { type OpenProject, openProject } from "../../../project/open.ts";
import { pauseInForce } from "../../../project/pauses.ts";
import { Project } from "../../../project/project.ts";
import { GLOBAL, knownProjects, type ProjectRecord } from "../../../project/registry.ts";
import { DatabaseFault } from "../../../store/database/database-fault.ts";

export interface ProjectEntry {
  /** Names it in the page's address, which ends up in the browser's history and so holds no path. */
  id: string;
  name: string;
  type: "all" | "global" | "project";
  path?: string;
  paused?: "here" | "everywhere";
}

/** A project, and the folder in which its next session is expected. */
interface Visit extends OpenProject {
  folder: string;
}

const ALL = "all";
const ID_LENGTH = 12;

export const getPageId = ({ id }: { id: string }): string => id.slice(0, ID_LENGTH);

/** What one request is about: a single project, or all of them. */
export class ProjectSelection {
  /** Why some projects are missing from the answer. */
  readonly faults = new Set<string>();

  constructor(
    readonly home: Home,
    readonly projects: Project[],
    private readonly chosen?: Visit,
  ) {}

  get isAll(): boolean {
    return !this.chosen;
  }

  /** For an operation that makes sense only in one project. */
  get one(): Visit {
    if (!this.chosen) throw new LcmError("Choose a project first.");
    return this.chosen;
  }

  /** Reads from each store that exists. A damaged one fails the request only if it is the chosen project. */
  readEach<Item>(read: (store: Project) => Item[], stores = this.projects): Item[] {
    return stores.flatMap((store) => {
      try {
        return store.exists ? read(store) : [];
      } catch (error) {
        if (!(error instanceof DatabaseFault) || store === this.chosen?.project) throw error;
        this.faults.add(`Left out, since it cannot be read: ${store.path}`);
        return [];
      }
    });
  }

  close(): void {
    for (const project of this.projects) project.close();
  }
}

/** The projects that the dashboard offers: those with a store, and those where `lcm ui` was run. */
export class Projects {
  private readonly visited = new Map<string, Omit<Visit, "project">>();

  constructor(private readonly home: Home) {}

  /** Returns the id of the folder's project. */
  visit(folder: string): string {
    const { project, place } = openProject(this.home, folder);
    this.visited.set(project.id, { place, folder });
    return getPageId(project);
  }

  /** "All projects" first, then the projects by name, then the global rules. */
  list(): ProjectEntry[] {
    const records = this.readRecords();
    const entries = records.map(
      (record): ProjectEntry => ({
        id: getPageId(record),
        paused: pauseInForce(this.home, record.id),
        ...(record.path === GLOBAL
          ? { type: "global", name: "Global rules" }
          : { type: "project", name: findUniqueName(record, records), path: record.path }),
      }),
    );
    entries.sort((a, b) => b.type.localeCompare(a.type) || a.name.localeCompare(b.name));
    const paused = entries.find((entry) => entry.paused === "everywhere")?.paused;
    return [{ id: ALL, type: "all", name: "All projects", paused }, ...entries];
  }

  open(id: string): ProjectSelection {
    const records = this.readRecords().filter((record) => id === ALL || getPageId(record) === id);
    const projects = records.map((record) => new Project(this.home, record));
    if (id === ALL) return new ProjectSelection(this.home, projects);
    const [project] = projects;
    if (!project) throw new LcmError("lcm has no data for this project. Choose another, or run `lcm ui` in it.");
    const { path } = project;
    const where = this.visited.get(project.id) ?? { place: { project: path, worktree: path }, folder: path };
    return new ProjectSelection(this.home, projects, { project, ...where });
  }

  private readRecords(): ProjectRecord[] {
    const paths = [...[...this.visited.values()].map(({ place }) => place.project), GLOBAL];
    const records = [...knownProjects(this.home), ...paths.map((path) => identify(this.home, path))];
    return [...new Map(records.map((record) => [record.id, record])).values()];
  }
}

/** As few of its last folders as tell a project from the others. Two that had the same path differ only by id. */
function findUniqueName(record: ProjectRecord, all: ProjectRecord[]): string {
  const split = ({ path }: ProjectRecord): string[] => path.split(/[\\/]/).filter(Boolean);
  const folders = split(record);
  let namesakes = all.filter((other) => other !== record).map(split);
  for (let count = 1; count <= folders.length; count++) {
    namesakes = namesakes.filter((other) => other.at(-count) === folders.at(-count));
    const name = folders.slice(-count).join("/");
    // A worktree is often called 1 or 2, which says nothing.
    if (namesakes.length === 0 && /\p{L}/u.test(name)) return name;
  }
  return `${record.path} (${getPageId(record)})`;
}
