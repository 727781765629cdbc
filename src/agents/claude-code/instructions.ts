import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../../lib/files.ts";
import { withAncestors } from "../../lib/paths.ts";
import { configFolder } from "./client.ts";

const CLAUDE_FILES = ["CLAUDE.md", "CLAUDE.local.md", join(".claude", "CLAUDE.md")];
const IMPORTS_AGENTS_FILE = /@[./]{0,9}AGENTS\.md/;
const MAX_BYTES = 256 * 1024;

/** The text of the instruction files that the client loads from the given folders, and of the user's own. */
export function readInstructions(folders: string[]): string {
  const distinct = [...new Set(folders)];
  const agents = readAll(distinct.map((folder) => join(folder, "AGENTS.md")));
  return [
    readAll([...listClaudeFiles(distinct), findUserFile()]),
    agents && loadsAgentsFile(distinct) ? agents : "",
  ].join("\n\n");
}

/** The client passes over AGENTS.md when there is a CLAUDE.md in or above the project, unless that imports it. */
function loadsAgentsFile(folders: string[]): boolean {
  const files = listClaudeFiles(folders.flatMap(withAncestors)).filter(
    (file) => file !== findUserFile() && existsSync(file),
  );
  return files.length === 0 || IMPORTS_AGENTS_FILE.test(readAll(files));
}

function listClaudeFiles(folders: string[]): string[] {
  return folders.flatMap((folder) => CLAUDE_FILES.map((name) => join(folder, name)));
}

function findUserFile(): string {
  return join(configFolder(), "CLAUDE.md");
}

function readAll(files: string[]): string {
  return files.filter(isReadable).map(readText).join("\n\n");
}

function isReadable(file: string): boolean {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats?.isFile() === true && stats.size <= MAX_BYTES;
}
