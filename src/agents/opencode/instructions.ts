// The files that the client reads by itself: instructions, and the templates of custom commands. When in doubt an
// instruction file counts as not loaded, since repeating a rule costs a line and leaving one out loses it.

import { existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { isFileError } from "../../lib/errors.ts";
import { readText } from "../../lib/files.ts";
import { asArray, asObject, asText, type JsonObject } from "../../lib/json.ts";
import { withAncestors } from "../../lib/paths.ts";
import { FILE_SEPARATOR } from "../conventions.ts";
import { configFolder } from "./client.ts";

const MAX_BYTES = 256 * 1024;
const FRONT_MATTER = /^---\r?\n[\s\S]*?\n---/;

/** The text that the client loads in a folder. `folders` are the root of the worktree and then that folder. */
export function readInstructions(folders: string[]): string {
  const isOn = (name: string): boolean => /^(?:1|true|yes|on)$/i.test(process.env[`OPENCODE_DISABLE_${name}`] ?? "");
  const readsClaudeFiles = !isOn("CLAUDE_CODE") && !isOn("CLAUDE_CODE_PROMPT");
  const userFiles = [join(process.env.OPENCODE_CONFIG_DIR || configFolder(), "AGENTS.md")];
  if (readsClaudeFiles) userFiles.push(join(homedir(), ".claude", "CLAUDE.md"));

  const [root = ""] = folders;
  const above = withAncestors(folders.at(-1) ?? root);
  const searched = isOn("PROJECT_CONFIG") ? [] : above.slice(0, above.indexOf(root) + 1 || 1);
  // Only the files of the first name that is found are loaded.
  const projectFiles = ["AGENTS.md", ...(readsClaudeFiles ? ["CLAUDE.md"] : []), "CONTEXT.md"]
    .map((name) => searched.map((folder) => join(folder, name)).filter((file) => existsSync(file)))
    .find((files) => files.length > 0);
  // Patterns and URLs among these match no file here.
  const listed = readConfigs([configFolder(), ...searched])
    .flatMap(({ instructions }) => asArray(instructions).flatMap((path) => asText(path) ?? []))
    .flatMap((path) =>
      path.startsWith("~/") ? join(homedir(), path.slice(2)) : searched.map((folder) => resolve(folder, path)),
    );
  const files = [...userFiles.filter((file) => existsSync(file)).slice(0, 1), ...(projectFiles ?? []), ...listed];
  return [...new Set(files)].map(readSmallFile).filter(Boolean).join(FILE_SEPARATOR);
}

/** The templates of the custom commands that can be used in a folder. */
export function readCommandTemplates(folder: string): string[] {
  const above = withAncestors(folder);
  const homes = [configFolder(), process.env.OPENCODE_CONFIG_DIR || [], above.map((each) => join(each, ".opencode"))];
  const files = homes
    .flat()
    .flatMap((home) => [join(home, "command"), join(home, "commands")])
    .flatMap((commands) =>
      (ifReadable(commands, () => readdirSync(commands, { recursive: true, encoding: "utf8" })) ?? [])
        .filter((name) => name.endsWith(".md"))
        .map((name) => join(commands, name)),
    );
  const configured = readConfigs([...homes.flat(), ...above])
    .flatMap(({ command }) => Object.values(asObject(command)))
    .flatMap((command) => asText(asObject(command).template) ?? []);
  return [...files.map((file) => readSmallFile(file).replace(FRONT_MATTER, "")), ...configured];
}

function readConfigs(folders: string[]): JsonObject[] {
  const texts = folders.flatMap((folder) =>
    ["opencode.json", "opencode.jsonc"].flatMap((name) => readSmallFile(join(folder, name)) || []),
  );
  // Loaded on demand, which keeps it out of the bundle that every hook reads.
  return texts.map((text) => asObject((require("jsonc-parser") as typeof import("jsonc-parser")).parse(text)));
}

function readSmallFile(file: string): string {
  return ifReadable(file, () => (statSync(file).size <= MAX_BYTES ? readText(file) : "")) ?? "";
}

function ifReadable<T>(path: string, read: () => T): T | undefined {
  try {
    return existsSync(path) ? read() : undefined;
  } catch (error) {
    if (isFileError(error)) return undefined;
    throw error;
  }
}
