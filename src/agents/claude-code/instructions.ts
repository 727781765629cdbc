// The instruction files that the client loads by itself. When in doubt a file counts as not loaded: repeating a rule
// costs a line, while leaving one out loses it.

import { existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { listFolder, readJsonObject, readText } from "../../lib/files.ts";
import { asArray, asText, type JsonObject } from "../../lib/json.ts";
import { slashed, withAncestors } from "../../lib/paths.ts";
import { literalPattern } from "../../lib/text.ts";
import { FILE_SEPARATOR } from "../conventions.ts";
import { configFolder } from "./client.ts";
import { isFiledUnder, MAX_NAME_LENGTH } from "./relocation.ts";

const CLAUDE_FILES = ["CLAUDE.md", "CLAUDE.local.md", join(".claude", "CLAUDE.md")];
/** These built-in subagents start without any instruction file. */
const UNINSTRUCTED_SUBAGENTS = ["Explore", "Plan"];
const MAX_BYTES = 256 * 1024;
const MAX_FILES = 100;
const MAX_IMPORT_DEPTH = 4;
const MEMORY_INDEX = { lines: 200, characters: 25_000 };

const CODE_OR_COMMENT = /^ {0,3}(```|~~~)[\s\S]*?(?:^ {0,3}\1|$(?![\s\S]))|<!--[\s\S]*?(?:-->|$(?![\s\S]))|`[^`\n]*`/gm;
const IMPORT = /(?<=^|\s)@((?:\\ |[^\s#])+)/g;
/** A rule file with `paths:` in its front matter is loaded only once a matching file is read. */
const PATH_SCOPED = /^---\r?\n(?:(?!---).*\r?\n){0,50}paths:/;

/** The text that the client loads in the given folders, for its main agent or for a type of subagent. */
export function readInstructions(folders: string[], subagentType?: string): string {
  if (subagentType && UNINSTRUCTED_SUBAGENTS.includes(subagentType)) return "";
  const distinct = [...new Set(folders)];
  const settings = [
    join(configFolder(), "settings.json"),
    ...distinct.flatMap((folder) =>
      ["settings.json", "settings.local.json"].map((name) => join(folder, ".claude", name)),
    ),
  ].map((file) => (isReadable(file) ? readJsonObject(file) : {}));
  const excludes = settings.flatMap(({ claudeMdExcludes }) =>
    asArray(claudeMdExcludes).flatMap((glob) => asText(glob) ?? []),
  );

  const texts = new Map<string, string>();
  const load = (file: string, depth = 0): void => {
    if (texts.has(file) || texts.size >= MAX_FILES || !isReadable(file)) return;
    if (excludes.some((glob) => matchesGlob(glob, file))) return;
    const text = readText(file) ?? "";
    if (PATH_SCOPED.test(text)) return;
    texts.set(file, text);
    if (depth < MAX_IMPORT_DEPTH) for (const imported of listImports(file, text)) load(imported, depth + 1);
  };

  const userFile = join(configFolder(), "CLAUDE.md");
  const claudeFiles = [...new Set(distinct.flatMap(withAncestors))]
    .flatMap((folder) => CLAUDE_FILES.map((name) => join(folder, name)))
    .filter((file) => file !== userFile && existsSync(file));
  // The client passes over AGENTS.md when there is a CLAUDE.md in or above the project.
  const projectFiles = claudeFiles.length ? claudeFiles : distinct.map((folder) => join(folder, "AGENTS.md"));
  const ruleFiles = [...distinct.map((folder) => join(folder, ".claude")), configFolder()].flatMap(listRuleFiles);
  for (const file of [...projectFiles, userFile, ...ruleFiles]) load(file);
  const all = [...texts.values(), subagentType === undefined ? readMemoryIndex(distinct, settings) : ""];
  return all.filter(Boolean).join(FILE_SEPARATOR);
}

function listImports(file: string, text: string): string[] {
  if (!text.includes("@")) return [];
  return [...text.replace(CODE_OR_COMMENT, "").matchAll(IMPORT)]
    .slice(0, MAX_FILES)
    .map(([, path = ""]) => path.replaceAll("\\ ", " "))
    .map((path) => (path.startsWith("~/") ? join(homedir(), path.slice(2)) : resolve(dirname(file), path)));
}

function listRuleFiles(parent: string): string[] {
  const folder = join(parent, "rules");
  if (!existsSync(folder) || !statSync(folder).isDirectory()) return [];
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return names.filter((name) => name.endsWith(".md")).map((name) => join(folder, name));
}

/** The start of MEMORY.md, the index of the client's own notes. Its links are reduced to the words that they show. */
function readMemoryIndex(folders: string[], settings: JsonObject[]): string {
  const isEnabled = settings.findLast((each) => "autoMemoryEnabled" in each)?.autoMemoryEnabled !== false;
  if (!isEnabled || /^(?:1|true)$/i.test(process.env.CLAUDE_CODE_DISABLE_AUTO_MEMORY ?? "")) return "";
  const [userSettings = {}] = settings;
  const file = folders.map((folder) => join(findNotesFolder(folder, userSettings), "MEMORY.md")).find(isReadable);
  const lines = ((file && readText(file)) || "").slice(0, MEMORY_INDEX.characters).split("\n", MEMORY_INDEX.lines);
  return lines.join("\n").replace(/\[([^\][\n]{1,200})\]\([^)\n]{1,200}\)(?: [—–-] )?/g, "$1\n- ");
}

/** Only the user's settings may move the folder. A repository's could point lcm at any files. */
export function findNotesFolder(project: string, userSettings: JsonObject): string {
  const chosen = asText(userSettings.autoMemoryDirectory)?.replace(/^~(?=\/)/, () => homedir());
  if (chosen && isAbsolute(chosen)) return chosen;
  const projects = join(configFolder(), "projects");
  // The client shortens a long name and adds a hash, so that folder has to be searched for, and several may fit.
  const names = project.length > MAX_NAME_LENGTH ? listFolder(projects) : [];
  const [only, another] = names.filter((name) => isFiledUnder(join(name, "memory"), project));
  return join(projects, only && !another ? only : project.replace(/[^a-zA-Z0-9]/g, "-").slice(0, 255), "memory");
}

function matchesGlob(glob: string, file: string): boolean {
  const parts: Record<string, string> = {
    "**/": "(?:.*/)?",
    "**": ".*",
    "*": "[^/]*",
    "?": "[^/]",
    "{": "(?:",
    "}": ")",
    ",": "|",
  };
  const tokens = slashed(glob).match(/\*\*\/?|./g) ?? [];
  const hasBraces = /^[^{}]*\{[^{}]*\}[^{}]*$/.test(glob);
  // Many wildcards could take very long to match. Such a pattern is taken to exclude the file.
  if (tokens.filter((token) => token.startsWith("*")).length > 5) return true;
  const source = tokens.map(
    (token) => (hasBraces || !"{},".includes(token) ? parts[token] : undefined) ?? literalPattern(token),
  );
  return new RegExp(`^${source.join("")}$`).test(slashed(file));
}

function isReadable(file: string): boolean {
  // `statSync` alone would throw for a path that leads through a file, as an `@name` in prose may.
  const stats = existsSync(file) ? statSync(file) : undefined;
  return stats?.isFile() === true && stats.size <= MAX_BYTES;
}
