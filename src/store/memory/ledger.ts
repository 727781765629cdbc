import type { Database } from "../database/database.ts";

/** A key in hexadecimal, as lcm makes them, is stored as its bytes. */
const KEY = "coalesce(unhex(?1), ?1)";

/** Keys of work that has been done and must not be done twice, each with an optional value. It is never pruned. */
export class Ledger {
  constructor(private readonly db: Database) {}

  has(key: string): boolean {
    return this.db.get(`SELECT 1 FROM promoted_keys WHERE key = ${KEY}`, key) !== undefined;
  }

  /** True when the key is new. */
  enter(key: string): boolean {
    return this.db.run(`INSERT OR IGNORE INTO promoted_keys (key) VALUES (${KEY})`, key).changes > 0;
  }

  remove(key: string): void {
    this.db.run(`DELETE FROM promoted_keys WHERE key = ${KEY}`, key);
  }

  /** "" if the key has no value. */
  getValue(key: string): string {
    return this.db.value<string>(`SELECT verdict FROM promoted_keys WHERE key = ${KEY}`, key) ?? "";
  }

  setValue(key: string, value: string): void {
    this.db.run(`REPLACE INTO promoted_keys VALUES (${KEY}, ?2)`, key, value);
  }

  /** Counts a prompt in a session without a terminal, and returns how many there have been. */
  countHeadlessPrompt(sessionId: string): number {
    this.db.run(
      "INSERT INTO headless_sessions VALUES (?, 1) ON CONFLICT DO UPDATE SET prompts = prompts + 1",
      sessionId,
    );
    return this.headlessPrompts(sessionId);
  }

  /** Of a session without a terminal: whether it counts as a script. A second prompt shows that a person is there. */
  isScript(sessionId: string): boolean {
    return this.headlessPrompts(sessionId) < 2;
  }

  private headlessPrompts(sessionId: string): number {
    return this.db.value<number>("SELECT prompts FROM headless_sessions WHERE session_id = ?", sessionId) ?? 0;
  }
}
