import { randomUUID } from "node:crypto";
import type { Kind, Memory, Rulings, Voice } from "../../domain/memory.ts";
import { searchable } from "../../lib/language/search-terms.ts";
import { fingerprint } from "../../lib/text.ts";
import type { Database } from "../database/database.ts";
import { Cues } from "./cues.ts";
import { Journal } from "./journal.ts";
import { Ledger } from "./ledger.ts";
import { MemoryFinder } from "./memory-finder.ts";
import { MEMORY_COLUMNS, type MemoryRow, memoryFrom, withoutNulls } from "./rows.ts";
import { Sources } from "./sources.ts";

const ID_LENGTH = 16;

export const RULING_COLUMNS: Record<keyof Rulings, string> = {
  pinnedAt: "pinned_at",
  confirmedAt: "confirmed_at",
  editedAt: "edited_at",
  forgottenAt: "forgotten_at",
  withdrawnAt: "withdrawn_at",
  retiredAt: "retired_at",
};

export type Standing = Pick<Memory, "status" | "confidence" | "voice" | "firstAt" | "lastAt" | "supersededBy"> & {
  /** When it was last stated with enough trust to overrule a rival. */
  assertedAt?: number;
};

export interface Rival {
  ref: number;
  id: string;
  kind: Kind;
  text: string;
  voice: Voice;
  firstAt: number;
  assertedAt?: number;
}

/** A project's memories. It stores what `learn/` decides, and decides nothing itself. */
export class MemoryStore {
  readonly find: MemoryFinder;
  readonly sources: Sources;
  readonly cues: Cues;
  readonly journal: Journal;
  readonly ledger: Ledger;

  constructor(readonly db: Database) {
    this.find = new MemoryFinder(db);
    this.sources = new Sources(db);
    this.cues = new Cues(db);
    this.journal = new Journal(db);
    this.ledger = new Ledger(db);
  }

  get(ref: number): Memory | undefined {
    const row = this.db.get<MemoryRow>(`SELECT ${MEMORY_COLUMNS} FROM memories WHERE ref = ?`, ref);
    return row && memoryFrom(row);
  }

  /** Returns the new memory's ref. It has no standing until it is settled. */
  insert(kind: Kind, text: string, tags: string[]): number {
    const id = fingerprint(randomUUID()).slice(0, ID_LENGTH);
    const sql = "INSERT INTO memories (id, kind, text, tags) VALUES (?, ?, ?, ?)";
    const ref = this.db.run(sql, id, kind, text, tagList(tags)).lastInsertRowid;
    this.index(ref, text);
    return ref;
  }

  addTags({ ref, tags }: Memory, added: string[]): void {
    if (added.every((tag) => tags.includes(tag))) return;
    this.db.run("UPDATE memories SET tags = ? WHERE ref = ?", tagList([...tags, ...added]), ref);
  }

  setText({ ref }: Memory, text: string): void {
    this.db.run("UPDATE memories SET text = ? WHERE ref = ?", text, ref);
    this.index(ref, text);
  }

  setStanding(ref: number, standing: Standing): void {
    this.db.run(
      `UPDATE memories SET status = ?, confidence = ?, voice = ?, first_at = ?, last_at = ?, asserted_at = ?,
       superseded_by = ? WHERE ref = ?`,
      standing.status,
      standing.confidence,
      standing.voice,
      standing.firstAt,
      standing.lastAt,
      standing.assertedAt,
      standing.supersededBy,
      ref,
    );
  }

  rulings(ref: number): Rulings {
    const columns = Object.entries(RULING_COLUMNS).map(([name, column]) => `${column} AS ${name}`);
    return withoutNulls(this.db.get<Rulings>(`SELECT ${columns.join()} FROM memories WHERE ref = ?`, ref) ?? {});
  }

  /** Makes a ruling, or lifts it when `at` is undefined. The memory must be settled afterwards. */
  rule(ref: number, ruling: keyof Rulings, at: number | undefined): void {
    this.db.run(`UPDATE memories SET ${RULING_COLUMNS[ruling]} = ? WHERE ref = ?`, at, ref);
  }

  addRivals(ref: number, rival: number): void {
    this.db.run("INSERT OR IGNORE INTO rivals VALUES (?1, ?2), (?2, ?1)", ref, rival);
  }

  removeRivals(ref: number, rival: number): void {
    this.db.run("DELETE FROM rivals WHERE (memory, rival) IN (VALUES (?1, ?2), (?2, ?1))", ref, rival);
  }

  rivals(ref: number): Rival[] {
    const sql = `SELECT ref, id, kind, text, voice, first_at AS firstAt, asserted_at AS assertedAt
      FROM rivals JOIN memories ON ref = rival WHERE memory = ?`;
    return this.db.all<Rival>(sql, ref).map(withoutNulls);
  }

  /** Removes a memory with all that refers to it. */
  delete(ref: number): void {
    this.db.run("DELETE FROM memory_index WHERE rowid = CAST(? AS INTEGER)", ref);
    this.db.run("DELETE FROM memories WHERE ref = ?", ref);
  }

  private index(ref: number, text: string): void {
    const sql = "REPLACE INTO memory_index (rowid, text) VALUES (CAST(? AS INTEGER), ?)";
    this.db.run(sql, ref, searchable(text));
  }
}

function tagList(tags: string[]): string {
  return JSON.stringify([...new Set(tags)].sort());
}
