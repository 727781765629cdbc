import { hashCue } from "../../domain/fact.ts";
import {
  type Kind,
  type Memory,
  mapBodyText,
  type Origin,
  parseBody,
  STATUSES,
  type Status,
} from "../../domain/memory.ts";
import { matchAny, matchPhrase } from "../../lib/language/search-terms.ts";
import type { Database, SqlValue } from "../database/database.ts";

const MAX_NEAR_TERMS = 24;
/** BM25 costs a few microseconds for each memory that holds a term. */
const MAX_RANKED = 400;

/** Reading one JSON text is quicker than reading a row of many columns. */
const AS_JSON = `json_object('id', memories.id, 'kind', kind, 'body', json(body), 'text', memories.text, 'status', status,
  'confidence', confidence, 'tags', json(tags), 'origin', origin, 'pinned', pinned, 'firstAt', first_at,
  'lastAt', last_at, 'assertedAt', asserted_at, 'supersededBy', superseded_by)`;

const LATEST_FIRST = "ORDER BY last_at DESC, ref DESC LIMIT ? OFFSET ?";

const HAS_KIND = STATUSES.map((status) => `SELECT 1 FROM memories WHERE status = '${status}' AND kind = ?1`).join(
  " UNION ALL ",
);

export interface MemoryFilter {
  /** By default, all but forgotten ones. */
  statuses?: readonly Status[];
  kinds?: readonly Kind[];
  /** Each must be present. */
  tags?: string[];
  /** Of a source, by prefix. */
  sessionId?: string;
  since?: number;
  until?: number;
  pinned?: boolean;
  origin?: Origin;
  limit?: number;
  offset?: number;
}

/** The ways of looking memories up. */
export class MemoryFinder {
  /** Terms that too many memories hold. They are the dearest to count, and short of a purge they stay common. */
  private readonly commonTerms = new Set<string>();

  constructor(private readonly db: Database) {}

  /** By its own id, or that of a memory that was merged into it. */
  get(id: string): Memory | undefined {
    return this.select("memories WHERE id = coalesce((SELECT merged_into FROM merged WHERE id = ?1), ?1)", id)[0];
  }

  /** The last confirmed first. */
  all(filter: MemoryFilter = {}): Memory[] {
    const { sql, values } = buildConditions(filter);
    return this.select(
      `${chooseTable(filter)} WHERE ${sql} ${LATEST_FIRST}`,
      ...values,
      filter.limit ?? -1,
      filter.offset ?? 0,
    );
  }

  /** What `all` would give, from the index alone. Far down a list, that saves reading every memory before it. */
  listRefs(filter: MemoryFilter & { limit: number; offset: number }): [ref: number, lastAt: number][] {
    const { sql, values } = buildConditions(filter);
    const rows = this.db.value<string>(
      `SELECT json_group_array(json_array(ref, last_at))
       FROM (SELECT ref, last_at FROM ${chooseTable(filter)} WHERE ${sql} ${LATEST_FIRST})`,
      ...[...values, filter.limit, filter.offset],
    );
    return JSON.parse(rows ?? "[]");
  }

  byRef(ref: number): Memory | undefined {
    return this.select("memories WHERE ref = ?", ref)[0];
  }

  /**
   * The active ones of some kinds that a review may ask about, the last confirmed first: those that name a command, a
   * file or a dependency, and the rules that have a proposed check or that the user has not worded.
   */
  questionable(kinds: readonly Kind[]): Memory[] {
    const { sql, values } = buildConditions({ statuses: ["active"], kinds });
    return this.select(
      `memories WHERE ${sql} AND (kind IN ('fix', 'command') OR instr(text, '/')
         OR coalesce(body -> 'cites', body -> 'files', body -> 'proposedChecks') NOTNULL
         OR kind = 'rule' AND (origin != 'user' OR NOT EXISTS (
           SELECT 1 FROM facts WHERE memory = memories.id AND outcome IS NULL
           AND content ->> 'origin' = 'user' AND content ->> 'isParaphrase' IS NOT 1)))
       ORDER BY last_at DESC, ref DESC`,
      ...values,
    );
  }

  count(filter: MemoryFilter = {}): number {
    const { sql, values } = buildConditions(filter);
    return this.db.value<number>(`SELECT count(*) FROM ${chooseTable(filter)} WHERE ${sql}`, ...values) ?? 0;
  }

  /** The best matches by BM25, for a search that is still being typed: the last term may be the start of a word. */
  matchingSoFar(terms: string[], filter: MemoryFilter & { limit: number }): Memory[] {
    if (terms.length === 0) return [];
    const expression = `${matchAny(terms)} OR ${matchPhrase(terms.slice(-1), true)}`;
    return this.indexed(expression, "bm25(memory_index), confidence DESC", filter);
  }

