import { statSync } from "node:fs";
import type * as z from "zod";
import { NO_SESSION } from "../../domain/fact.ts";
import { parseBody } from "../../domain/memory.ts";
import { deduplicateAndInsert } from "../../learn/deduplicate.ts";
import { categoryTag, type Lesson } from "../../learn/lesson.ts";
import { cleanNote } from "../../learn/note.ts";
import { writeMemories } from "../../learn/writer.ts";
import { LcmError } from "../../lib/errors.ts";
import { readUserText } from "../../lib/files.ts";
import { asObject, type JsonObject, parseJson } from "../../lib/json.ts";
import { parseJsonc } from "../../lib/jsonc.ts";
import type { Redact } from "../../lib/privacy/redact.ts";
import { fingerprint, oneLine } from "../../lib/text.ts";
import type { Project } from "../../project/project.ts";
import { createRecentRedactor } from "../../project/session-secrets.ts";
import {
  KINDS_WITH_CUES,
  KNOWLEDGE_VERSION,
  type KnowledgeEntry,
  knowledgeEntry,
  PREDECESSOR_VERSION,
  predecessorEntry,
} from "./knowledge-format.ts";
import { drawExportLessons } from "./predecessor-export.ts";

const MAX_FILE_BYTES = 256 * 1024 * 1024;

interface KnowledgeImport {
  added: number;
  /** Already there, or forgotten here. */
  known: number;
  /** Superseded where they came from, or the predecessor's noise. */
  skipped: number;
}

/** Adds an export's memories to a store, all or none. They are redacted, and make no check until confirmed. */
export function importKnowledge(store: Project, file: string, from?: string): KnowledgeImport {
  const document = chooseProject(file, asObject(readDocument(file)), from ?? store.path);
  if (document.version === PREDECESSOR_VERSION && Array.isArray(document.entries)) {
    const judged = drawExportLessons(store, validated(file, "entries", document.entries, predecessorEntry));
    return addEntries(
      store,
      judged.map((lessons) => ({ lessons })),
    );
  }
  const entries = parseEntries(file, document);
  const redactRecent = createRecentRedactor(store.home);
  const foreign = entries.filter((entry) => !isOwn(store, entry));
  const result = addEntries(
    store,
    foreign.map((entry) => ({ lessons: drawLessons(store, entry, redactRecent), pinned: entry.pinned })),
  );
  return { ...result, known: result.known + entries.length - foreign.length };
}

/** Whether an entry is one of this store's own memories, unchanged. Importing it would double its sources. */
function isOwn(store: Project, { id, text, status }: KnowledgeEntry): boolean {
  const memory = id && status !== "superseded" && store.exists ? store.memories.find.get(id) : undefined;
  if (!memory || (memory.status === "candidate" && status === "active")) return false;
  return memory.text === text || store.redact(memory.text) === text;
}

/** Of an export of all projects, the part for one. Importing them all into one store would spread each project's rules. */
function chooseProject(file: string, document: JsonObject, path: string): JsonObject {
  if (!Array.isArray(document.projects)) return document;
  const parts = document.projects.map(asObject);
  const chosen = parts.filter(({ project }) => project === path);
  if (chosen[0]) return { ...chosen[0], memories: chosen.flatMap(({ memories }) => memories) };
  const names = parts.map(({ project }) => oneLine(String(project))).join(", ") || "none";
  throw refusal(file, `it holds several projects, but not ${oneLine(path)}. Choose with --from among: ${names}`);
}

/** An entry without lessons is skipped. */
function addEntries(store: Project, entries: { lessons: Lesson[]; pinned?: boolean }[]): KnowledgeImport {
  const live = entries.filter(({ lessons }) => lessons.length > 0);
  const changes = writeMemories(store, (writer) => {
    const { facts } = writer.store;
    for (const { lessons, pinned } of live) {
      const fresh = lessons.filter(({ key }) => facts.fromEvent(key).length === 0);
      const [memory] = fresh.map((lesson) => deduplicateAndInsert(writer, lesson));
      const isPinnedAndNew = pinned && memory && facts.sources(memory).length === fresh.length;
      if (isPinnedAndNew) writer.record({ type: "ruled", memory, ruling: "pin" });
    }
  });
  const added = changes.filter(({ from }) => from === undefined).length;
  return { added, known: Math.max(0, live.length - added), skipped: entries.length - live.length };
}

function parseEntries(file: string, document: JsonObject): KnowledgeEntry[] {
  if (document.version !== KNOWLEDGE_VERSION || !Array.isArray(document.memories)) {
    throw refusal(
      file,
      `it is not an export of version ${KNOWLEDGE_VERSION} with a "memories" list, as \`lcm export\` writes, ` +
        `nor the predecessor's, of version ${PREDECESSOR_VERSION} with "entries"`,
    );
  }
  return validated(file, "memories", document.memories, knowledgeEntry);
}

function readDocument(file: string): unknown {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw refusal(file, "there is no such file");
  if (stats.size > MAX_FILE_BYTES) throw refusal(file, "it is over the limit of 256 MiB");
  const text = readUserText(file) ?? "";
  const document = parseJson(text);
  if (document !== undefined) return document;
  // The second parser is slower, but takes a file that was edited by hand and says where it is wrong.
  const { value, fault } = parseJsonc(text);
  if (fault) throw refusal(file, `it is not JSON in UTF-8 (${fault.code} on line ${fault.line})`);
  return value;
}

function validated<Entry>(file: string, list: string, entries: unknown[], schema: z.ZodType<Entry>): Entry[] {
  return entries.map((entry, index) => {
    const result = schema.safeParse(entry);
    if (result.success) return result.data;
    const [issue] = result.error.issues;
    throw refusal(
      file,
      `entry ${index + 1} (${[`${list}[${index}]`, ...(issue?.path ?? [])].join(".")}): ${issue?.message}`,
    );
  });
}

function refusal(file: string, cause: string): LcmError {
  return new LcmError(`Cannot import ${file}: ${cause}. Nothing was changed.`);
}

/** One lesson for each of an entry's sources. */
function drawLessons(store: Project, entry: KnowledgeEntry, redactRecent: Redact): Lesson[] {
  const { kind, status, confirmedAt } = entry;
  if (status === "superseded") return [];
  const text = cleanNote(store, entry.text, redactRecent);
  const clean = (label: string): string => store.redact(oneLine(label));
  const folder = kind === "rule" && entry.folder && clean(entry.folder);
  const occasions = entry.sources.length ? [...entry.sources] : [{ sessionId: NO_SESSION, at: confirmedAt }];
  const last = occasions.at(-1);
  // Confirming by hand leaves no source, yet it is what keeps a memory in the block.
  if (last && confirmedAt && !occasions.some(({ at }) => at === confirmedAt))
    occasions.push({ ...last, at: confirmedAt });
  return occasions.map(({ sessionId, at }) => ({
    key: fingerprint("imported", folder ? `${folder}\n${text}` : text, sessionId, at ?? ""),
    sessionId: clean(sessionId),
    // A date in the future would stay in the block for too long.
    at: at ? Math.min(Date.parse(at), Date.now()) : undefined,
    body: folder ? { kind: "rule", text, folder } : parseBody(kind, text),
    trust: status === "active" ? "firm" : "passing",
    origin: entry.voice === "model" ? "model" : "imported",
    tags: [...entry.tags.map(clean), "source:import", categoryTag(kind)],
    cues: KINDS_WITH_CUES.includes(kind) ? entry.cues : undefined,
  }));
}
