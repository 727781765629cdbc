import type { Database } from "../database/database.ts";

/** `open` until its SessionEnd, if that ever comes; `read` once it is over and its transcript has been read to the end. */
export type SessionState = "open" | "ended" | "read";

export interface LiveSession {
  id: string;
  agent: string;
  transcript?: string | null;
  worktree: string;
  clientPid?: number | null;
  seenAt: number;
  state: SessionState;
}

const COLUMNS = "id, agent, transcript, worktree, client_pid AS clientPid, seen_at AS seenAt, state";

/** The sessions that hooks have reported, so that a later one can finish what a killed one left. */
export class SessionLog {
  constructor(private readonly db: Database) {}

  note({ id, agent, transcript, worktree, clientPid, seenAt, state }: LiveSession): void {
    this.db.run(
      `INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET
       transcript = coalesce(excluded.transcript, transcript), client_pid = coalesce(excluded.client_pid, client_pid),
       seen_at = excluded.seen_at, state = excluded.state`,
      id,
      transcript,
      worktree,
      clientPid,
      seenAt,
      state,
      agent,
    );
  }

  get(id: string): LiveSession | undefined {
    return this.db.get(`SELECT ${COLUMNS} FROM sessions WHERE id = ?`, id);
  }

  /** Those whose transcripts may hold more, the last seen first. */
  unread(): LiveSession[] {
    return this.db.all(`SELECT ${COLUMNS} FROM sessions WHERE state != 'read' ORDER BY seen_at DESC`);
  }

  markAllUnread(): void {
    this.db.run("UPDATE sessions SET state = 'ended' WHERE state = 'read'");
  }

  /** When a hook last reported a session. */
  lastSeenAt(): number | undefined {
    return this.db.value<number>("SELECT max(seen_at) FROM sessions");
  }

  markRead({ id, seenAt }: LiveSession): void {
    // Unless it has been resumed meanwhile.
    this.db.run("UPDATE sessions SET state = 'read' WHERE id = ? AND seen_at = ?", id, seenAt);
  }
}
