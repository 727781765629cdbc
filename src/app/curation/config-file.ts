// Changes config.json in place, keeping the user's comments and layout.
import type { JSONPath } from "jsonc-parser";
import writeFileAtomic from "write-file-atomic";
import { type Config, loadConfig } from "../../lib/config.ts";
import { LcmError } from "../../lib/errors.ts";
import { makePrivateFolder, readText } from "../../lib/files.ts";
import type { Home } from "../../lib/home.ts";
import { append, nodeAt } from "../../lib/json-edits.ts";

export function requireConfig(home: Home): Config {
  const { config, unreadable } = loadConfig(home.config);
  if (unreadable) throw new LcmError(`Mend this first: ${unreadable}`);
  return config;
}

export function editConfig(home: Home, edit: (text: string) => string): void {
  const text = readText(home.config) ?? "";
  makePrivateFolder(home.root);
  // It keeps a symlink, as in a folder of dotfiles.
  writeFileAtomic.sync(home.config, edit(nodeAt(text, []) ? text : `${text}\n{}\n`.trimStart()), { mode: 0o600 });
}

/** Adds an item to the list at `path`, or with `key` a property to the object, and makes what is missing of the way there. */
export function addAt(text: string, path: JSONPath, value: unknown, key?: string): string {
  const container = nodeAt(text, path);
  if (container) return append(text, container, value, key);
  return addAt(text, path.slice(0, -1), key === undefined ? [value] : { [key]: value }, String(path.at(-1)));
}
