// Claude Code's auto memory: Markdown files that its model writes, and that it loads into its own sessions.
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { listFolder, readJsonObject, readText } from "../../lib/files.ts";
import type { AgentNotes } from "../agent.ts";
import { findNotesFolder } from "./instructions.ts";
import { settingsFile } from "./setup/entries.ts";

const MAX_BYTES = 64 * 1024;
const FRONT_MATTER = /^---\n(.*?)\n---(?:\n|$)/s;
/** A line of MEMORY.md that only points to another file. */
const INDEX_LINE = /^[-*] \[[^\]\n]*\]\([^)\n]*\.md\).*$/gm;

export function readNotes(project: string): AgentNotes {
  const folder = findNotesFolder(project, readJsonObject(settingsFile()));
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
