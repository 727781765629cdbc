import type { Database } from "../database/database.ts";

export interface TypedPrompt {
  /** Redacted. */
  text: string;
  at: number;
  headless: boolean;
}

const KEPT_PROMPTS = 20;
/** A longer prompt is left to the transcript, so that its hook stays quick. */
const MAX_CHARACTERS = 20_000;

/**
 * The last prompts of running sessions, against which a model's quotes are checked. The transcript may not have them
 * yet, and the hook that saw them may have been another process.
 */
export class RecentPrompts {
  constructor(private readonly db: Database) {}

  add(sessionId: string, { text, at, headless }: TypedPrompt): void {
    if (!text || text.length > MAX_CHARACTERS) return;
    this.db.transaction(() => {
      this.db.run("INSERT INTO prompts VALUES (?, ?, ?, ?)", sessionId, at, Number(headless), text);
      this.db.run(
        `DELETE FROM prompts WHERE rowid IN
         (SELECT rowid FROM prompts WHERE session_id = ? ORDER BY rowid DESC LIMIT -1 OFFSET ${KEPT_PROMPTS})`,
        sessionId,
      );
    });
  }

  /** The latest first. */
  list(sessionId: string): TypedPrompt[] {
    const sql = "SELECT text, at, headless FROM prompts WHERE session_id = ? ORDER BY rowid DESC";
    return this.db.all<TypedPrompt>(sql, sessionId).map((row) => ({ ...row, headless: Boolean(row.headless) }));
  }

  clear(sessionId: string): void {
    this.db.run("DELETE FROM prompts WHERE session_id = ?", sessionId);
  }
}
