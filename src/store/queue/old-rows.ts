// The predecessor's rows in a sidecar: those without a key. It wrote them as plain text, unredacted.

import { chmodSync, existsSync, linkSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { threadId } from "node:worker_threads";
import { codeOf } from "../../lib/errors.ts";
import { ifPresent } from "../../lib/files.ts";
import { redactAnswer } from "../../lib/privacy/answers.ts";
import { maskCommand } from "../../lib/privacy/mask-command.ts";
import type { Redact } from "../../lib/privacy/redact.ts";
import { isSensitivePath } from "../../lib/privacy/sensitive-paths.ts";
import { REDACTED } from "../../lib/privacy/spans.ts";
import { Database } from "../database/database.ts";
import { isFault } from "../database/database-fault.ts";
import { ensurePrivateFile } from "../database/database-file.ts";
import { leaveNoTrace } from "../database/erase.ts";
import { sqlTime } from "./schema.ts";

export interface OldRow {
  id: number;
  sessionId: string;
  type: string;
  data: string;
  hook: string;
  at: number;
}

/** A decision's data. */
export const OLD_DECISION = /^Q: (.*?)\nA: (.*)$/s;
/** What follows the path in a file event's data. */
export const OLD_FILE_CLASS = / \((?:source|test|config|docs)\)$/;

export function backupOf(sidecar: string): string {
  return `${sidecar}.backup`;
}

/** Backs up a sidecar that is still the predecessor's. It is redacted first, so that the backup copies no secret. */
export function backUpOldSidecar(db: Database, redact: Redact): void {
  if (!has(db, "events", "data") || has(db, "events", "key")) return;
  chmodSync(dirname(db.file), 0o700);
  for (const file of ["", "-wal", "-shm"].map((suffix) => db.file + suffix)) {
    ifPresent(file, () => chmodSync(file, 0o600));
  }
  redactRows(db, redact);
  const draft = `${backupOf(db.file)}.${process.pid}-${threadId}.tmp`;
  try {
    ensurePrivateFile(draft);
    db.run("VACUUM INTO ?", draft);
    // Of several processes the first one counts: a later one may have copied a file that was migrated already.
    linkSync(draft, backupOf(db.file));
    leaveNoTrace(db);
  } catch (error) {
    // A reader must not hold up the migration. `OldRows.erase` makes up for it.
    const isBackedUp = existsSync(backupOf(db.file));
    if (codeOf(error) !== "EEXIST" && !(isBackedUp && isFault(error, "locked"))) throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

export class OldRows {
  constructor(private readonly db: Database) {}

  /** It grows when the predecessor writes again. */
  lastId(): number | undefined {
    return this.db.column<number | null>("SELECT max(event_id) FROM events WHERE key IS NULL")[0] ?? undefined;
  }

  /** The newest first. Times are whole seconds, so rows are spread over the second half of theirs, in order. */
  queued(limit: number): OldRow[] {
    return this.db.all(
      `SELECT event_id AS id, session_id AS sessionId, type, CAST(data AS TEXT) AS data, source_hook AS hook,
         coalesce(unixepoch(created_at), 0) * 1000 + 500
           + row_number() OVER (PARTITION BY created_at ORDER BY event_id) AS at
       FROM events WHERE key IS NULL AND processed_at IS NULL ORDER BY event_id DESC LIMIT ?`,
      limit,
    );
  }

  markProcessed(rows: OldRow[]): void {
    const sql = "UPDATE events SET processed_at = ? WHERE event_id IN (SELECT value FROM json_each(?))";
    this.db.run(sql, sqlTime(Date.now()), JSON.stringify(rows.map(({ id }) => id)));
  }

  /** For rows that have been queued anew as events, and would else be counted twice. */
  delete(rows: OldRow[]): void {
    const ids = JSON.stringify(rows.map(({ id }) => id));
    this.db.run("DELETE FROM events WHERE event_id IN (SELECT value FROM json_each(?))", ids);
  }

  deleteProcessed(): void {
    this.db.run("DELETE FROM events WHERE key IS NULL AND processed_at IS NOT NULL");
  }

  /** Erases secrets from the sidecar and its backup, which may have been made while the user's patterns were unknown. */
  erase(redact: Redact): void {
    redactRows(this.db, redact);
    leaveNoTrace(this.db);
    if (!existsSync(backupOf(this.db.file))) return;
    const backup = new Database(backupOf(this.db.file), this.db.lockBudget);
    try {
      // A journal on disk would be one more copy.
      backup.exec("PRAGMA journal_mode = MEMORY; PRAGMA secure_delete = ON");
      if (redactRows(backup, redact)) backup.exec("VACUUM");
    } finally {
      backup.close();
    }
  }
}

/** Returns how many rows changed. */
function redactRows(db: Database, redact: Redact): number {
  const rows = db.all<Pick<OldRow, "id" | "type" | "data">>(
    `SELECT event_id AS id, type, CAST(data AS TEXT) AS data FROM events ${has(db, "events", "key") ? "WHERE key IS NULL" : ""}`,
  );
  const changed = rows.flatMap(({ id, type, data }) => {
    const clean = redactedData(type, data, redact);
    return clean === data ? [] : [{ id, clean }];
  });
  return db.transaction(() => {
    for (const { id, clean } of changed) db.run("UPDATE events SET data = ? WHERE event_id = ?", clean, id);
    return changed.length + (has(db, "error_log", "error") ? db.rewrite("error_log", "error", redact) : 0);
  });
}

function has(db: Database, table: string, column: string): boolean {
  return db.get("SELECT 1 FROM pragma_table_info(?) WHERE name = ?", table, column) !== undefined;
}

function redactedData(type: string, data: string, redact: Redact): string {
  if (type.startsWith("file_") && isSensitivePath(data.replace(OLD_FILE_CLASS, ""))) return REDACTED;
  if (type === "env_install" || type === "error_tool") return maskCommand(redact(data));
  const [, question, answer = ""] = (type === "decision" && OLD_DECISION.exec(data)) || [];
  return question === undefined ? redact(data) : `Q: ${redact(question)}\nA: ${redactAnswer(question, answer, redact)}`;
}
