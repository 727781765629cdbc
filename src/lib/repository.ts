import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { readText } from "./files.ts";

const GIT_TIMEOUT_MS = 600;

interface Repository {
  /** The main working tree, which linked worktrees share. */
  root: string;
  worktree: string;
}

/** The repository that an existing folder lies in. It reads git's own files: starting git would cost each hook 5 ms. */
export function repositoryOf(folder: string): Repository | undefined {
  for (let worktree = folder; ; worktree = dirname(worktree)) {
    const marker = join(worktree, ".git");
    if (existsSync(marker)) return { root: statSync(marker).isFile() ? mainRootOf(worktree) : worktree, worktree };
    if (worktree === dirname(worktree)) return undefined;
  }
}

/** The branch checked out at a folder. Nothing when HEAD is detached. */
export function branchAt(folder: string): string | undefined {
  // A folder that a command has yet to make may become another worktree.
  const worktree = existsSync(folder) ? repositoryOf(folder)?.worktree : undefined;
  const head = worktree && readText(join(gitFolderOf(worktree), "HEAD"));
  return /^ref: refs\/heads\/(.+)/.exec(head ?? "")?.[1]?.trim();
}

/** In a linked worktree or a submodule, `.git` is a file that names the folder. */
function gitFolderOf(worktree: string): string {
  const marker = join(worktree, ".git");
  const link = statSync(marker).isFile() ? /^gitdir: (.+)$/m.exec(readText(marker) ?? "")?.[1] : undefined;
  return link ? resolve(worktree, link.trim()) : marker;
}

function mainRootOf(worktree: string): string {
  const gitFolder = gitFolderOf(worktree);
  const common = readText(join(gitFolder, "commondir"))?.trim();
  // A submodule has no common folder: it is a repository of its own.
  if (!common) return worktree;
  const shared = realpathSync.native(resolve(gitFolder, common));
  return basename(shared) === ".git" ? dirname(shared) : shared;
}

/** The first commit of a repository's history; nothing when it has none, or git is missing or slow. */
export function rootCommitOf(root: string): string | undefined {
  if (!existsSync(join(root, ".git"))) return undefined;
  return askGit(root, ["rev-list", "--max-parents=0", "--first-parent", "HEAD", "--"])?.trim();
}

/** The files under some pathspecs that differ from the index, from `folder`. None when git is missing or slow. */
export function changedFilesIn(folder: string, pathspecs: string[], untracked: boolean): string[] {
  const kinds = untracked ? ["--modified", "--others", "--exclude-standard"] : ["--modified"];
  // A repository's own settings could name any program as its file monitor.
  const listing = askGit(folder, ["-c", "core.fsmonitor=", "ls-files", "-z", ...kinds, "--", ...pathspecs]);
  return listing?.split("\0").filter(Boolean) ?? [];
}

function askGit(folder: string, args: string[]): string | undefined {
  // Loaded here because few runs get this far, and the module costs every hook 2 ms.
  const { spawnSync }: typeof import("node:child_process") = require("node:child_process");
  const { status, stdout } = spawnSync("git", ["-C", folder, ...args], {
    // Windows looks for a program in the working folder first, and a repository may hold a `git.exe`.
    cwd: dirname(process.execPath),
    encoding: "utf8",
    timeout: GIT_TIMEOUT_MS,
    windowsHide: true,
  });
  return status === 0 ? stdout : undefined;
}
