import { lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import { errorCode } from "../../lib/errors.ts";
import { listFolder } from "../../lib/files.ts";
import type { Home } from "../../lib/home.ts";

interface WrongMode {
  path: string;
  mode: number;
  expected: number;
}

/** lcm's own files and folders that are not private, a folder before its contents. Other files are ignored. */
export function* wrongModes(home: Home): Generator<WrongMode> {
  if (process.platform === "win32") return;
  // Other programs write in these too, so only the folder's own mode is lcm's to keep.
  for (const folder of [home.root, home.reflection, home.scratch]) yield* wrongModesAt(folder, false);
  const files = [home.config, home.daemonToken, home.daemonState, home.installRecord, home.pauses, home.disowned];
  const folders = [home.events, home.projects, home.folders, home.sync, home.redacted, dirname(home.fallbackLog)];
  for (const path of [...files, ...folders]) yield* wrongModesAt(path, true);
}

function* wrongModesAt(path: string, isDeep: boolean): Generator<WrongMode> {
  try {
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return;
    const [mode, expected] = [stats.mode & 0o777, stats.isDirectory() ? 0o700 : 0o600];
    if (mode !== expected) yield { path, mode, expected };
    if (isDeep && stats.isDirectory()) for (const name of listFolder(path)) yield* wrongModesAt(join(path, name), true);
  } catch (error) {
    // It is gone, or lies in a folder whose mode has just been reported.
    if (errorCode(error) !== "ENOENT" && errorCode(error) !== "EACCES") throw error;
  }
}
