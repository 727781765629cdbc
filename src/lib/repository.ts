import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { ifPresent, listFolder, readText } from "./files.ts";
import { isRooted, slashed } from "./paths.ts";
import { sha256 } from "./text.ts";

const GIT_TIMEOUT_MS = 600;

interface Repository {
  /** The main working tree, which linked worktrees share. */
  root: string;
  worktree: string;
}

/** The repository that an existing folder lies in. It reads git's own files: starting git would cost each hook 5 ms. */
export function findRepository(folder: string): Repository | undefined {
  for (let worktree = folder; ; worktree = dirname(worktree)) {
    const marker = join(worktree, ".git");
    if (existsSync(marker)) return { root: statSync(marker).isFile() ? findMainRoot(worktree) : worktree, worktree };
    if (worktree === dirname(worktree)) return undefined;
  }
}

/** The branch checked out at a folder. Nothing when HEAD is detached. */
export function readBranch(folder: string): string | undefined {
  // A folder that a command has yet to make may become another worktree.
  const worktree = existsSync(folder) ? findRepository(folder)?.worktree : undefined;
  const head = worktree && readText(join(followGitLink(worktree), "HEAD"));
  const branch = /^ref: refs\/heads\/(.+)/.exec(head ?? "")?.[1]?.trim();
  // A repository that keeps its references in a reftable has only this stub in HEAD.
  return branch === ".invalid" ? askGit(folder, ["symbolic-ref", "--short", "--quiet", "HEAD"])?.trim() : branch;
}

/** Where a bare `git push` sends a branch. Git is asked only if the branch tracks one of another name. */
export function findPushTarget(folder: string, branch: string, settings: string[]): string {
  const git = existsSync(folder) && findGitFolder(findRepository(folder)?.worktree ?? folder);
  const sections = (git && readText(join(git, "config"))?.split(/^[ \t]*\[/m)) || [];
  const section = sections.find((text) => text.startsWith(`branch "${branch}"]`));
  const upstream = /^[ \t]*merge[ \t]*=[ \t]*refs\/heads\/(\S+)/m.exec(section ?? "")?.[1];
  if (!upstream || upstream === branch) return branch;
  const given = settings.findLast((setting) => setting.startsWith("push.default="));
  return /(?:upstream|tracking)\s*$/.test(given ?? askGit(folder, ["config", "push.default"]) ?? "")
    ? upstream
    : branch;
}

/** In a linked worktree or a submodule, `.git` is a file that names the folder. */
function followGitLink(worktree: string): string {
  const marker = join(worktree, ".git");
  const link = statSync(marker).isFile() ? /^gitdir: (.+)$/m.exec(readText(marker) ?? "")?.[1] : undefined;
  return link ? resolve(worktree, link.trim()) : marker;
}

/** The folder that all worktrees of a repository share: `.git`, or what stands for it. Nothing unless `root` is a root. */
export function findGitFolder(root: string): string | undefined {
  if (!existsSync(join(root, ".git"))) {
    return existsSync(join(root, "HEAD")) && existsSync(join(root, "objects")) ? root : undefined;
  }
  const own = followGitLink(root);
  const shared = resolve(own, readText(join(own, "commondir"))?.trim() ?? "");
  return ifPresent(shared, () => realpathSync.native(shared));
}

function findMainRoot(worktree: string): string {
  const shared = findGitFolder(worktree);
  if (!shared || !existsSync(join(followGitLink(worktree), "commondir"))) return worktree;
  // A submodule's settings name its main working tree. `.git` and `.bare` lie in theirs.
  const named = /^\s*worktree\s*=\s*"?([^"\r\n]+)/m.exec(readText(join(shared, "config")) ?? "")?.[1];
  const root = resolve(shared, named ?? "..");
  return findGitFolder(root) === shared ? root : shared;
}

/** The root of the repository that has this one as a submodule. */
export function findSuperproject(root: string): string | undefined {
  const outer = isAbsolute(root) && existsSync(join(root, ".git")) ? findRepository(dirname(root)) : undefined;
  if (!outer) return undefined;
  const modules = readText(join(outer.worktree, ".gitmodules"))?.split("\n") ?? [];
  const paths = modules.flatMap((line) => /^\s*path\s*=\s*"?([^"\r]+)/.exec(line)?.[1] ?? []);
  return paths.some((path) => resolve(outer.worktree, path.trim()) === root) ? outer.root : undefined;
}

/** Branches that unrelated repositories share. */
const COMMON_BRANCH = /^(?:HEAD|main|master|trunk|dev|develop|development|staging|production|release)$/;

/**
 * The repository beside a removed folder that had it as a worktree. Git forgets a worktree that it removes, and then it
 * takes two signs: the repository knows the folder's branch, and the folder is named after the repository or the branch.
 */
export function findWorktreeOwner(folder: string, knownBranch?: string): string | undefined {
  const name = basename(folder);
  const isOwner = (root: string): boolean => {
    const git = existsSync(join(root, ".git")) && findGitFolder(root);
    if (!git || findRepository(root)?.root !== root) return false;
    const links = listFolder(join(git, "worktrees")).map((entry) => join(git, "worktrees", entry));
    if (links.some((link) => resolve(link, readText(join(link, "gitdir"))?.trim() ?? "") === join(folder, ".git")))
      return true;

    const suffix = name.startsWith(basename(root))
      ? /^[-_.](.+)/.exec(name.slice(basename(root).length))?.[1]
      : undefined;
    const guesses = knownBranch ? [knownBranch] : suffix ? [suffix, name] : [];
    const knows = (branch: string): boolean =>
      existsSync(join(git, "refs/heads", branch)) ||
      Boolean(readText(join(git, "packed-refs"))?.includes(` refs/heads/${branch}\n`)) ||
      Boolean(readText(join(git, "logs/HEAD"))?.includes(`\tmerge ${branch}:`));
    return guesses.some(
      (branch) => !COMMON_BRANCH.test(branch) && (suffix || name.endsWith(basename(branch))) && knows(branch),
    );
  };
  try {
    const owners = listFolder(dirname(folder))
      .map((sibling) => join(dirname(folder), sibling))
      .filter(isOwner);
    return owners.length === 1 ? realpathSync.native(owners[0] as string) : undefined;
  } catch {
    return undefined; // What cannot be read is no evidence.
  }
}

