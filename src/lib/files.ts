import { isUtf8 } from "node:buffer";
import {
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { threadId } from "node:worker_threads";
import { errorCode, LcmError } from "./errors.ts";
import { asObject, type JsonObject, parseJson } from "./json.ts";

export function makePrivateFolder(folder: string): void {
  if (existsSync(folder)) return;
  // On a read-only disk, a recursive `mkdir` fails with ENOENT and hides the cause.
  if (folder !== dirname(folder)) makePrivateFolder(dirname(folder));
  try {
    mkdirSync(folder, { mode: 0o700 });
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
  }
}

/** Writes one of lcm's own files, so that a reader sees all of it or none. */
export function writePrivateFile(file: string, content: string | Uint8Array): void {
  throughDraft(file, content, renameSync);
}

/** Like `writePrivateFile`, and a power cut after it returns does not undo it. */
export function writeDurableFile(file: string, content: string): void {
  throughDraft(file, content, (draft) => {
    flush(draft, "r+");
    renameSync(draft, file);
  });
  // The file's folder may be new too. Windows cannot open a folder.
  if (process.platform !== "win32") for (const folder of [dirname(file), dirname(dirname(file))]) flush(folder, "r");
}

function flush(path: string, flags: string): void {
  const descriptor = openSync(path, flags);
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Like `writePrivateFile`, but false if the file exists. Of several processes, exactly one succeeds. */
export function createPrivateFile(file: string, content: string): boolean {
  try {
    throughDraft(file, content, linkSync);
    return true;
  } catch (error) {
    if (errorCode(error) === "EEXIST") return false;
    throw error;
  }
}

function throughDraft(
  file: string,
  content: string | Uint8Array,
  publish: (draft: string, file: string) => void,
): void {
  makePrivateFolder(dirname(file));
  const draft = `${file}.${process.pid}-${threadId}.tmp`;
  try {
    writeFileSync(draft, content, { mode: 0o600 });
    publish(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** A file's text without its BOM, or undefined when there is no such file. */
export function readText(file: string): string | undefined {
  return ifPresent(file, () => new TextDecoder().decode(readFileSync(file)));
}

/** Like `readText`, for a file that a person saved. Another encoding is refused, since it would be misread silently. */
export function readUserText(file: string): string | undefined {
  const bytes = ifPresent(file, () => readFileSync(file));
  if (!bytes || (isUtf8(bytes) && !bytes.includes(0))) return bytes && new TextDecoder().decode(bytes);
  throw new LcmError(`${file} is not UTF-8 text (it may be UTF-16 or Windows-1252). Save it as UTF-8.`);
}

/** The object in a JSON file; an empty one when the file is missing or holds anything else. */
export function readJsonObject(file: string): JsonObject {
  return asObject(parseJson(readText(file) ?? ""));
}

/** The names in a folder; none when it does not exist. */
export function listFolder(folder: string): string[] {
  return ifPresent(folder, () => readdirSync(folder)) ?? [];
}

/** What `use` makes of a path; nothing when it is missing, or another process removes it meanwhile. */
export function ifPresent<T>(path: string, use: () => T): T | undefined {
  try {
    // Hooks look for many files that are not there, and an exception costs ten times a look.
    return existsSync(path) ? use() : undefined;
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** Wraps `load` so that a long-lived process runs it again only when one of `files` has changed. */
export function cacheUntilChanged<T>(files: () => string[], load: () => T): () => T {
  let loaded: { stamp: string; value: T } | undefined;
  return () => {
    const stamp = files().map(readStamp).join();
    if (loaded?.stamp !== stamp) loaded = { stamp, value: load() };
    return loaded.value;
  };
}

function readStamp(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}` : "";
}
