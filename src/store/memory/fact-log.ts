import { randomUUID } from "node:crypto";
import {
  type Fact,
  isSource,
  type MemoryOutcome,
  type NewFact,
  OUTCOMES,
  SELF,
  type Source,
} from "../../domain/fact.ts";
import { mapBodyText } from "../../domain/memory.ts";
import { sha256 } from "../../lib/text.ts";
import type { Database, SqlValue } from "../database/database.ts";

const COLUMNS = [
  ...["id", "type", "memory", "author", "agent", "at", "clock"],
  ...["key", "session", "target", "ruling", "relation", "outcome"],
];
/** Reading one JSON text is quicker than reading a row of many columns. Joining to NULL leaves a column out. */
const AS_JSON = `concat('{', concat_ws(',', ${COLUMNS.map((name) => `'"${name}":' || nullif(json_quote(${name}), 'null')`)},
  '"content":' || content), '}')`;
const INSERT = `INSERT OR IGNORE INTO facts (${COLUMNS}, content) VALUES (${COLUMNS.map(() => "?")}, ?)`;
const ABOUT = `SELECT ${AS_JSON} FROM facts WHERE memory = ?1 AND outcome IS NULL
  UNION ALL SELECT ${AS_JSON} FROM facts WHERE memory = ?1 AND outcome = 'failed'
  UNION ALL SELECT ${AS_JSON} FROM facts WHERE target = ?1 AND type = 'linked'`;
/** The ids of a memory: its own, and those of the memories that were merged into it. */
const IDS = "(SELECT ?1 UNION ALL SELECT id FROM merged WHERE merged_into = ?1)";

/** An event this young is taken to follow every fact that is known. An older one is history, and keeps its own time. */
const RECENT_MS = 3_600_000;
/** Facts recorded in the same millisecond push the clock ahead a little. More than this means a wrong wall clock. */
const DRIFT_MS = 1000;

/** 64 random bits. `randomBytes` would cost thirty times as much. */
export function newId(): string {
  return sha256(randomUUID()).slice(0, 16);
}

/** Facts with the same clock are ordered by their event, so that the random id decides as little as possible. */
function byClock(a: Fact, b: Fact): number {
  const name = (fact: Fact): string => ("key" in fact ? fact.key : "") + fact.id;
  return a.clock - b.clock || (name(a) < name(b) ? -1 : 1);
}

/** A project's facts, in the main database. */
export class FactLog {
  constructor(private readonly db: Database) {}

  /** Gives a new fact its id, author and clock. */
  stamp(fact: NewFact): Fact {
    const { at = Date.now(), clock = fact.type === "counted" ? at : this.tick(fact.at) } = fact;
    return { ...fact, id: newId(), author: SELF, at, clock };
  }

  /** False if it was known. A fact that arrives after its erasure is stored without its words. */
  add(fact: Fact): boolean {
    const fields: Record<string, unknown> = { ...fact };
    const { changes } = this.db.run(
      INSERT,
      ...COLUMNS.map((name) => fields[name] as SqlValue),
      JSON.stringify(fields.content),
    );
    if (fact.type === "erased") this.blank(fact.target);
    else if (fields.content && this.isErased(fact.id)) this.blank(fact.id);
    return changes > 0;
  }

  has(id: string): boolean {
    return this.db.get("SELECT 1 FROM facts WHERE id = ?", id) !== undefined;
  }

  /** The id of the latest source. It stays in the log for good, through a purge or a merge too. */
  lastSaid(): string | undefined {
    return this.db.value<string>("SELECT id FROM facts WHERE +type = 'said' ORDER BY seq DESC LIMIT 1");
  }

  isErased(id: string): boolean {
    return this.db.get("SELECT 1 FROM facts WHERE target = ? AND type = 'erased'", id) !== undefined;
  }

