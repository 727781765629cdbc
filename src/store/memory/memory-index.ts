import type { Memory } from "../../domain/memory.ts";
import { searchable } from "../../lib/language/search-terms.ts";
import type { Database } from "../database/database.ts";

const COLUMNS =
  "kind, body, text, tags, status, confidence, origin, pinned, first_at, last_at, asserted_at, superseded_by";
const SLOTS = COLUMNS.replace(/\w+/g, "?");
const UPDATE = `UPDATE memories SET (${COLUMNS}) = (${SLOTS}) WHERE ref = ?`;
const INSERT = `INSERT INTO memories (${COLUMNS}, id) VALUES (${SLOTS}, ?)`;

/** Writes the tables that are derived from the facts. `MemoryFinder` reads them. */
export class MemoryIndex {
  constructor(private readonly db: Database) {}

  /** Stores a memory under its hashed cues. `hasNewText` says whether full-text search must be told too. */
  put(memory: Memory, cues: Set<string>, hasNewText: boolean): void {
    const { id, kind, body, text, tags, status, confidence, origin, pinned, firstAt, lastAt } = memory;
    const values = [
      ...[
        kind,
        isPlainText(body) && origin !== "team" ? undefined : JSON.stringify(body),
        text,
        JSON.stringify(tags),
        status,
        confidence,
      ],
      ...[origin, Number(pinned), firstAt, lastAt, memory.assertedAt, memory.supersededBy],
    ];
    const known = this.findRef(id);
    if (known) this.db.run(UPDATE, ...values, known);
    const ref = known ?? this.db.run(INSERT, ...values, id).lastInsertRowid;
    if (hasNewText)
      this.db.run("REPLACE INTO memory_index (rowid, text) VALUES (CAST(? AS INTEGER), ?)", ref, searchable(text));
    const filed = new Set(known ? this.db.column<string>("SELECT cue FROM cues WHERE memory = ?", ref) : []);
    for (const cue of filed) if (!cues.has(cue)) this.db.run("DELETE FROM cues WHERE cue = ? AND memory = ?", cue, ref);
    for (const cue of cues) if (!filed.has(cue)) this.db.run("INSERT INTO cues VALUES (?, ?)", cue, ref);
  }

  /** Updates only a memory's dates, and files it under further cues. */
  extend({ id, lastAt, assertedAt }: Memory, cues: string[]): void {
    const ref = this.findRef(id);
    this.db.run("UPDATE memories SET last_at = ?, asserted_at = ? WHERE ref = ?", lastAt, assertedAt, ref);
    for (const cue of cues) this.db.run("INSERT OR IGNORE INTO cues VALUES (?, ?)", cue, ref);
  }

  remove(id: string): void {
    this.db.run("DELETE FROM memory_index WHERE rowid = CAST(? AS INTEGER)", this.findRef(id));
    this.db.run("DELETE FROM memories WHERE id = ?", id);
  }

  /** The id that a memory goes by, which differs from its own once it has been merged into another. */
  resolve(id: string): string {
    return this.db.value<string>("SELECT merged_into FROM merged WHERE id = ?", id) ?? id;
  }

  /** Joins two memories under the smaller id, so that the result does not depend on the order of merging. */
  merge(a: string, b: string): void {
    const [kept = a, dropped = b] = [this.resolve(a), this.resolve(b)].sort();
    if (kept === dropped) return;
    this.db.run("UPDATE merged SET merged_into = ? WHERE merged_into = ?", kept, dropped);
    this.db.run("INSERT INTO merged VALUES (?, ?)", dropped, kept);
    // Both go, so that the memory derived next counts as new and all of its conflicts are derived again.
    for (const id of [kept, dropped]) this.remove(id);
  }

  /** Whether some memories were derived by an earlier version, or not yet from all of their facts. */
  isStale(version: number): boolean {
    const sql = "SELECT 1 FROM memory_state WHERE index_version < ? OR EXISTS (SELECT 1 FROM stale)";
    return this.db.get(sql, version) !== undefined;
  }

  markStale(id: string, isRule: boolean): void {
    this.db.run("INSERT OR IGNORE INTO stale VALUES (?, ?)", Number(!isRule), id);
  }

  /** Takes the next memory to derive again. Rules come first, because checks depend on them. */
  takeStale(version: number): string | undefined {
    if (this.db.run("UPDATE memory_state SET index_version = ?1 WHERE index_version < ?1", version).changes) {
      this.db.exec("INSERT OR IGNORE INTO stale SELECT kind != 'rule', id FROM memories ORDER BY id");
    }
    const next = this.db.get<{ rank: number; memory: string }>("SELECT * FROM stale ORDER BY rank, memory LIMIT 1");
    this.db.run("DELETE FROM stale WHERE rank = ? AND memory = ?", next?.rank, next?.memory);
    return next?.memory;
  }

  private findRef(id: string): number | undefined {
    return this.db.value<number>("SELECT ref FROM memories WHERE id = ?", id);
  }
}

/** Such a body follows from the `kind` and `text` columns. */
function isPlainText(body: Memory["body"]): boolean {
  return "text" in body && Object.keys(body).length === 2;
}
