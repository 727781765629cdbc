// The client's SQLite database. It also holds credentials, so it is never copied, and every statement that lcm runs on
// it is in this file: they read `session`, `message` and `part`.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from "@photostructure/sqlite";
import { errorMessage } from "../../../lib/errors.ts";
import { listFolder } from "../../../lib/files.ts";
import { dataFolder } from "../client.ts";

/** Builds other than the releases add their channel to the name. */
export const DATABASE_NAME = /(?:^|[\\/])opencode(?:-[\w.-]+)?\.db$/;
const LOCK_WAIT_MS = 200;

export interface SessionRow {
  id: string;
  parentId: string | null;
  directory: string;
  title: string;
  /** JSON. */
  permission: string | null;
  updatedAt: number;
}

interface MessageRow {
  id: string;
  at: number;
  /** JSON. */
  data: string;
}

const SESSIONS = "SELECT id, parent_id AS parentId, directory, title, permission, time_updated AS updatedAt";

export class ClientDatabase {
  private connection: DatabaseSyncInstance | undefined;
  private readonly statements = new Map<string, StatementSyncInstance>();

  constructor(readonly file: string) {}

  static use<T>(file: string, work: (database: ClientDatabase) => T): T {
    const database = new ClientDatabase(file);
    try {
      return work(database);
    } finally {
      database.close();
    }
  }

  /** Oldest first, and so each before its forks and its subagents. */
  listSessions(): (SessionRow & { parts: number })[] {
    const parts = "(SELECT count(*) FROM part WHERE session_id = session.id) AS parts";
    return this.all(`${SESSIONS}, ${parts} FROM session ORDER BY time_created, id DESC`);
  }

  getSession(id: string): SessionRow | undefined {
    return this.all<SessionRow>(`${SESSIONS} FROM session WHERE id = ?`, id)[0];
  }

  /** The sessions of a session's subagents, and of theirs. */
  listDescendants(id: string): string[] {
    const sql = `WITH RECURSIVE below (id) AS (
      SELECT id FROM session WHERE parent_id = ? UNION SELECT session.id FROM session JOIN below ON parent_id = below.id
    ) SELECT id FROM below`;
    return this.all<{ id: string }>(sql, id).map((row) => row.id);
  }

  listMessages(sessionId: string, after: Pick<MessageRow, "at" | "id">, limit: number): MessageRow[] {
    const sql = `SELECT id, time_created AS at, data FROM message
      WHERE session_id = ? AND (time_created, id) > (?, ?) ORDER BY time_created, id LIMIT +?`;
    return this.all(sql, sessionId, after.at, after.id, limit);
  }

  hasMessage(id: string): boolean {
    return this.all("SELECT 1 FROM message WHERE id = ?", id).length > 0;
  }

  /** As JSON. */
  listParts(messageId: string): string[] {
    const sql = "SELECT data FROM part WHERE message_id = ? ORDER BY id";
    return this.all<{ data: string }>(sql, messageId).map(({ data }) => data);
  }

  close(): void {
    this.connection?.close();
  }

  private all<Row>(sql: string, ...values: (string | number)[]): Row[] {
    try {
      // Even a reader would leave WAL files beside a database that has none, unless it is opened as immutable.
      this.connection ??= new DatabaseSync(
        existsSync(`${this.file}-wal`) ? this.file : `${pathToFileURL(this.file)}?immutable=1`,
        { readOnly: true, timeout: LOCK_WAIT_MS },
      );
      const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
      this.statements.set(sql, statement);
      return statement.all(...values);
    } catch (error) {
      // As a fault of SQLite's, it would be taken for damage to one of lcm's own databases, which lcm sets aside.
      const unreadable = new Error(`${this.file} cannot be read (${errorMessage(error)})`);
      throw Object.assign(unreadable, { code: "EIO", syscall: "read" });
    }
  }
}

/** The databases that the client has made on this machine. */
export function listDatabases(): string[] {
  const named = process.env.OPENCODE_DB ? [resolve(dataFolder(), process.env.OPENCODE_DB)] : [];
  const found = listFolder(dataFolder()).filter((name) => DATABASE_NAME.test(name));
  return [...new Set([...named.filter((file) => existsSync(file)), ...found.map((name) => join(dataFolder(), name))])];
}

/** Where a live session is being recorded. */
export function locateSession(sessionId: string): string | undefined {
  const files = listDatabases();
  const file = files.length > 1 ? files.find((each) => holdsSession(each, sessionId)) : files[0];
  return file && formatLocation(file, sessionId);
}

function holdsSession(file: string, sessionId: string): boolean {
  try {
    return ClientDatabase.use(file, (database) => database.getSession(sessionId)) !== undefined;
  } catch {
    // The running client's database is a readable one.
    return false;
  }
}

export function formatLocation(file: string, sessionId: string): string {
  return `${file}#${sessionId}`;
}

export function parseLocation(location: string): { file: string; id: string } {
  const mark = location.lastIndexOf("#");
  return { file: location.slice(0, mark), id: location.slice(mark + 1) };
}
