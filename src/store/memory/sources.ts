import type { Source } from "../../domain/memory.ts";
import type { Database } from "../database/database.ts";
import { withoutNulls } from "./rows.ts";

export interface KeptSource extends Omit<Source, "headless"> {
  /** From a headless session that had no second prompt. */
  scripted: boolean;
}

/** Those of a memory's sources that weigh the same, summed up. */
export interface Testimony extends Pick<KeptSource, "scripted" | "trust" | "voice"> {
  firstAt: number;
  lastAt: number;
  /** The words of the first. */
  text: string;
  /** The sessions of the earliest ones. */
  sessionIds: string[];
}

type TestimonyRow = Omit<Testimony, "scripted" | "sessionIds"> & { scripted: number; sessionIds: string };

const ALIKE =
  "FROM sources WHERE memory = ?1 AND scripted = first.scripted AND trust = first.trust AND voice = first.voice";
/** The testimony that follows a weight. No time is later than 9e999, which lets SQLite jump over the whole run. */
const NEXT_TESTIMONY = `
  SELECT scripted, trust, voice, at AS firstAt, text, (SELECT max(at) ${ALIKE}) AS lastAt,
    (SELECT json_group_array(session_id) FROM (SELECT DISTINCT session_id ${ALIKE} LIMIT ?2)) AS sessionIds
  FROM sources AS first WHERE memory = ?1 AND (scripted, trust, voice, at) > (?3, ?4, ?5, 9e999)
  ORDER BY scripted, trust, voice, at, key, position LIMIT 1`;

/** The occasions on which each memory was said or seen. */
export class Sources {
  constructor(private readonly db: Database) {}

  add(memory: number, sources: Source[]): void {
    const [first] = sources;
    for (const [position, source] of sources.entries()) {
      const { key, sessionId, at, trust, voice, headless, toolUseId, step } = source;
      // The steps of a fix share a key and a text, which is stored with the first.
      const repeatsFirst = position > 0 && step && key === first?.key && source.text === first.text;
      const text = repeatsFirst ? "" : source.text;
      const scripted = headless === true && !this.hasSecondPrompt(sessionId);
      this.db.run(
        "INSERT OR IGNORE INTO sources VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        ...[memory, key, position, sessionId, at, text, trust, voice, Number(scripted), toolUseId, step],
      );
    }
  }

  /** The earliest first. */
  of(memory: number): KeptSource[] {
    const rows = this.db.all<KeptSource>(
      `SELECT key, session_id AS sessionId, at, text, trust, voice, scripted, tool_use_id AS toolUseId, step
       FROM sources WHERE memory = ? ORDER BY at, key, position`,
      memory,
    );
    const texts = new Map(rows.filter(({ text }) => text).map(({ key, text }) => [key, text]));
    return rows.map((row) =>
      Object.assign(withoutNulls(row), {
        text: row.text || (texts.get(row.key) ?? ""),
        scripted: Boolean(row.scripted),
      }),
    );
  }

  /** All of a memory's sources, summed up and the earliest first. Of each weight, no more than `mostSessions` are read. */
  testimonies(memory: number, mostSessions: number): Testimony[] {
    const after = (scripted: number, trust: string, voice: string): TestimonyRow | undefined =>
      this.db.get(NEXT_TESTIMONY, memory, mostSessions, scripted, trust, voice);
    const testimonies: Testimony[] = [];
    for (let row = after(0, "", ""); row; row = after(row.scripted, row.trust, row.voice)) {
      testimonies.push({ ...row, scripted: row.scripted === 1, sessionIds: JSON.parse(row.sessionIds) });
    }
    return testimonies.sort((a, b) => a.firstAt - b.firstAt);
  }

  /** When a fix first and last worked. */
  successes(memory: number): { first: number | null; last: number | null } {
    const sql = "SELECT min(at) AS first, max(at) AS last FROM sources WHERE memory = ? AND step = 'fixed'";
    return this.db.get(sql, memory) ?? { first: null, last: null };
  }

  /** Whether an event other than this one gave rise to a memory before it. */
  hasEarlier(memory: number, { key, at }: Pick<Source, "key" | "at">): boolean {
    return this.db.get("SELECT 1 FROM sources WHERE memory = ? AND key != ? AND at < ?", memory, key, at) !== undefined;
  }

  /** The memories that an event gave rise to. */
  citing(key: string): number[] {
    return this.db.column("SELECT DISTINCT memory FROM sources WHERE key = ?", key);
  }

  /** Takes back what an event gave rise to, and returns the memories that must be settled again. */
  retract(key: string): number[] {
    return this.db.column("DELETE FROM sources WHERE key = ? RETURNING memory", key);
  }

  /** Counts a prompt in a headless session, and returns the memories that must be settled again. */
  countHeadlessPrompt(sessionId: string): number[] {
    this.db.run(
      "INSERT INTO headless_sessions VALUES (?, 1) ON CONFLICT DO UPDATE SET prompts = prompts + 1",
      sessionId,
    );
    if (!this.hasSecondPrompt(sessionId)) return [];
    return this.db.column(
      "UPDATE sources SET scripted = 0 WHERE scripted AND session_id = ? RETURNING memory",
      sessionId,
    );
  }

  private hasSecondPrompt(sessionId: string): boolean {
    return this.db.get("SELECT 1 FROM headless_sessions WHERE session_id = ? AND prompts > 1", sessionId) !== undefined;
  }
}
