import { existsSync } from "node:fs";
import type { Home } from "../../lib/home.ts";
import { withAncestors } from "../../lib/paths.ts";
import { noteFormerProject, placeFormerProject, unrecordedIds } from "../../store/project/former-projects.ts";
import { Project } from "../../store/project/project.ts";
import { OLD_FILE_CLASS } from "../../store/queue/old-rows.ts";
import { UntouchedDatabase } from "./untouched.ts";

const PATHS_TRIED = 200;

/** Makes each of the predecessor's projects known as one of ours. Returns the ids of those whose folder is unknown. */
export function claimFormerProjects(home: Home): string[] {
  const unplaced: string[] = [];
  for (const id of unrecordedIds(home)) {
    const { sidecar, formerDatabase } = home.filesOf(id);
    if (!existsSync(sidecar) && !existsSync(formerDatabase)) continue;
    const former = placeFormerProject(home, id, []) ?? placeFormerProject(home, id, foldersNamedIn(home, sidecar));
    if (!former) unplaced.push(id);
    else {
      noteFormerProject(home, former.project, former);
      new Project(home, former.project).claim();
    }
  }
  return unplaced;
}

/** A sidecar does not record its folder, but the files that were read and edited mostly lie in it. */
function foldersNamedIn(home: Home, sidecar: string): string[] {
  const db = new UntouchedDatabase(home, sidecar);
  try {
    const rows = db.all<{ data: string }>(
      "SELECT DISTINCT data FROM events WHERE category = 'file' LIMIT ?",
      PATHS_TRIED,
    );
    return [...new Set(rows.flatMap(({ data }) => withAncestors(data.replace(OLD_FILE_CLASS, ""))))];
  } catch {
    return [];
  } finally {
    db.close();
  }
}
