import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { Memory } from "../../domain/memory.ts";
import { LcmError } from "../../lib/errors.ts";
import { oneLine } from "../../lib/text.ts";
import type { Project } from "../../store/project/project.ts";

const BEGIN = "<!-- lcm:begin -->";
const END = "<!-- lcm:end -->";
const HEADING = [
  "<!-- Kept up to date by `lcm export --agents-md`; edits up to lcm:end are overwritten. -->",
  "## Project rules",
];

/** A marker counts only on a line of its own. The file is read as Latin-1, in which a UTF-8 BOM is three characters. */
const markerLine = (marker: string): RegExp => new RegExp(`(?<=^(?:ï»¿)?[ \\t]*)${marker}(?=[ \\t]*\\r?$)`, "gm");

/** Keeps one marked section of a file up to date with a store's rules, and changes no other byte. */
export function exportToAgentsMd(store: Project, file: string): { rules: number; changed: boolean } {
  const rules = sharedRules(store).map(({ text }) => store.redact(oneLine(text)).replaceAll("<!--", "&lt;!--"));
  if (!existsSync(dirname(file)) || statSync(file, { throwIfNoEntry: false })?.isDirectory()) {
    throw new LcmError(`Cannot write ${file}. Name a file in a folder that exists.`);
  }
  // Latin-1 maps each byte to one character, so the rest of the file survives in whatever encoding it has.
  const before = existsSync(file) ? readFileSync(file, "latin1") : "";
  if (before.includes("\0")) throw new LcmError(`${file} is not UTF-8 text. Save it as UTF-8; it was not changed.`);
  const newline = before.includes("\r\n") ? "\r\n" : "\n";
  const lines = [BEGIN, ...HEADING, "", ...rules.map((rule) => `- ${rule}`), END];
  const after = withSection(file, before, Buffer.from(lines.join(newline)).toString("latin1"), newline);
  if (after !== before) writeFileAtomic.sync(file, Buffer.from(after, "latin1"));
  return { rules: rules.length, changed: after !== before };
}

/** What a team can share: not the user's role, and not the model's notes. The oldest first, for a quiet diff. */
function sharedRules(store: Project): Memory[] {
  if (!store.exists) return [];
  return store.memories.find
    .all({ statuses: ["active"] })
    .filter(
      ({ kind, voice, pinned }) =>
        (pinned && kind !== "role") || kind === "rule" || (kind === "note" && voice !== "model"),
    )
    .sort((a, b) => a.firstAt - b.firstAt || a.ref - b.ref);
}

function withSection(file: string, content: string, section: string, newline: string): string {
  // Markers in a fenced block are an example. Blanking it keeps every offset.
  const prose = content.replace(/^ {0,3}(`{3,}|~{3,})[\s\S]*?^ {0,3}\1/gm, (fenced) => " ".repeat(fenced.length));
  const [begins = [], ends = []] = [BEGIN, END].map((marker) => [...prose.matchAll(markerLine(marker))]);
  if (begins.length + ends.length === 0) {
    const gap = content === "" ? "" : newline.repeat(content.endsWith("\n") ? 1 : 2);
    return `${content}${gap}${section}${newline}`;
  }
  const [begin, end] = [begins[0], ends[0]];
  if (!begin || !end || begins.length > 1 || ends.length > 1 || end.index < begin.index) {
    throw new LcmError(
      `${file} must hold one ${BEGIN} and then one ${END}, or neither. Mend that; it was not changed.`,
    );
  }
  return content.slice(0, begin.index) + section + content.slice(end.index + END.length);
}