  /** The best matches by BM25, at a cost that does not grow with the store: only the rarest terms choose what is ranked. */
  near(terms: string[], filter: MemoryFilter & { limit: number }): Memory[] {
    const counted = terms
      .slice(0, MAX_NEAR_TERMS)
      .map((term) => ({ term, holders: this.countHolders(term) }))
      .filter(({ holders }) => holders > 0)
      .sort((a, b) => a.holders - b.holders);
    let ranked = 0;
    const rare = counted.filter(({ holders }) => {
      ranked += holders;
      return ranked < MAX_RANKED;
    });
    const best = this.bestByIndex(
      rare.map(({ term }) => term),
      filter,
    );
    // Words that are each too common can still be rare together.
    const common = counted.slice(rare.length, rare.length + 3).map(({ term }) => matchAny([term]));
    const latest = common.length > 1 ? this.indexed(common.join(" AND "), "memory_index.rowid DESC", filter) : [];
    return [...best, ...latest.filter(({ id }) => !best.some((memory) => memory.id === id))];
  }

  /** The refs of those whose text matches an FTS5 expression, the last added first. */
  refsMatching(expression: string, filter: MemoryFilter & { limit: number }): number[] {
    const { sql, values } = buildConditions(filter);
    return this.db.column(
      `SELECT ref FROM memory_index CROSS JOIN memories ON ref = memory_index.rowid
       WHERE memory_index MATCH ? AND ${sql} ORDER BY memory_index.rowid DESC LIMIT ?`,
      expression,
      ...values,
      filter.limit,
    );
  }

  /** Those whose text passes a test, the last confirmed first. Only they are read in full. */
  passing(test: (text: string) => boolean, filter: MemoryFilter & { limit: number }): Memory[] {
    const { sql, values } = buildConditions(filter);
    const texts = this.db.value<string>(
      `SELECT json_group_array(json_array(ref, text)) FROM memories NOT INDEXED WHERE ${sql}`,
      ...values,
    );
    const refs = (JSON.parse(texts ?? "[]") as [number, string][]).filter(([, text]) => test(text)).map(([ref]) => ref);
    return this.select(
      "memories WHERE ref IN (SELECT value FROM json_each(?)) ORDER BY last_at DESC, ref DESC LIMIT ?",
      JSON.stringify(refs),
      filter.limit,
    );
  }

  /** The best of some scored refs. Among equals, the active come first, then the surest, then the last confirmed. */
  pickBest(scores: Map<number, number>, limit: number): { memory: Memory; score: number }[] {
    const least = new Float64Array(scores.values()).sort().at(-limit) ?? 0;
    const rows = this.db.all<{ json: string; score: number }>(
      `SELECT ${AS_JSON} AS json, score
       FROM (SELECT value ->> 0 AS scored, value ->> 1 AS score FROM json_each(?)) CROSS JOIN memories ON ref = scored
       ORDER BY score DESC, status = 'active' DESC, confidence DESC, last_at DESC, ref DESC LIMIT ?`,
      JSON.stringify([...scores].filter(([, score]) => score >= least)),
      limit,
    );
    return rows.map(({ json, score }) => ({ memory: this.mask(parseMemory(json)), score }));
  }

  /** How many there have ever been, which costs no counting. */
  everStored(): number {
    return this.db.value<number>("SELECT max(ref) FROM memories") ?? 0;
  }

  /** Those filed under a cue, whatever their status; the last added first. */
  byCue(cue: string, limit = -1): Memory[] {
    const sql = "cues CROSS JOIN memories ON ref = memory WHERE cue = ? ORDER BY memory DESC LIMIT ?";
    return this.select(sql, hashCue(cue), limit);
  }

  /** The user's own active rules that are filed under any of the cues, the last said first. */
  rulesByCues(cues: string[]): Memory[] {
    return this.select(
      `memories NOT INDEXED WHERE ref IN (SELECT memory FROM json_each(?) CROSS JOIN cues ON cue = value)
       AND status = 'active' AND kind = 'rule' AND origin = 'user' ORDER BY last_at DESC`,
      JSON.stringify(cues.map(hashCue)),
    );
  }

  /** Those whose id starts with `prefix`, whatever their status. */
  byId(prefix: string, limit: number): Memory[] {
    const starts = "(id >= ?1 AND id < ?1 || char(0x10ffff))";
    return this.select(
      `memories WHERE ${starts} OR id IN (SELECT merged_into FROM merged WHERE ${starts}) ORDER BY id LIMIT ?2`,
      prefix,
      limit,
    );
  }

  /** The active ones of a kind, confirmed since a time and neither the model's own nor a teammate's, by confidence and then recency. */
  strongest(kind: Kind, since: number, limit: number, origin?: Origin): Memory[] {
    return this.select(
      `memories INDEXED BY memories_by_standing WHERE status = 'active' AND kind = ? AND last_at >= ? AND origin NOT IN ('model', 'team')
       AND origin = coalesce(?, origin) ORDER BY confidence DESC, last_at DESC LIMIT ?`,
      kind,
      since,
      origin,
      limit,
    );
  }

