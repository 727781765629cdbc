import { asArray, parseJson } from "../../lib/json.ts";
import { UntouchedDatabase } from "./untouched.ts";

export interface OldMemory {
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

export interface OldMessage {
  seq: number;
  role: string;
  text: string;
  at: number;
}

export interface OldSummary {
  id: string;
  text: string;
  /** The messages of a leaf, by `seq`. */
  seqs: number[];
  /** What a condensed one was made from. */
  children: string[];
}

const BY_HAND = "manual";
const CREATED_AT = "coalesce(unixepoch(created_at), 0) * 1000";

/** The predecessor's `db.sqlite`. */
export class OldDatabase extends UntouchedDatabase {
  /** Those that are not archived, the oldest first. Rows of the same second are a millisecond apart, in order. */
  memories(): OldMemory[] {
    if (!this.has("promoted", "content")) return [];
    type Row = Omit<OldMemory, "tags" | "sessionId" | "byHand"> & { tags: string; session: string | null; of: string };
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

  messages({ ref }: Conversation, fromSeq: number, limit: number): OldMessage[] {
    return this.all(
      `SELECT seq, role, CAST(content AS TEXT) AS text, ${CREATED_AT} AS at FROM messages
       WHERE conversation_id = ? AND seq >= ? ORDER BY seq LIMIT ?`,
      ...[ref, fromSeq, limit],
    );
  }

  /** Each comes after those that it was made from. */
  summaries({ ref }: Conversation): OldSummary[] {
    const rows = this.all<Record<keyof OldSummary, string>>(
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
  timesUnder({ id }: OldSummary): number[] {
    const rows = this.all<{ at: number }>(
      `WITH RECURSIVE under (summary_id) AS (
         SELECT ? UNION SELECT parent_summary_id FROM summary_parents JOIN under USING (summary_id))
       SELECT DISTINCT ${CREATED_AT} AS at
       FROM under JOIN summary_messages USING (summary_id) JOIN messages USING (message_id)`,
      id,
    );
    return rows.map(({ at }) => at);
  }
}
