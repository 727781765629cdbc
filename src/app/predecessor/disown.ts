// The predecessor's side of a purge. Its `db.sqlite` is not lcm's to erase, so what is in it must never be read again.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "../../lib/files.ts";
import type { Home } from "../../lib/home.ts";
import { leaveNoTrace } from "../../store/database/erase.ts";
import { blankOutPast } from "../../store/project/pauses.ts";
import type { Project } from "../../store/project/project.ts";
import { purgeSidecar } from "../../store/queue/purge.ts";
import type { Inheritance } from "./inheritance.ts";
import { withSidecar } from "./queued-events.ts";
import { inheritancesOf } from "./take-over.ts";
import { dropStaleLinks, UntouchedDatabase } from "./untouched.ts";

/** Bars all that the predecessor has of a project until now, or erases one session from its subfolders' sidecars. */
export function disown(project: Project, sessionId: string | undefined): void {
  dropStaleLinks(project.home);
  if (!sessionId) blankOutPast(project.files.disowned);
  for (const inheritance of inheritancesOf(project)) {
    if (!hasSidecarApart(inheritance)) continue;
    if (!sessionId) deleteSidecar(project.home, inheritance.former.id);
    else {
      withSidecar(inheritance, (sidecar) => {
        purgeSidecar(sidecar, sessionId);
        leaveNoTrace(sidecar.db);
      });
    }
  }
}

/** For a purge of everything. `unplaced` are the stores whose folder is unknown. */
export function disownAll(home: Home, unplaced: string[]): void {
  blankOutPast(home.disowned);
  for (const id of unplaced) deleteSidecar(home, id);
}

/** The sessions that the predecessor knows of, taken over or not, so that their transcripts stay out too. */
export function formerSessions(project: Project): string[] {
  return inheritancesOf(project).flatMap((inheritance) => {
    const { formerDatabase, sidecar } = inheritance.files;
    const conversations = sessionsIn(new UntouchedDatabase(project.home, formerDatabase), "conversations");
    if (!hasSidecarApart(inheritance)) return conversations;
    return [...conversations, ...sessionsIn(new UntouchedDatabase(project.home, sidecar), "events")];
  });
}

/** Every `db.sqlite` of some projects, or with none given, all that there are. */
export function formerDatabases(home: Home, projects?: Project[]): string[] {
  const files = projects
    ? projects.flatMap((project) => inheritancesOf(project).map(({ files }) => files))
    : namesIn(home.projects).map((id) => home.filesOf(id));
  return files.map(({ formerDatabase }) => formerDatabase).filter((file) => existsSync(file));
}

function hasSidecarApart({ isRoot, files }: Inheritance): boolean {
  return !isRoot && existsSync(files.sidecar);
}

function sessionsIn(db: UntouchedDatabase, table: string): string[] {
  try {
    return db.all<{ id: string }>(`SELECT DISTINCT session_id AS id FROM ${table}`).map(({ id }) => id);
  } catch {
    // A missing or damaged file must not keep the rest from being erased.
    return [];
  } finally {
    db.close();
  }
}

function deleteSidecar(home: Home, id: string): void {
  rmSync(join(home.filesOf(id).folder, "sidecar.made"), { force: true });
  for (const name of namesIn(home.events)) {
    if (name.startsWith(id)) rmSync(join(home.events, name), { force: true, recursive: true });
  }
}
