import { KINDS, type Kind } from "../../domain/memory.ts";
import { asArray, parseJson } from "../../lib/json.ts";
import type { Redact } from "../../lib/privacy/redact.ts";
import { type Row, restoreRow, type Wreck } from "../database/wreck.ts";
import { type MemoryStore, RULING_COLUMNS } from "./memory-store.ts";

/** A memory from a damaged database. Its rows still refer to it by its old ref. */
export interface Remains {
  ref: number;
  id: string;
  kind: Kind;
  text: string;
  tags: string[];
  row: Row;
  sources: Row[];
}

/** The memories that can still be read, redacted by today's patterns. */
export function remainsIn(wreck: Wreck, redact: Redact): Remains[] {
  const sourcesOf = new Map<unknown, Row[]>();
  for (const source of wreck.numberedRows("sources", "memory")) {
    if (typeof source.text !== "string") continue;
    const siblings = sourcesOf.get(source.memory) ?? [];
    siblings.push({ ...source, text: redact(source.text) });
    sourcesOf.set(source.memory, siblings);
  }
  const found = new Map<number, Remains>();
  for (const row of wreck.numberedRows("memories", "ref")) {
    const { ref, id, text } = row;
    const kind = KINDS.find((known) => known === row.kind);
    if (!kind || typeof ref !== "number" || typeof id !== "string" || typeof text !== "string") continue;
    const tags = asArray(parseJson(String(row.tags))).map(String);
    const sources = sourcesOf.get(ref) ?? [];
    found.set(ref, { ref, id, kind, text: redact(text), tags, row, sources });
  }
  return [...found.values()];
}

/** Gives a memory in the store the sources and rulings of its remains. What was ruled since then stands. */
export function restoreEvidence(store: MemoryStore, ref: number, { row, sources, text }: Remains): void {
  const { db } = store;
  const hasNone = sources.length === 0 && store.sources.of(ref).length === 0;
  for (const source of hasNone ? [{ ...standInSource(row), text }] : sources)
    restoreRow(db, "sources", { ...source, memory: ref });
  for (const column of Object.values(RULING_COLUMNS)) {
    db.run(`UPDATE memories SET ${column} = coalesce(${column}, ?) WHERE ref = ?`, row[column], ref);
  }
}

/** Restores all else that refers to memories. `refs` leads from old refs to new ones. */
export function restoreRecords({ db, cues }: MemoryStore, wreck: Wreck, refs: Map<unknown, number>): void {
  const restore = (table: string, rows: Row[]): void => {
    for (const row of rows) restoreRow(db, table, row);
  };
  const relinked = (rows: Row[], column = "memory", links = refs): Row[] =>
    rows.filter((row) => links.has(row[column])).map((row) => ({ ...row, [column]: links.get(row[column]) }));

  // With part of the memories lost, their events must be allowed to count again.
  if (wreck.isWhole) restore("promoted_keys", wreck.rows("promoted_keys", "key"));
  restore("cues", relinked(wreck.rows("cues", "cue")));
  restore("rivals", relinked(relinked(wreck.numberedRows("rivals", "memory")), "rival"));
  restore("outcomes", relinked(wreck.numberedRows("outcomes", "memory")));
  const sessions = wreck.numberedRows("touching_sessions", "session");
  const numbers = new Map(sessions.map(({ session, id }) => [session, cues.sessionNumber(String(id))]));
  restore("touches", relinked(wreck.rows("touches", "cue"), "session", numbers));
  restore("headless_sessions", wreck.rows("headless_sessions", "session_id"));
  for (const entry of relinked(wreck.rows("history", "rowid"))) {
    const sql = "SELECT 1 FROM history WHERE memory = ? AND at = ? AND change = ?";
    if (!db.get(sql, entry.memory, entry.at, entry.change)) restoreRow(db, "history", entry);
  }
}

/** Puts a memory back under its old id and standing, so that settling it records no change. */
export function restoreIdentity({ db }: MemoryStore, ref: number, { id, row }: Remains): void {
  const sql = "UPDATE OR IGNORE memories SET id = ?, status = ?, first_at = ? WHERE ref = ?";
  db.run(sql, id, row.status, row.first_at, ref);
}

/** For a memory whose sources are lost: one that gives it the standing that it had. */
function standInSource({ id, asserted_at: assertedAt, last_at: lastAt, voice }: Row): Row {
  const trust = assertedAt === null ? "passing" : "firm";
  return { key: id, position: 0, session_id: "salvaged", at: lastAt, trust, voice, scripted: 0 };
}
