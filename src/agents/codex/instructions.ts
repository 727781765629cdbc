// The instruction files that Codex loads by itself. When in doubt a text counts as not loaded: repeating a rule costs a
// line, while leaving one out loses it.

import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../../lib/files.ts";
import { withAncestors } from "../../lib/paths.ts";
import { FILE_SEPARATOR } from "../conventions.ts";
import { configFolder } from "./client.ts";

/** Of each folder, Codex loads the first of these that exists. */
const NAMES = ["AGENTS.override.md", "AGENTS.md"];
/** Codex cuts a project's files off here, taken together, unless `project_doc_max_bytes` says otherwise. */
const PROJECT_BYTES = 32 * 1024;
const MAX_FILE_BYTES = 1024 * 1024;

/** The user's own file, and one for each folder from the repository's root down to the last of `folders`. */
export function readInstructions(folders: string[]): string {
  const ancestors = withAncestors(folders.at(-1) ?? process.cwd());
  const root = ancestors.findIndex((folder) => existsSync(join(folder, ".git")));
  const texts = ancestors
    .slice(0, Math.max(root, 0) + 1)
    .reverse()
    .flatMap(readFolder);
  const loaded = Buffer.from(texts.join(FILE_SEPARATOR)).toString("utf8", 0, PROJECT_BYTES);
  return [...readFolder(configFolder()), loaded].filter(Boolean).join(FILE_SEPARATOR);
}

function readFolder(folder: string): string[] {
  const file = NAMES.map((name) => join(folder, name)).find((path) => existsSync(path) && statSync(path).isFile());
  return file && statSync(file).size <= MAX_FILE_BYTES ? [readText(file) ?? ""] : [];
}