  /** All that bears on a memory's status, in clock order. Of its outcomes, that is only the failures. */
  about(id: string): Fact[] {
    const ids = [id, ...this.db.column<string>("SELECT id FROM merged WHERE merged_into = ?", id)];
    const facts = ids.flatMap((each) => this.db.column<string>(ABOUT, each)).map((json): Fact => JSON.parse(json));
    return facts.sort(byClock).map((fact) => this.mask(fact));
  }

  /** The occasions on which a memory was said or seen, the earliest first. */
  sources(id: string): Source[] {
    return this.about(id).filter(isSource);
  }

  /** When a memory was first said or seen, leaving out the event with `exceptKey`. */
  firstSaidAt(id: string, exceptKey = ""): number | undefined {
    const sql = `SELECT min(at) FROM facts WHERE memory IN ${IDS} AND outcome IS NULL AND session NOTNULL AND key != ?2`;
    return this.db.value<number>(sql, id, exceptKey);
  }

  /** Much quicker than `about`, for a memory with many sources. A ruling has neither outcome nor key. */
  hasRulings(id: string): boolean {
    const sql = `SELECT 1 FROM facts WHERE memory IN ${IDS} AND outcome IS NULL AND key IS NULL AND type = 'ruled'`;
    return this.db.get(sql, id) !== undefined;
  }

  fromEvent(key: string): Source[] {
    return this.select("key = ? AND type = 'said'", key).filter(isSource);
  }

  fromSession(session: string): Source[] {
    return this.select("session = ?", session).filter(isSource);
  }

  /** Exactly as stored, in the order of arrival. */
  bySeq(seqs: number[]): Fact[] {
    return this.select("seq IN (SELECT value FROM json_each(?)) ORDER BY seq", JSON.stringify(seqs));
  }

  sessions(): string[] {
    return this.db.column("SELECT DISTINCT session FROM facts WHERE session NOTNULL");
  }

  outcomes(id: string): Record<MemoryOutcome, number> {
    const sql = `SELECT count(DISTINCT key) FROM facts WHERE memory IN ${IDS} AND outcome = ?2`;
    const counts = OUTCOMES.map((outcome) => [outcome, this.db.value<number>(sql, id, outcome)]);
    return Object.fromEntries(counts);
  }

  /** The whole log exactly as stored, in the order of arrival, a page at a time. Facts that are added meanwhile are left out. */
  *pages(size = 1000): Generator<Fact[]> {
    const last = this.db.value<number>("SELECT max(seq) FROM facts") ?? 0;
    for (let after = 0; after < last; after += size) {
      yield this.select("seq > ? AND seq <= ? ORDER BY seq", after, Math.min(after + size, last));
    }
  }

  /** The clock for something that happened at a time, or that is happening now. */
  private tick(at: number | undefined): number {
    const now = Date.now();
    if (at !== undefined && at < now - RECENT_MS) return at;
    const latest = this.db.value<number>("SELECT max(clock) FROM facts WHERE outcome IS NULL") ?? 0;
    const isTimeSound = at !== undefined && at <= now && latest <= now + DRIFT_MS;
    return isTimeSound ? at : Math.max(now, latest + 1);
  }

  /** Hides what the user's patterns match, which they may have added after the fact was stored. */
  private mask(fact: Fact): Fact {
    const mask = this.db.currentMask();
    if (!mask || !("content" in fact) || !fact.content) return fact;
    fact.content.body = mapBodyText(fact.content.body, mask);
    if ("quote" in fact.content) fact.content.quote &&= mask(fact.content.quote);
    return fact;
  }

  private blank(id: string): void {
    this.db.run("UPDATE facts SET session = NULL, content = NULL WHERE id = ?", id);
  }

  private select(condition: string, ...values: SqlValue[]): Fact[] {
    const texts = this.db.column<string>(`SELECT ${AS_JSON} FROM facts WHERE ${condition}`, ...values);
    return texts.map((text) => JSON.parse(text));
  }
}
