// Claude Code's auto memory: Markdown files that its model writes, and that it loads into its own sessions.
import { lstatSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { listFolder, readJsonObject, readText } from "../../lib/files.ts";
import { asText } from "../../lib/json.ts";
import type { AgentNotes } from "../agent.ts";
import { configFolder } from "./client.ts";
import { isFiledUnder } from "./relocation.ts";
import { settingsFile } from "./setup/entries.ts";

const MAX_BYTES = 64 * 1024;
const FRONT_MATTER = /^---\n(.*?)\n---(?:\n|$)/s;
/** A line of MEMORY.md that only points to another file. */
const INDEX_LINE = /^[-*] \[[^\]\n]*\]\([^)\n]*\.md\).*$/gm;

export function readNotes(project: string): AgentNotes {
  const folder = findNotesFolder(project);
  const notes = listFolder(folder).flatMap((name) => {
    const stats = name.endsWith(".md") ? lstatSync(join(folder, name), { throwIfNoEntry: false }) : undefined;
    if (!stats?.isFile() || stats.size > MAX_BYTES) return [];
    const content = (readText(join(folder, name)) ?? "").replaceAll("\r\n", "\n");
    const [header = "", fields = ""] = FRONT_MATTER.exec(content) ?? [];
    const sessionId = /^ *originSessionId: *["']?([\w-]+)/m.exec(fields)?.[1];
    // Older clients keep many subjects in one file, each under a heading.
    const texts = header ? [content.slice(header.length)] : content.replace(INDEX_LINE, "").split(/^(?=#{1,2} )/m);
    return texts
      .filter((text) => text.replace(/^#+ .*/gm, "").trim())
      .map((text) => ({ text: text.trim(), sessionId, modifiedAt: Math.floor(stats.mtimeMs) }));
  });
  return { location: folder, notes };
}

/** Only the user's settings may move the folder. A repository's could point lcm at any files. */
function findNotesFolder(project: string): string {
  const chosen = asText(readJsonObject(settingsFile()).autoMemoryDirectory)?.replace(/^~(?=\/)/, () => homedir());
  if (chosen && isAbsolute(chosen)) return chosen;
  const projects = join(configFolder(), "projects");
  const [only, another] = listFolder(projects).filter((name) => isFiledUnder(join(name, "memory"), project));
  // The client shortens long names, so several may fit.
  return join(projects, only && !another ? only : project.replace(/[^a-zA-Z0-9]/g, "-").slice(0, 255), "memory");
}
