// A transcript is one session of the client's database. A subagent has a session of its own, below its parent's.
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { errorMessage, isFileError } from "../../../lib/errors.ts";
import { asObject, isObject, parseJson } from "../../../lib/json.ts";
import type { FoundHistory, History, Page, PastTranscript, Transcript } from "../../agent.ts";
import { dataFolder } from "../client.ts";
import { findOwnWords } from "../prompts.ts";
import { ClientDatabase, DATABASE_NAME, formatLocation, listDatabases, parseLocation } from "./database.ts";
import { MessageReader } from "./reader.ts";

const PAGE_MESSAGES = 50;
/** An undo that reaches further back than this marks only this many turns as taken back. */
const REMEMBERED_PROMPTS = 50;
const UNTITLED = /^(?:New|Child) session - \d{4}-/;

interface Cursor {
  /** The last reply that was complete. Rows after it may still change, so they are read again. */
  at: number;
  id: string;
  /** The latest prompts. An undo deletes their rows, and only this tells that they were there. */
  prompts: [id: string, key: string][];
}

export const history: History = {
  locate: dataFolder,
  find,
  findForSession,
  read,
  findOwnWords,
  getFile: (location) => parseLocation(location).file,
};

function find(paths?: string[]): FoundHistory {
  const found: FoundHistory = { transcripts: [], empty: [], unreadable: [] };
  for (const file of new Set(paths?.flatMap(findDatabases) ?? listDatabases())) {
    try {
      found.transcripts = found.transcripts.concat(listTranscripts(file));
    } catch (error) {
      if (!isFileError(error)) throw error;
      found.unreadable.push({ file, reason: errorMessage(error) });
    }
  }
  return found;
}

function findDatabases(path: string): string[] {
  if (!statSync(path).isDirectory()) return /\.(?:db|sqlite3?)$/i.test(path) ? [path] : [];
  const names = readdirSync(path, { recursive: true, encoding: "utf8" });
  return names.filter((name) => DATABASE_NAME.test(name)).map((name) => join(path, name));
}

function listTranscripts(file: string): PastTranscript[] {
  const sessions = ClientDatabase.use(file, (database) => database.listSessions());
  const bytesPerPart = statSync(file).size / sessions.reduce((sum, { parts }) => sum + parts, 0);
  const roots = new Map<string | null, { sessionId: string; folder: string }>();
  return sessions.flatMap(({ id, parentId, directory, updatedAt, parts }) => {
    const root = roots.get(parentId) ?? { sessionId: id, folder: directory };
    roots.set(id, root);
    const bytes = Math.round(parts * bytesPerPart);
    return parts ? { ...root, location: formatLocation(file, id), bytes, modifiedAt: updatedAt } : [];
  });
}

function findForSession(location: string): string[] {
  const { file, id } = parseLocation(location);
  const below = existsSync(file) ? ClientDatabase.use(file, (database) => database.listDescendants(id)) : [];
  return [location, ...below.map((each) => formatLocation(file, each))];
}

function* read({ location, sessionId }: Transcript, cursor?: string): Generator<Page> {
  const { file, id } = parseLocation(location);
  if (!existsSync(file)) return;
  const database = new ClientDatabase(file);
  try {
    const session = database.getSession(id);
    if (!session) return;
    const reader = new MessageReader(session, sessionId);
    const labels = session.parentId || UNTITLED.test(session.title) ? undefined : { title: session.title };
    const state: Cursor = cursor ? JSON.parse(cursor) : { at: 0, id: "", prompts: [] };
    let undone = state.prompts.findIndex(([promptId]) => !database.hasMessage(promptId));

    let rows = database.listMessages(id, state, PAGE_MESSAGES);
    for (let last = rows.at(-1); last; last = rows.at(-1)) {
      const page: Pick<Page, "entries" | "bytes" | "badLines"> = { entries: [], bytes: 0, badLines: [] };
      for (const row of rows) {
        const texts = [row.data, ...database.listParts(row.id)];
        const [info, ...parts] = texts.map(parseJson);
        if (![info, ...parts].every(isObject)) page.badLines.push({ offset: 0, fault: "not JSON" });
        for (const text of texts) page.bytes += text.length;
        const entries = reader.read(row.at, asObject(info), parts.map(asObject));
        const [first] = entries;
        const isPrompt = first?.activity?.kind === "prompt" && !state.prompts.some(([known]) => known === row.id);
        if (isPrompt) {
          if (undone >= 0) first.rewindsTo = state.prompts.splice(undone)[0]?.[1];
          undone = -1;
          state.prompts = [...state.prompts.slice(1 - REMEMBERED_PROMPTS), [row.id, first.message.key]];
        }
        if (asObject(asObject(info).time).completed) Object.assign(state, { at: row.at, id: row.id });
        page.entries.push(...entries);
      }
      yield { ...page, cursor: JSON.stringify(state), headless: reader.headless, labels };
      rows = rows.length < PAGE_MESSAGES ? [] : database.listMessages(id, last, PAGE_MESSAGES);
    }
  } finally {
    database.close();
  }
}