  /** The active rules, findings and notes that are filed under any of the cues: rules first, then the most recent. */
  adviceByCues(cues: string[], limit: number): Memory[] {
    return this.select(
      `memories NOT INDEXED WHERE ref IN (SELECT memory FROM json_each(?) CROSS JOIN cues ON cue = value)
       AND status = 'active' AND kind IN ('rule', 'finding', 'note') ORDER BY kind != 'rule', last_at DESC LIMIT ?`,
      JSON.stringify(cues.map(hashCue)),
      limit,
    );
  }

  pinned(): Memory[] {
    return this.select("memories INDEXED BY memories_pinned WHERE pinned AND status = 'active' ORDER BY last_at DESC");
  }

  hasAny(kind: Kind): boolean {
    return this.db.get(HAS_KIND, kind) !== undefined;
  }

  /** Hides what the user's patterns match, which they may have added after the memory was stored. */
  mask(memory: Memory): Memory {
    const mask = this.db.currentMask();
    if (!mask) return memory;
    return { ...memory, text: mask(memory.text), tags: memory.tags.map(mask), body: mapBodyText(memory.body, mask) };
  }

  private countHolders(term: string): number {
    if (this.commonTerms.has(term)) return MAX_RANKED;
    const sql = `SELECT count(*) FROM (SELECT 1 FROM memory_index WHERE memory_index MATCH ? LIMIT ${MAX_RANKED})`;
    const holders = this.db.value<number>(sql, matchAny([term])) ?? 0;
    if (holders === MAX_RANKED) this.commonTerms.add(term);
    return holders;
  }

  /** Ranks within the index, so that no more memories are read than are returned or filtered out. */
  private bestByIndex(terms: string[], filter: MemoryFilter & { limit: number }): Memory[] {
    if (terms.length === 0) return [];
    const { sql, values } = buildConditions(filter);
    const ranked = `SELECT rowid AS found FROM memory_index WHERE memory_index MATCH ?
      ORDER BY bm25(memory_index), rowid DESC LIMIT ${MAX_RANKED}`;
    const from = `(${ranked}) CROSS JOIN memories ON ref = found WHERE ${sql} LIMIT ?`;
    return this.select(from, matchAny(terms), ...values, filter.limit);
  }

  private indexed(expression: string, order: string, filter: MemoryFilter & { limit: number }): Memory[] {
    const { sql, values } = buildConditions(filter);
    return this.select(
      `memory_index CROSS JOIN memories ON ref = memory_index.rowid WHERE memory_index MATCH ? AND ${sql}
       ORDER BY ${order} LIMIT ? OFFSET ?`,
      expression,
      ...values,
      filter.limit,
      filter.offset ?? 0,
    );
  }

  private select(from: string, ...values: SqlValue[]): Memory[] {
    return this.db
      .column<string>(`SELECT ${AS_JSON} FROM ${from}`, ...values)
      .map((json) => this.mask(parseMemory(json)));
  }
}

function parseMemory(json: string): Memory {
  const memory = JSON.parse(json);
  memory.body ??= parseBody(memory.kind, memory.text);
  memory.pinned = memory.pinned === 1;
  memory.assertedAt ??= undefined;
  memory.supersededBy ??= undefined;
  return memory;
}

/** Only this index holds the origin. With another, SQLite would read every row to find the few of one origin. */
function chooseTable({ origin }: MemoryFilter): string {
  return origin ? "memories INDEXED BY memories_by_standing" : "memories";
}

function buildConditions(filter: MemoryFilter): { sql: string; values: SqlValue[] } {
  const { statuses = ["active", "candidate", "superseded"], kinds, tags = [], sessionId, since, until } = filter;
  const slots = (list: readonly unknown[]): string => list.map(() => "?").join();
  const conditions: [string, ...SqlValue[]][] = [[`status IN (${slots(statuses)})`, ...statuses]];
  if (kinds) conditions.push([`memories.kind IN (${slots(kinds)})`, ...kinds]);
  for (const tag of tags) conditions.push(["EXISTS (SELECT 1 FROM json_each(tags) WHERE value = ?)", tag]);
  if (sessionId) {
    const said = `SELECT coalesce(merged_into, memory) FROM facts LEFT JOIN merged ON merged.id = memory
      WHERE session >= ? AND session < ? || char(0x10ffff)`;
    conditions.push([`memories.id IN (${said})`, sessionId, sessionId]);
  }
  if (since !== undefined) conditions.push(["last_at >= ?", since]);
  if (until !== undefined) conditions.push(["first_at <= ?", until]);
  if (filter.origin) conditions.push(["origin = ?", filter.origin]);
  if (filter.pinned) conditions.push(["ref IN (SELECT ref FROM memories WHERE pinned)"]);
  return { sql: conditions.map(([sql]) => sql).join(" AND "), values: conditions.flatMap(([, ...values]) => values) };
}
