import { existsSync, lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { type Memory, renderBody, withFolder } from "../../domain/memory.ts";
import { LcmError } from "../../lib/errors.ts";
import { pathWithin, withAncestors } from "../../lib/paths.ts";
import { fingerprint, oneLine } from "../../lib/text.ts";
import type { Project } from "../../project/project.ts";
import { addTombstones, readTombstones } from "../../project/purges.ts";

export const BEGIN = "<!-- lcm:begin -->";
const END = "<!-- lcm:end -->";
const NOTICE = "<!-- Kept up to date by `lcm export --agents-md`";
const TITLE = "## Project rules";
const HEADING = [`${NOTICE}, which changes only the rules of whoever runs it. -->`, TITLE];

/** A marker counts only on a line of its own. The file is read as Latin-1, in which a UTF-8 BOM is three characters. */
const markerLine = (marker: string): RegExp => new RegExp(`(?<=^(?:ï»¿)?[ \\t]*)${marker}(?=[ \\t]*\\r?$)`, "gm");

interface Exported {
  /** How many of the section's rules are the user's, and how many were there from someone else. */
  rules: number;
  kept: number;
  changed: boolean;
}

/** Keeps one marked section of a file up to date with a store's rules, and changes no other byte. */
export function exportToAgentsMd(store: Project, file: string, worktree: string): Exported {
  requireWritable(file, worktree);
  // Latin-1 maps each byte to one character, so the rest of the file survives in whatever encoding it has.
  const before = existsSync(file) ? readFileSync(file, "latin1") : "";
  if (before.includes("\0")) throw new LcmError(`${file} is not UTF-8 text. Save it as UTF-8; it was not changed.`);
  const newline = before.includes("\r\n") ? "\r\n" : "\n";
  const [head, section, tail] = splitAtSection(file, before, newline);

  const toLine = (text: string): string =>
    Buffer.from(`- ${store.redact(oneLine(text)).replaceAll("<!--", "&lt;!--")}`).toString("latin1");
  const current = new Set(sharedRules(store).map(({ text, body }) => toLine(withFolder(text, body))));
  // A purge leaves no wording to know a line by, so the hash of each line that was written is kept.
  const exported = new Set(readTombstones(store.files.exportedLines));
  addTombstones(
    store.files.exportedLines,
    [...current].map((line) => fingerprint(line)).filter((hash) => !exported.has(hash)),
  );
  const ever = new Set(everyWording(store).map(toLine));
  // The user's lines are updated where they stand. A line that this store never held is a teammate's, and stays.
  const written = new Set<string>();
  const lines = linesInSection(section).flatMap((line) => {
    // It may have been written before one of today's redaction patterns existed.
    const own = line.startsWith("- ") ? toLine(Buffer.from(line.slice(2), "latin1").toString()) : line;
    if (!ever.has(own) && !exported.has(fingerprint(line))) return [line];
    if (!current.has(own) || written.has(own)) return [];
    written.add(own);
    return [own];
  });
  lines.push(...[...current].filter((line) => !written.has(line)));

  const after = head + [BEGIN, ...HEADING, "", ...lines, END].join(newline) + tail;
  if (after !== before) writeFileAtomic.sync(file, Buffer.from(after, "latin1"));
  const kept = lines.filter((line) => /^[-*] /.test(line)).length - current.size;
  return { rules: current.size, kept, changed: after !== before };
}

/** A cloned repository can hold a link to any of the user's files, so a path in the project must stay in it. */
function requireWritable(file: string, worktree: string): void {
  if (!existsSync(dirname(file)) || statSync(file, { throwIfNoEntry: false })?.isDirectory()) {
    throw new LcmError(`Cannot write ${file}. Name a file in a folder that exists.`);
  }
  if (!existsSync(worktree)) return;
  const root = realpathSync(worktree);
  if (!withAncestors(dirname(file)).some((folder) => realpathSync(folder) === root)) return;
  const existing = lstatSync(file, { throwIfNoEntry: false }) ? file : dirname(file);
  const target = existsSync(existing) ? pathWithin(root, realpathSync(existing)) : undefined;
  if (target === undefined || /^\.git(\/|$)/i.test(target)) {
    throw new LcmError(
      `${file} leads out of the project's files through a link, and was not changed. To write there, name the real path.`,
    );
  }
}

function linesInSection(section: string): string[] {
  const lines = section.split(/\r?\n/).slice(1, -1);
  const body = lines.filter((line) => line !== TITLE && !line.startsWith(NOTICE));
  return body.slice(body.findIndex(Boolean), body.findLastIndex(Boolean) + 1);
}

/** Every text that the store's memories have or had: those that were since replaced, edited or forgotten too. */
function everyWording(store: Project): string[] {
  if (!store.exists) return [];
  const { find, facts } = store.memories;
  return find
    .all({ statuses: ["active", "superseded", "forgotten"] })
    .flatMap(({ id }) => facts.about(id))
    .flatMap((fact) => ("content" in fact && fact.content ? fact.content.body : []))
    .flatMap((body) => [renderBody(body), withFolder(renderBody(body), body)]);
}

/** What a team can share: not the user's role, the model's notes or a teammate's unconfirmed words. The oldest first, for a quiet diff. */
function sharedRules(store: Project): Memory[] {
  if (!store.exists) return [];
  return store.memories.find
    .all({ statuses: ["active"] })
    .filter(
      ({ kind, origin, pinned }) =>
        (pinned && kind !== "role") || kind === "rule" || (kind === "note" && origin !== "model"),
    )
    .filter(({ origin }) => origin !== "team")
    .sort((a, b) => a.firstAt - b.firstAt || a.id.localeCompare(b.id));
}

/** The text before the section, the section with its markers, and the text after. A missing one belongs at the end. */
function splitAtSection(file: string, content: string, newline: string): [string, string, string] {
  // Markers in a fenced block are an example. Blanking it keeps every offset.
  const prose = content.replace(/^ {0,3}(`{3,}|~{3,})[\s\S]*?^ {0,3}\1/gm, (fenced) => " ".repeat(fenced.length));
  const [begins = [], ends = []] = [BEGIN, END].map((marker) => [...prose.matchAll(markerLine(marker))]);
  if (begins.length + ends.length === 0) {
    const gap = content === "" ? "" : newline.repeat(content.endsWith("\n") ? 1 : 2);
    return [content + gap, "", newline];
  }
  const [begin, end] = [begins[0], ends[0]];
  if (!begin || !end || begins.length > 1 || ends.length > 1 || end.index < begin.index) {
    throw new LcmError(
      `${file} must hold one ${BEGIN} and then one ${END}, or neither. Mend that; it was not changed.`,
    );
  }
  const stop = end.index + END.length;
  return [content.slice(0, begin.index), content.slice(begin.index, stop), content.slice(stop)];
}
