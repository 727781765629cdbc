// The predecessor named a project by the hash of its working directory, so each subfolder and worktree was one.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { listFolder, readJsonObject, readText, writePrivateFile } from "../lib/files.ts";
import type { Home } from "../lib/home.ts";
import { asText } from "../lib/json.ts";
import { sha256 } from "../lib/text.ts";
import { identify } from "./identity.ts";
import { locate } from "./locate.ts";
import { readRecords } from "./registry.ts";

/** One of the predecessor's projects. Its files lie where ours would for the same id. */
export interface PredecessorProject {
  id: string;
  folder: string;
}

const STORE_NAME = /^([0-9a-f]{64})(?:\.db)?$/;

/** The ids of the stores that lcm has no record of. */
export function unrecordedIds(home: Home): string[] {
  const names = [...listFolder(home.projects), ...listFolder(home.events)];
  const ids = new Set(names.flatMap((name) => STORE_NAME.exec(name)?.[1] ?? []));
  for (const { sidecar } of readRecords(home)) ids.delete(sidecar);
  return [...ids].filter((id) => !existsSync(home.getFiles(id).record));
}

/** Whose a store is: by its `meta.json`, or by one of `guesses` that has its hash. */
export function placePredecessorProject(
  home: Home,
  id: string,
  guesses: string[],
): (PredecessorProject & { project: string }) | undefined {
  try {
    const meta = readJsonObject(home.getFiles(id).predecessorMeta);
    const folder = asText(meta.cwd) ?? guesses.find((guess) => sha256(guess) === id);
    const known = folder ?? readText(join(home.folders, id));
    return known ? { id, folder: known, project: locate(home, known).project } : undefined;
  } catch {
    // A folder that cannot be read is some other project's, and must not keep this one from opening.
    return undefined;
  }
}

/** Looks for the former projects of a project's subfolders and worktrees, and notes them. */
export function findPredecessorProjects(home: Home, path: string, guesses: string[]): void {
  for (const id of unrecordedIds(home)) {
    const former = placePredecessorProject(home, id, guesses);
    if (former?.project === path) notePredecessorProject(home, path, former);
  }
}

export function notePredecessorProject(home: Home, path: string, { id, folder }: PredecessorProject): void {
  const own = identify(home, path).id;
  const noted = notedFolders(home, own);
  if (id === sha256(path) || id in noted) return;
  writePrivateFile(home.getFiles(own).predecessorProjects, `${JSON.stringify({ ...noted, [id]: folder })}\n`);
}

/** A project's own id, then those that have been noted for it. */
export function listPredecessorProjects({
  home,
  id: own,
  path,
}: {
  home: Home;
  id: string;
  path: string;
}): PredecessorProject[] {
  const noted = Object.entries(notedFolders(home, own)).map(([id, folder]) => ({ id, folder: String(folder) }));
  // A subfolder may since have become a repository of its own.
  const others = noted.filter(({ id }) => STORE_NAME.test(id) && !existsSync(home.getFiles(id).record));
  return [{ id: own, folder: path }, ...others];
}

function notedFolders(home: Home, id: string): Record<string, unknown> {
  return readJsonObject(home.getFiles(id).predecessorProjects);
}
