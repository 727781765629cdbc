import { existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ifPresent, makePrivateFolder, namesIn, readJsonObject, writePrivateFile } from "../../lib/files.ts";
import type { Home } from "../../lib/home.ts";
import { asText } from "../../lib/json.ts";
import { rootCommitOf } from "../../lib/repository.ts";
import { sha256 } from "../../lib/text.ts";
import { recordFolder } from "./identity.ts";

/** Stands in for a path in the store of rules that hold in every project. */
export const GLOBAL = "global";

/** What `project.json` says. The stores are named by a hash, which cannot be turned back into a path. */
interface ProjectRecord {
  path: string;
  rootCommit?: string;
}

export function readRecord(home: Home, id: string): ProjectRecord | undefined {
  const record = readJsonObject(home.filesOf(id).record);
  const path = asText(record.path);
  return path === undefined ? undefined : { path, rootCommit: asText(record.rootCommit) };
}

/** Every project that has a store, by path. The global store is one of them. */
export function knownProjects(home: Home): ProjectRecord[] {
  const records = namesIn(home.projects).flatMap((id) => readRecord(home, id) ?? []);
  return records.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Records a project, and its root commit once it has one. */
export function register(home: Home, path: string): void {
  const known = readRecord(home, sha256(path));
  if (known?.rootCommit) return;
  const rootCommit = path === GLOBAL ? undefined : rootCommitOf(path);
  if (!known || rootCommit) writeRecord(home, { path, rootCommit });
}

/** Gives a repository that has no store the one it left behind when it was moved, if only one can be meant. */
export function adoptMovedStore(home: Home, path: string): void {
  if (existsSync(home.filesOf(sha256(path)).record)) return;
  const orphans = knownProjects(home).filter((record) => record.rootCommit && !existsSync(record.path));
  const rootCommit = orphans.length ? rootCommitOf(path) : undefined;
  const relatives = rootCommit ? knownProjects(home).filter((record) => record.rootCommit === rootCommit) : [];
  const [former] = relatives;
  if (!former || relatives.length > 1 || existsSync(former.path)) return;

  const [from, to] = [sha256(former.path), sha256(path)];
  const [oldFiles, newFiles] = [home.filesOf(from), home.filesOf(to)];
  makePrivateFolder(newFiles.folder);
  // In reverse order a WAL moves before its database. The record comes last, so a killed move is finished next time.
  for (const name of namesIn(home.events).sort().reverse()) {
    if (name.startsWith(from)) move(join(home.events, name), join(home.events, name.replace(from, to)));
  }
  for (const name of namesIn(oldFiles.folder).sort().reverse()) {
    const file = join(oldFiles.folder, name);
    if (file !== oldFiles.record) move(file, join(newFiles.folder, name));
  }
  recordFolder(home, former.path, path);
  writeRecord(home, { path, rootCommit });
  rmSync(oldFiles.record, { force: true });
}

function writeRecord(home: Home, record: ProjectRecord): void {
  writePrivateFile(home.filesOf(sha256(record.path)).record, `${JSON.stringify(record)}\n`);
}

function move(from: string, to: string): void {
  // The server and a hook start together, and either may get there first.
  if (!existsSync(to)) ifPresent(from, () => renameSync(from, to));
}
