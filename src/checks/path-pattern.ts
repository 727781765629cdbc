// The files that some words of a rule name: "dist/", "the vendor folder", "*.snap", "the lockfile".

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, posix } from "node:path";
import { isRooted, slashed } from "../lib/paths.ts";
import { wordList } from "../lib/text.ts";
import { isTerm, type Token } from "../rules/reader/tokens.ts";
import { keySet } from "../rules/reader/words.ts";
import { toCue } from "./cues.ts";
import type { TouchedFile } from "./steps.ts";

interface PathPattern {
  cue: string;
  covers(file: TouchedFile): boolean;
  /** Whether a path in a prompt, which may start from any folder, could be one of these. */
  mayCover(path: string): boolean;
}

export const LOCKFILES =
  wordList(`package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb Cargo.lock uv.lock
  poetry.lock Pipfile.lock Gemfile.lock composer.lock go.sum mix.lock`);
/** Made by tools wherever they are, and known as folders without a slash. */
const GENERATED_FOLDERS = ["node_modules", "dist", "__generated__", "__snapshots__"];
const KNOWN_FILES = /^(makefile|dockerfile|gemfile|license|readme|changelog|todo|authors|codeowners|procfile)$/i;
const MAX_DEPTH = 64;
const MAX_NAMED_DEPTH = 12;
const SHAREABLE = /\.(example|sample|template|dist)$/;
const FRAMING = keySet("file folder under content generated my");

/** The paths or globs that some words name. */
export function readPaths(words: Token[]): string[] {
  const [name, ...rest] = words.filter(
    (word) => isTerm(word) && (word.quotation !== undefined || !FRAMING.has(word.key)),
  );
  if (!name || rest.length > 0) return [];
  const { text, key } = name;
  if (key === toCue("lockfile")) return LOCKFILES;
  if (key === toCue("migration") && !text.includes("/"))
    return ["**/migrations", "**/db/migrate", "**/alembic/versions"];
  // ".env files" and ".snap files" are families; ".env file" is one.
  const isPlural = words.some((word) => /^files$/i.test(word.text));
  if (isPlural && /^\.?env$|^environment$/.test(text)) return [".env", ".env.*"];
  if (isPlural && /^\.\w+$/.test(text)) return [`*${text}`];
  if (KNOWN_FILES.test(text)) return [text, `${text}.md`];
  const isFolder = GENERATED_FOLDERS.includes(text) || text === "vendor" || words.at(-1)?.key === "folder";
  const isPath = /^[\w.~*@/-]+$/.test(text) && (/\/|\.[a-z*]/i.test(text) || isFolder) && !/^(this|that)$/.test(text);
  return isPath && /\w/.test(text) ? [text] : [];
}

export function compilePathPattern(path: string): PathPattern {
  const full = path.replace(/^~(?=\/)/, () => slashed(homedir()));
  const parts = full
    .toLowerCase()
    .split("/")
    .filter((part) => part && part !== ".");
  while (parts.length > 1 && /^\*+$/.test(parts.at(-1) ?? "")) parts.pop();
  return {
    cue: findCue(parts),
    covers({ absolute, within }) {
      if (SHAREABLE.test(absolute) && !SHAREABLE.test(path) && path.startsWith(".env")) return false;
      if (isRooted(full) && startsWith(absolute.split("/").filter(Boolean), parts)) return true;
      if (!within) return false;
      const { root, segments } = within;
      if (startsWith(segments, parts)) return true;
      return contains(segments, parts) && !isAnchored(path, parts, root);
    },
    mayCover: (other) => other === path || contains(other.replace(/^@/, "").split("/"), parts),
  };
}

/** With a `lib/` at the root, a rule about "lib/" is not about `src/lib/`. */
function isAnchored(path: string, [first = ""]: string[], root: string): boolean {
  if (/^(\.?\/|~)/.test(path)) return true;
  const isFileName = !path.includes("/") && (path.includes(".") || KNOWN_FILES.test(path));
  return !isFileName && !GENERATED_FOLDERS.includes(first) && existsSync(join(root, path.split("/")[0] ?? ""));
}

/** Whether a path is, or lies under, what the parts name. */
function startsWith(segments: string[], parts: string[]): boolean {
  const deep = parts.indexOf("**");
  if (deep < 0)
    return (
      parts.length <= segments.length &&
      parts.every((part, index) => matchesGlob(segments[index]?.toLowerCase() ?? "", part))
    );
  const rest = parts.slice(deep + 1).filter((part) => part !== "**");
  const below = segments.slice(deep);
  return startsWith(segments, parts.slice(0, deep)) && contains(below, rest);
}

function contains(segments: string[], parts: string[]): boolean {
  return segments.slice(0, MAX_DEPTH).some((_, index) => startsWith(segments.slice(index), parts));
}

function findCue(parts: string[]): string {
  const literal = parts.findLast((part) => !part.includes("*"));
  if (literal) return toCue(literal);
  const extensions = parts.join("/").match(/\.\w+(?=\.|$|(?<=^\.env)\*)/g);
  return extensions?.at(-1) ?? "";
}

export const tidyPath = (path: string): string => posix.normalize(path.replace(/^@/, "")).replace(/\/\*?$/, "");

/** The names by which a request may cover a path: the path, a folder above it, or any end of either. */
export function listPathNames(path: string, folder: string[] = []): string[] {
  const segments = tidyPath(isRooted(path) ? path : posix.join(...folder, path))
    .split("/")
    .slice(-MAX_NAMED_DEPTH);
  const runs = segments.flatMap((_, start) =>
    segments.slice(start).map((_, length) => segments.slice(start, start + length + 1)),
  );
  return [tidyPath(path), ...runs.map((run) => run.join("/"))];
}

/** Whether a name fits a pattern in which `*` stands for any text. Linear, whatever the pattern. */
export function matchesGlob(name: string, pattern: string): boolean {
  const [head = "", ...rest] = pattern.split("*");
  const tail = rest.pop();
  if (tail === undefined) return name === pattern;
  if (!name.startsWith(head)) return false;
  let from = head.length;
  for (const part of rest) {
    const found = name.indexOf(part, from);
    if (found < 0) return false;
    from = found + part.length;
  }
  return name.slice(from).endsWith(tail);
}
