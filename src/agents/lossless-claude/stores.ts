// Finds what @lossless-claude/lcm, the predecessor, left in the data folder, and does its part of a purge. Its
// `db.sqlite` is not lcm's to erase, so a purge records that what is in there must never be read again.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { listFolder } from "../../lib/files.ts";
import type { Home, ProjectFiles } from "../../lib/home.ts";
import { withAncestors } from "../../lib/paths.ts";
import { blankOutPast } from "../../project/pauses.ts";
import {
  listPredecessorProjects,
  notePredecessorProject,
  type PredecessorProject,
  placePredecessorProject,
  unrecordedIds,
} from "../../project/predecessor-projects.ts";
import { Project } from "../../project/project.ts";
import { Database } from "../../store/database/database.ts";
import { dropStaleLinks, PredecessorDatabase } from "./database.ts";
import { OLD_FILE_CLASS, PredecessorQueue } from "./events.ts";

const PATHS_TRIED = 200;

/** The predecessor's files for one working directory. */
export interface PredecessorStore extends PredecessorProject {
  files: ProjectFiles;
  /** It is for the project's own folder, so its sidecar is the one that lcm writes to. */
  isRoot: boolean;
}

/** The stores for a project's folder, subfolders and worktrees that have a database or a sidecar. */
export function findPredecessorStores(project: Project): PredecessorStore[] {
  return listPredecessorProjects(project)
    .map((former) => {
      const isRoot = former.id === project.id;
      return { ...former, isRoot, files: isRoot ? project.files : project.home.getFiles(former.id) };
    })
    .filter(({ files }) => hasData(files));
}

/** Makes each of the predecessor's projects known as one of ours. Returns the ids of those whose folder is unknown. */
export function claimPredecessorProjects(home: Home): string[] {
  const unplaced: string[] = [];
  for (const id of unrecordedIds(home).filter((id) => hasData(home.getFiles(id)))) {
    const former = placePredecessorProject(home, id, []) ?? placePredecessorProject(home, id, guessFolders(home, id));
    if (!former) unplaced.push(id);
    else {
      notePredecessorProject(home, former.project, former);
      new Project(home, former.project).claim();
    }
  }
  return unplaced;
}

export function withPredecessorQueue<T>(
  project: Project,
  { isRoot, files }: PredecessorStore,
  work: (queue: PredecessorQueue) => T,
): T {
  const db = isRoot ? project.sidecar.db : new Database(files.sidecar, project.lockBudget);
  try {
    return work(new PredecessorQueue(db));
  } finally {
    if (!isRoot) db.close();
  }
}

/** Bars all that the predecessor has of a project until now, or erases one session from its subfolders' sidecars. */
export function disown(project: Project, sessionId: string | undefined): void {
  dropStaleLinks(project.home);
  if (!sessionId) blankOutPast(project.files.disowned);
  for (const store of findPredecessorStores(project)) {
    if (store.isRoot || !existsSync(store.files.sidecar)) continue;
    if (sessionId) withPredecessorQueue(project, store, (queue) => queue.erase(project.settings.redact, sessionId));
    else deleteSidecar(project.home, store.id);
  }
}

/** For a purge of everything. `unplaced` are the stores whose folder is unknown. */
export function disownAll(home: Home, unplaced: string[]): void {
  blankOutPast(home.disowned);
  for (const id of unplaced) deleteSidecar(home, id);
}

/** The sessions that the predecessor knows of, taken over or not, so that a purge keeps their transcripts out too. */
export function formerSessions(project: Project): string[] {
  return findPredecessorStores(project).flatMap(({ files, isRoot }) => [
    ...readValues(project.home, files.predecessorDatabase, "session_id AS value FROM conversations"),
    ...(isRoot ? [] : readValues(project.home, files.sidecar, "session_id AS value FROM events")),
  ]);
}

/** Every `db.sqlite` of some projects, or with none given, all that there are. */
export function predecessorDatabases(home: Home, projects?: Project[]): string[] {
  const files = projects?.flatMap(findPredecessorStores).map((store) => store.files);
  return (files ?? listFolder(home.projects).map((id) => home.getFiles(id)))
    .map(({ predecessorDatabase }) => predecessorDatabase)
    .filter((file) => existsSync(file));
}

function hasData({ sidecar, predecessorDatabase }: ProjectFiles): boolean {
  return existsSync(sidecar) || existsSync(predecessorDatabase);
}

/** A sidecar does not record its folder, but the files that were read and edited mostly lie in it. */
function guessFolders(home: Home, id: string): string[] {
  const query = `data AS value FROM events WHERE category = 'file' LIMIT ${PATHS_TRIED}`;
  const paths = readValues(home, home.getFiles(id).sidecar, query);
  return [...new Set(paths.flatMap((path) => withAncestors(path.replace(OLD_FILE_CLASS, ""))))];
}

/** A missing or damaged file has none, and must not hold up the others. */
function readValues(home: Home, file: string, query: string): string[] {
  const db = new PredecessorDatabase(home, file);
  try {
    return db.all<{ value: string }>(`SELECT DISTINCT ${query}`).map(({ value }) => value);
  } catch {
    return [];
  } finally {
    db.close();
  }
}

function deleteSidecar(home: Home, id: string): void {
  rmSync(join(home.getFiles(id).folder, "sidecar.made"), { force: true });
  for (const name of listFolder(home.events)) {
    if (name.startsWith(id)) rmSync(join(home.events, name), { force: true, recursive: true });
  }
}
