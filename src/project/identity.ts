// Which store belongs to the project at a path. A path proves little, since folders are moved, deleted and replaced.
import { existsSync, realpathSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { errorCode } from "../lib/errors.ts";
import { cacheUntilChanged, listFolder, readText, writePrivateFile } from "../lib/files.ts";
import type { Home, ProjectFiles } from "../lib/home.ts";
import { memoize } from "../lib/memoize.ts";
import { pathWithin } from "../lib/paths.ts";
import { findGitFolder, findRootCommit, hasCommit, readTraits, type Traits } from "../lib/repository.ts";
import { oneLine, sha256 } from "../lib/text.ts";
import { type DatabaseFile, getDatabaseFiles } from "../store/database/database-file.ts";
import type { LockBudget } from "../store/database/lock-budget.ts";
import { locate, recordFolder } from "./locate.ts";
import {
  followMerges,
  GLOBAL,
  knownProjects,
  type ProjectRecord,
  readRecord,
  readRecords,
  renameSidecar,
  SHORT_ID_LENGTH,
  writeRecord,
} from "./registry.ts";

/** A project's id, path and files. Nothing here opens a database, and only `claim` and the notices write. */
export class ProjectIdentity {
  /** Cleared during a tool call, which must not wait for git. */
  mayRunGit = true;
  protected identity: ProjectRecord;
  private currentFiles: ProjectFiles;
  /** What is on disk, which lags behind `identity` until a moved or new project is claimed. */
  private record: ProjectRecord | undefined;
  private readonly currentRecord = cacheUntilChanged(
    () => [this.files.record],
    () => readRecord(this.home, this.id),
  );

  constructor(
    readonly home: Home,
    /** A project's root folder, or a store from the registry. */
    which: string | ProjectRecord,
    readonly lockBudget: LockBudget,
  ) {
    this.identity = typeof which === "string" ? identify(home, which) : which;
    this.currentFiles = home.getFiles(this.id, this.identity.sidecar);
    this.record = this.currentRecord();
  }

  get id(): string {
    return this.identity.id;
  }

  get path(): string {
    return this.identity.path;
  }

  get files(): ProjectFiles {
    return this.currentFiles;
  }

  get sidecarFile(): DatabaseFile {
    return getDatabaseFiles(this.files).sidecar;
  }

  get mainFile(): DatabaseFile {
    return getDatabaseFiles(this.files).main;
  }

  /** False until something has been stored. Readers ask first, so that looking creates nothing. */
  get exists(): boolean {
    return existsSync(this.files.record);
  }

  /** Whether the record is from before a move, or from a release that recorded less. */
  get isRecordOutdated(): boolean {
    return this.record !== undefined && (this.record.path !== this.path || !this.record.folderInode);
  }

  /** Creates the store or brings its record up to date, as after a move. What only reads never calls this. */
  claim(): void {
    for (const notice of claim(this.home, this.identity, this.lockBudget, this.mayRunGit)) this.notify(notice);
    this.followRecord();
  }

  /** Whether a session in a folder uses this store. After a merge, that is so in several projects' folders. */
  serves(folder: string): boolean {
    const { project } = locate(this.home, folder);
    return project === this.path || identify(this.home, project).id === this.id;
  }

  /** Leaves a line for the user, which the next hook or command shows once. */
  notify(text: string): void {
    writePrivateFile(join(this.files.notices, sha256(text)), text);
  }

  takeNotices(): string[] {
    return [this.files, this.home.getFiles(sha256(GLOBAL))].flatMap(({ notices }) =>
      listFolder(notices).flatMap((name) => {
        try {
          const text = name.endsWith(".tmp") ? undefined : readText(join(notices, name));
          if (text) rmSync(join(notices, name));
          return text ?? [];
        } catch {
          return []; // Another process has taken it, or it waits until the folder can be written.
        }
      }),
    );
  }

  /** Any process may have moved the project, or merged it into another. */
  protected followRecord(): void {
    const record = this.currentRecord();
    if (record === this.record) return;
    this.record = record;
    if (!record) return;
    const next = followMerges(this.home, record);
    this.identity = next;
    this.currentFiles = this.home.getFiles(next.id, next.sidecar);
  }
}

/** The store for a project's root folder, or the one that it would get. This changes nothing on disk. */
export function identify(home: Home, path: string): ProjectRecord {
  const hash = sha256(path);
  const traits = readTraits(path);
  const usual = readRecord(home, hash);
  if (usual?.path === path && isSameOnDisk(usual, traits)) return followMerges(home, usual);

  const records = readRecords(home);
  // Of several stores that have had this path, the latest holds the sidecar.
  const atPath = records
    .filter((record) => record.path === path || record.path === findGitFolder(path))
    .sort((a, b) => Number(b.sidecar === hash) - Number(a.sidecar === hash));
  const found =
    [...atPath, ...records].find((record) => isSameOnDisk(record, traits)) ??
    atPath.find((record) => isRecreated(record, path, traits)) ??
    findMovedCopy(home, records, path, traits);
  if (found) return followMerges(home, isInPlace(found) ? found : { ...found, path });

  // The id is derived, so that processes which start together agree on it.
  const isTaken = records.some(({ id, sidecar }) => id === hash || sidecar === hash);
  const id = isTaken ? sha256(`${path}\n${traits.gitInode ?? traits.folderInode}`) : hash;
  return { id, path, sidecar: id, since: isTaken || atPath.length ? createdAt(path) : undefined };
}

/** Whether this is the very folder that was recorded, wherever it is now. */
function isSameOnDisk({ gitInode, folderInode }: Traits, traits: Traits): boolean {
  return gitInode ? gitInode === traits.gitInode : folderInode !== undefined && folderInode === traits.folderInode;
}

/** Whether a different folder at the recorded path is the same project: cloned again, or restored from a backup. */
function isRecreated(record: ProjectRecord, path: string, traits: Traits): boolean {
  const { gitInode, folderInode, remote, rootCommit } = record;
  if (!traits.folderInode) return true;
  if (!folderInode) return !rootCommit || !traits.gitInode || hasCommit(path, rootCommit) !== false;
  if (!gitInode) return !traits.gitInode;
  if (isRenamed(record)) return false;
  if (traits.remote) return remote === traits.remote;
  // `rm -rf .git && git init` starts a new history for the same files.
  if (folderInode === traits.folderInode) return true;
  return !remote && rootCommit !== undefined && hasCommit(path, rootCommit) === true;
}

/** Whether the recorded repository lives on beside its path, as after `mv shop shop-old`. */
function isRenamed(record: ProjectRecord): boolean {
  const parent = dirname(record.path);
  try {
    return listFolder(parent)
      .map((name) => join(parent, name))
      .some((folder) => existsSync(join(folder, ".git", "HEAD")) && isSameOnDisk(record, readTraits(folder)));
  } catch (error) {
    if (errorCode(error)) return false;
    throw error;
  }
}

/**
 * A move to another disk makes new inodes, and an old record has none. A shared history is not enough to go by, because
 * every clone of a starter has it, so the repository must also be no fresh clone.
 */
function findMovedCopy(home: Home, records: ProjectRecord[], path: string, traits: Traits): ProjectRecord | undefined {
  if (!traits.gitInode) return undefined;
  const findRoot = memoize((root) => findRootCommit(root) ?? "", 1);
  const matches = records.filter((record) => {
    const { id, folderInode, clonedAt, remote, rootCommit } = record;
    if (!rootCommit) return false;
    const isCandidate = folderInode
      ? clonedAt !== undefined && clonedAt === traits.clonedAt && remote === traits.remote
      : createdAt(path) < statSync(home.getFiles(id).record).mtimeMs;
    return isCandidate && rootCommit === findRoot(path) && !isInPlace(record);
  });
  return matches.length === 1 ? matches[0] : undefined;
}

/** Whether a store's project is still at its recorded path. A symlink left behind does not count. */
export function isInPlace(record: ProjectRecord): boolean {
  const { path } = record;
  if (!existsSync(path) || realpathSync.native(path) !== path || findGitFolder(path) === path) return false;
  const traits = readTraits(path);
  return isSameOnDisk(record, traits) || isRecreated(record, path, traits);
}

function createdAt(path: string): number {
  return Math.floor(statSync(findGitFolder(path) ?? path, { throwIfNoEntry: false })?.birthtimeMs ?? 0);
}

/** Records that a store is the project at `identity.path`, and returns what the user should be told about that. */
function claim(home: Home, identity: ProjectRecord, lockBudget: LockBudget, mayRunGit: boolean): string[] {
  const { id, path } = identity;
  // The store may have been opened by its id, while another project is at its path.
  if (identify(home, path).id !== id) return [];
  const known = readRecord(home, id);
  const record = { ...(known ?? identity), path, ...readTraits(path) };
  if (mayRunGit && (!record.rootCommit || record.gitInode !== known?.gitInode)) {
    record.rootCommit = findRootCommit(path) ?? record.rootCommit;
  }
  if (JSON.stringify(record) !== JSON.stringify(known)) writeRecord(home, record);

  const hash = sha256(path);
  if (record.sidecar !== hash) {
    const holder = readRecords(home).find((other) => other.sidecar === hash && other.id !== id);
    if (holder) renameSidecar(home, holder.id, sha256(holder.id), lockBudget);
    renameSidecar(home, id, hash, lockBudget);
  }
  // Nothing tells a second clone for the same work from a starter that is cloned for other work.
  if (known?.path === path && known.gitInode && known.gitInode !== record.gitInode) {
    return ["this repository has the memory of the one that was here before. If it is other work, run `lcm purge`."];
  }
  if (!known || known.path === path) return known?.folderInode || !mayRunGit ? [] : suggestMerges(home, record);
  recordFolder(home, known.path, path);
  return [`this project was at ${oneLine(known.path)}, and its memory has moved here with it.`];
}

/** One line for each other store that may be this project's, where lcm cannot tell. */
export function suggestMerges(home: Home, { id, path }: Pick<ProjectRecord, "id" | "path">): string[] {
  const { gitInode, remote } = readTraits(path);
  const findRoot = memoize((root) => findRootCommit(root) ?? "", 1);
  const mayBeOurs = (other: ProjectRecord): boolean => {
    if (other.path === path || other.mergedInto === id) return true;
    if (!gitInode) return false;
    if (pathWithin(path, other.path) && existsSync(other.path)) {
      return [undefined, findGitFolder(path)].includes(findGitFolder(other.path));
    }
    if (!other.rootCommit || (other.folderInode && other.remote !== remote)) return false;
    return other.rootCommit === findRoot(path) && !isInPlace(other);
  };
  return knownProjects(home)
    .filter((other) => other.id !== id && mayBeOurs(other))
    .map(
      (other) =>
        `the memory of ${other.path === path ? "an earlier project at " : ""}${oneLine(other.path)} is kept apart. ` +
        `If it belongs to this project, run \`lcm projects merge ${other.id.slice(0, SHORT_ID_LENGTH)}\` here.`,
    );
}
