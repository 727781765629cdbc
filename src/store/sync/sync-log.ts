import { type Fact, MEMBER } from "../../domain/fact.ts";
import { sha256 } from "../../lib/text.ts";
import type { Database } from "../database/database.ts";

/** What teammates share reaches each device from the team's server, never through the user's own remote. */
const IS_OWN = `author NOT LIKE '${MEMBER}%'`;

/** An encrypted file of facts on the remote. */
interface Segment {
  name: string;
  /** How many facts it holds. */
  size: number;
  isPartial: boolean;
}

/** How much of a project a device has. Two devices that have applied the same erasures have the same `erasureDigest`. */
export interface Progress {
  facts: number;
  erasures: number;
  erasureDigest: string;
}

/** Which of a store's facts are in which of the remote's segments. Facts are given by their `seq`. */
export class SyncLog {
  constructor(private readonly db: Database) {}

  listSegments(): Segment[] {
    const rows = this.db.all<{ name: string; size: number; is_partial: number }>("SELECT * FROM segments");
    return rows.map(({ name, size, is_partial }) => ({ name, size, isPartial: is_partial === 1 }));
  }

  addSegment(name: string, facts: Fact[], isPartial = false): void {
    this.db.transaction(() => {
      this.removeSegment(name);
      const insert = "INSERT INTO segments (name, size, is_partial) VALUES (?, ?, ?)";
      const { lastInsertRowid } = this.db.run(insert, name, facts.length, Number(isPartial));
      this.db.run(
        `INSERT OR IGNORE INTO segment_facts
         SELECT seq, ?, value ->> 1 FROM json_each(?) CROSS JOIN facts ON facts.id = value ->> 0`,
        lastInsertRowid,
        JSON.stringify(facts.map((fact) => [fact.id, "content" in fact])),
      );
    });
  }

  removeSegment(name: string): void {
    this.db.run("DELETE FROM segments WHERE name = ?", name);
  }

  /** The facts that are in no segment whose name starts with `prefix`. */
  findUnsent(prefix: string): number[] {
    return this.db.column(
      `SELECT seq FROM facts WHERE NOT EXISTS (
         SELECT 1 FROM segment_facts CROSS JOIN segments ON ref = segment WHERE fact = seq AND instr(name, ?) = 1
       ) AND ${IS_OWN} ORDER BY seq`,
      prefix,
    );
  }

  /** The facts of some segments, with the erasures of any of them. */
  findContents(names: string[]): number[] {
    return this.db.column(
      `WITH held AS (SELECT fact FROM json_each(?) CROSS JOIN segments ON name = value CROSS JOIN segment_facts ON segment = ref)
       SELECT fact FROM held UNION SELECT erasure.seq FROM held CROSS JOIN facts ON facts.seq = fact
         CROSS JOIN facts AS erasure ON erasure.target = facts.id AND erasure.type = 'erased' ORDER BY 1`,
      JSON.stringify(names),
    );
  }

  /** The segments that still hold words which have been erased. */
  findSegmentsToBlank(): string[] {
    return this.db.column(
      `SELECT DISTINCT name FROM facts AS erasure CROSS JOIN facts ON facts.id = erasure.target
       CROSS JOIN segment_facts ON fact = facts.seq CROSS JOIN segments ON ref = segment
       WHERE erasure.target NOTNULL AND erasure.type = 'erased' AND has_words`,
    );
  }

  hasWords(factId: string): boolean {
    return this.db.get("SELECT 1 FROM facts WHERE id = ? AND content NOTNULL", factId) !== undefined;
  }

  listAuthors(): string[] {
    return this.db.column("SELECT DISTINCT author FROM facts WHERE session NOTNULL");
  }

  /** Outcomes are left out, because two devices may each have counted the same one. */
  measureProgress(): Progress {
    const facts = this.db.value<number>(`SELECT count(*) FROM facts WHERE outcome IS NULL AND ${IS_OWN}`) ?? 0;
    const erased = this.db.column<string>(
      `SELECT DISTINCT target FROM facts WHERE target NOTNULL AND type = 'erased' AND ${IS_OWN} ORDER BY target`,
    );
    return { facts, erasures: erased.length, erasureDigest: sha256(erased.join()).slice(0, 16) };
  }

  /** The memories that have ever been shared with a team, by the ids that they had then. */
  listEverShared(team: string): string[] {
    return this.db.column("SELECT DISTINCT memory FROM facts WHERE ruling = 'share' AND key = ?", team);
  }

  countNotes(prefix: string): number {
    const sql = "SELECT count(*) FROM sync_notes WHERE name >= ?1 AND name < ?1 || char(0x10ffff)";
    return this.db.value<number>(sql, prefix) ?? 0;
  }

  /** Notes are what else sync must remember about a store. They hold no memory's words. */
  getNote(name: string): string | undefined {
    return this.db.value<string>("SELECT value FROM sync_notes WHERE name = ?", name);
  }

  setNote(name: string, value: string): void {
    this.db.run("REPLACE INTO sync_notes VALUES (?, ?)", name, value);
  }
}