/** What tells one project's folder from another, read without running git. */
export interface Traits {
  /** Inode and creation time, which a rename keeps. */
  folderInode?: string;
  gitInode?: string;
  /** When git wrote a file that it never touches again. A move to another disk keeps this time. */
  clonedAt?: number;
  /** The same for every clone, however its URL is spelled: `github.com/acme/shop`. */
  remote?: string;
}

/** Empty for a folder that does not exist. */
export function readTraits(root: string): Traits {
  if (!isAbsolute(root) || !existsSync(root)) return {};
  const git = findGitFolder(root);
  const remote = git && readRemote(git);
  const describeInode = (folder: string): string => {
    const { ino, birthtimeNs } = statSync(folder, { bigint: true });
    // Inodes are reused at once, so without a creation time one is trusted only where it was seen.
    return `${ino}:${birthtimeNs || sha256(`${folder}\n${remote}`)}`;
  };
  const written = git ? statSync(join(git, "description"), { throwIfNoEntry: false })?.mtimeMs : undefined;
  return {
    folderInode: describeInode(root),
    gitInode: git && describeInode(git),
    clonedAt: written && Math.round(written),
    remote,
  };
}

/** `origin`, or else the first remote. */
function readRemote(gitFolder: string): string | undefined {
  const sections = readText(join(gitFolder, "config"))?.split(/^[ \t]*\[/m) ?? [];
  const remotes = sections.filter((section) => /^remote "/i.test(section));
  const section = remotes.find((remote) => remote.includes('"origin"]')) ?? remotes[0];
  const url = /^[ \t]*url[ \t]*=[ \t]*"?([^"\r\n]+)/im.exec(section ?? "")?.[1];
  return url && normalizeRemote(url.trim());
}

/** Drops the scheme, credentials, port, query and `.git`, and lowers the case of all but a local path. */
export function normalizeRemote(url: string): string {
  const address = url.replace(/^(?:\w+::)?[a-z][a-z\d+.-]*:\/\//i, "");
  const tidy = (path: string): string => slashed(path).replace(/\/?\.git$/i, "");
  if (isRooted(address) || address.startsWith(".")) return tidy(address);
  const location = address.slice(address.lastIndexOf("@") + 1).replace(/[?#].*/, "");
  // In `git@host:path`, which has no scheme, the colon starts the path and not a port.
  return tidy(location.replace(address === url ? ":" : /:\d*(?=\/)/, "/")).toLowerCase();
}

/** The first commit of a repository's history; nothing when it has none, or git is missing or slow. */
export function findRootCommit(root: string): string | undefined {
  if (!isAbsolute(root) || !findGitFolder(root)) return undefined;
  return askGit(root, ["rev-list", "--max-parents=0", "--first-parent", "HEAD", "--"])?.trim();
}

/** Undefined when git is missing or slow. */
export function hasCommit(root: string, commit: string): boolean | undefined {
  if (!findGitFolder(root)) return false;
  // Unlike `cat-file`, this does not fetch a missing commit in a partial clone.
  const found = askGit(root, ["rev-list", "--ignore-missing", "--missing=allow-any", "--no-walk", commit, "--"]);
  return found === undefined ? undefined : found !== "";
}

/**
 * The files under some pathspecs that differ from the index, from `folder`. `widest` is the last kind of file to
 * include. None when git is missing or slow.
 */
export function listChangedFiles(folder: string, pathspecs: string[], widest: "tracked" | "new" | "ignored"): string[] {
  // A repository's own settings could name any program as its file monitor.
  const list = (...kinds: string[]): string[] =>
    askGit(folder, ["-c", "core.fsmonitor=", "ls-files", "-z", "--exclude-standard", ...kinds, "--", ...pathspecs])
      ?.split("\0")
      .filter(Boolean) ?? [];
  const changed = widest === "tracked" ? list("--modified") : list("--modified", "--others");
  // An ignored folder is listed by its name alone, since node_modules would take too long.
  return widest === "ignored" ? [...changed, ...list("--others", "--ignored", "--directory")] : changed;
}

/** The absolute paths of the files that are staged, other than for removal. None when git is missing or slow. */
export function listStagedFiles(folder: string): string[] {
  const root = existsSync(folder) ? findRepository(folder)?.worktree : undefined;
  const listing =
    root && askGit(root, ["-c", "core.fsmonitor=", "diff", "--cached", "--name-only", "-z", "--diff-filter=d"]);
  return listing
    ? listing
        .split("\0")
        .filter(Boolean)
        .map((path) => join(root, path))
    : [];
}

/** Whether the last commit has an existing file or folder. Undefined outside a repository, or before its first commit. */
export function isCommitted(path: string): boolean | undefined {
  if (!findRepository(dirname(path))) return undefined;
  const listing = askGit(dirname(path), ["--literal-pathspecs", "ls-tree", "HEAD", "--", basename(path)]);
  return listing === undefined ? undefined : listing !== "";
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
