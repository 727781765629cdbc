import { linkSync, realpathSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { threadId } from "node:worker_threads";
import { listFolder, makePrivateFolder } from "../../lib/files.ts";
import type { Home } from "../../lib/home.ts";
import { asArray, parseJson } from "../../lib/json.ts";
import { isAlive } from "../../lib/processes.ts";
import { Database } from "../../store/database/database.ts";
import { DatabaseFault } from "../../store/database/database-fault.ts";

export interface PredecessorMemory {
  id: string;
  text: string;
  tags: string[];
  confidence: number;
  /** Missing for one that was stored by hand or imported. */
  sessionId?: string;
  byHand: boolean;
  at: number;
}

export interface Conversation {
  ref: number;
  sessionId: string;
  lastSeq: number;
  replies: number;
  summaries: number;
}

export interface PredecessorMessage {
  seq: number;
  role: string;
  text: string;
  at: number;
}

export interface PredecessorSummary {
  id: string;
  text: string;
  /** The messages of a leaf, by `seq`. */
  seqs: number[];
  /** What a condensed one was made from. */
  children: string[];
}

const BY_HAND = "manual";
const CREATED_AT = "coalesce(unixepoch(created_at), 0) * 1000";

const SCRATCH_NAME = /^reading-(\d+)-\d+$/;

/** A value that changes whenever a database does. */
export function readFileStamp(file: string): string {
  const stamps = [file, `${file}-wal`].map((part) => {
    const stats = statSync(part, { throwIfNoEntry: false });
    return stats?.size ? `${stats.size}:${stats.mtimeMs}` : "";
  });
  return stamps.join();
}

/** A database of the predecessor's, read with no byte of it changed, no copy made and no file created beside it. */
export class PredecessorDatabase {
  private readonly stamp: string;
  private readonly scratch: string;
  private db: Database | undefined;

  constructor(
    private readonly home: Home,
    private readonly file: string,
  ) {
    this.stamp = readFileStamp(file);
    this.scratch = join(home.scratch, `reading-${process.pid}-${threadId}`);
  }

  /** Its writer does not know of this reader, so rows count only if the files stood still while they were read. */
  all<Row>(sql: string, ...values: (string | number)[]): Row[] {
    try {
      this.db ??= this.open();
      const rows = this.db.all<Row>(sql, ...values);
      if (readFileStamp(this.file) === this.stamp) return rows;
    } catch (error) {
      if (readFileStamp(this.file) === this.stamp) throw error;
    }
    throw new DatabaseFault(this.file, "locked", "it changed while it was read");
  }

  /** The predecessor added tables and columns as it went. */
  private has(table: string, column: string): boolean {
    return this.all("SELECT 1 FROM pragma_table_info(?) WHERE name = ?", table, column).length > 0;
  }

  /** Those that are not archived, the oldest first. Rows of the same second are a millisecond apart, in order. */
  memories(): PredecessorMemory[] {
    if (!this.has("promoted", "content")) return [];
    type Row = Omit<PredecessorMemory, "tags" | "sessionId" | "byHand"> & {
      tags: string;
      session: string | null;
      of: string;
    };
    const rows = this.all<Row>(
      `SELECT id, CAST(content AS TEXT) AS text, tags, confidence, session_id AS session, project_id AS "of",
         ${CREATED_AT} + row_number() OVER (PARTITION BY created_at ORDER BY rowid) AS at
       FROM promoted ${this.has("promoted", "archived_at") ? "WHERE archived_at IS NULL" : ""} ORDER BY at`,
    );
    return rows.map(({ tags, session, of, ...row }) => ({
      ...row,
      tags: asArray(parseJson(tags)).map(String),
      sessionId: session && session !== BY_HAND ? session : undefined,
      byHand: of === BY_HAND || session === BY_HAND,
    }));
  }

  /** The newest first. */
  conversations(): Conversation[] {
    if (!this.has("conversations", "session_id")) return [];
    return this.all(
      `SELECT conversation_id AS ref, session_id AS sessionId,
         coalesce((SELECT max(seq) FROM messages WHERE conversation_id = c.conversation_id), -1) AS lastSeq,
         (SELECT count(*) FROM messages WHERE conversation_id = c.conversation_id AND role = 'assistant') AS replies,
         (SELECT count(*) FROM summaries WHERE conversation_id = c.conversation_id) AS summaries
       FROM conversations AS c ORDER BY conversation_id DESC`,
    );
  }

  messages({ ref }: Conversation, fromSeq: number, limit: number): PredecessorMessage[] {
    return this.all(
      `SELECT seq, role, CAST(content AS TEXT) AS text, ${CREATED_AT} AS at FROM messages
       WHERE conversation_id = ? AND seq >= ? ORDER BY seq LIMIT ?`,
      ...[ref, fromSeq, limit],
    );
  }

  /** Each comes after those that it was made from. */
  summaries({ ref }: Conversation): PredecessorSummary[] {
    const rows = this.all<Record<keyof PredecessorSummary, string>>(
      `SELECT summary_id AS id, CAST(content AS TEXT) AS text,
         (SELECT json_group_array(seq) FROM summary_messages JOIN messages USING (message_id)
          WHERE summary_id = s.summary_id) AS seqs,
         (SELECT json_group_array(parent_summary_id) FROM summary_parents WHERE summary_id = s.summary_id) AS children
       FROM summaries AS s WHERE conversation_id = ? ORDER BY ${this.has("summaries", "depth") ? "depth, " : ""}rowid`,
      ref,
    );
    return rows.map((row) => ({ ...row, seqs: JSON.parse(row.seqs), children: JSON.parse(row.children) }));
  }

  /** The times of all the messages that a summary stands for, however far down. */
  timesUnder({ id }: PredecessorSummary): number[] {
    const rows = this.all<{ at: number }>(
      `WITH RECURSIVE under (summary_id) AS (
         SELECT ? UNION SELECT parent_summary_id FROM summary_parents JOIN under USING (summary_id))
       SELECT DISTINCT ${CREATED_AT} AS at
       FROM under JOIN summary_messages USING (summary_id) JOIN messages USING (message_id)`,
      id,
    );
    return rows.map(({ at }) => at);
  }

  close(): void {
    this.db?.close();
    rmSync(this.scratch, { recursive: true, force: true });
  }

  // To read a WAL, SQLite writes an index next to it. Through hard links, that lands in a folder of ours.
  private open(): Database {
    const wal = `${this.file}-wal`;
    if (!statSync(wal, { throwIfNoEntry: false })?.size) return new Database(this.file, undefined, "snapshot");
    dropStaleLinks(this.home);
    rmSync(this.scratch, { recursive: true, force: true });
    makePrivateFolder(this.scratch);
    const link = join(this.scratch, "db");
    linkSync(realpathSync(this.file), link);
    linkSync(wal, `${link}-wal`);
    return new Database(link, undefined, "read");
  }
}

/** The links of a process that was killed would keep a file's contents after the user has deleted it. */
export function dropStaleLinks(home: Home): void {
  for (const name of listFolder(home.scratch)) {
    const pid = SCRATCH_NAME.exec(name)?.[1];
    if (pid && !isAlive(Number(pid))) rmSync(join(home.scratch, name), { recursive: true, force: true });
  }
}
