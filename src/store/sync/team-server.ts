// A team's schema in PostgreSQL. Each member logs in as a role of their own, and row security does the rest: the server,
// not the client, says who wrote a row.
import { createHash, createHmac, pbkdf2Sync, randomBytes } from "node:crypto";
import { MAX_NOTE_CHARACTERS } from "../../lib/limits.ts";
import { sha256 } from "../../lib/text.ts";
import type { Postgres } from "./postgres.ts";

/** Of one member, counting those that were taken back. */
export const MAX_SHARES = 1000;
/** A team's id is the name of its schema, and of the role that carries its members' rights. */
export const TEAM_ID = /^lcm_team_[\da-f]{16}$/;
const SCRAM_ROUNDS = 4096;

export interface Member {
  role: string;
  name: string;
  isActive: boolean;
  /** Changes whenever one of their shares does. */
  digest: string;
}

/** The latest state of a shared memory. It has no text once it has been taken back. */
export interface Share {
  id: string;
  revision: number;
  kind: string | null;
  text: string | null;
  folder: string | null;
}

export interface Login {
  role: string;
  password: string;
}

export class TeamServer {
  constructor(
    private readonly server: Postgres,
    private readonly team: string,
  ) {
    if (!TEAM_ID.test(team)) throw new Error("A team's id is malformed.");
  }

  /** The role that connects owns the schema. It is no member, so it too is kept from the shares. */
  async create(): Promise<void> {
    const { team } = this;
    // `session_user`, because a member can change `current_user` with SET ROLE.
    const isMember = `EXISTS (SELECT 1 FROM ${team}.members WHERE role = session_user AND is_active)`;
    await this.server.query(`
      CREATE ROLE ${team} NOLOGIN;
      CREATE SCHEMA ${team};
      CREATE TABLE ${team}.members (role text PRIMARY KEY, name text NOT NULL, is_active boolean NOT NULL);
      CREATE TABLE ${team}.shares (
        author text NOT NULL DEFAULT session_user,
        id text NOT NULL CHECK (length(id) <= 64),
        revision bigint NOT NULL CHECK (revision BETWEEN 0 AND ${Number.MAX_SAFE_INTEGER}),
        kind text CHECK (length(kind) <= 64),
        text text CHECK (length(text) <= ${MAX_NOTE_CHARACTERS}),
        folder text CHECK (length(folder) <= 1000),
        PRIMARY KEY (author, id)
      );
      ALTER TABLE ${team}.shares ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
      CREATE POLICY members_read ON ${team}.shares FOR SELECT USING (${isMember});
      CREATE POLICY authors_write ON ${team}.shares USING (author = session_user AND ${isMember});
      GRANT USAGE ON SCHEMA ${team} TO ${team};
      GRANT SELECT ON ${team}.members TO ${team};
      GRANT SELECT, INSERT, UPDATE ON ${team}.shares TO ${team}`);
  }

  /** Undefined if they are a member already. One who was removed gets their role back, with a new password. */
  async addMember(name: string): Promise<Login | undefined> {
    const { team, server } = this;
    const role = this.nameRole(name);
    const [known] = await server.query<{ is_active: boolean }>(
      `SELECT is_active FROM ${team}.members WHERE role = $1`,
      role,
    );
    if (known?.is_active) return undefined;
    const password = randomBytes(24).toString("hex");
    await server.query(`
      ${known ? "ALTER" : "CREATE"} ROLE ${role} LOGIN PASSWORD '${hashPassword(password)}';
      GRANT ${team} TO ${role};
      INSERT INTO ${team}.members VALUES ('${role}', ${server.quote(name)}, true) ON CONFLICT (role) DO UPDATE SET is_active = true`);
    return { role, password };
  }

  /** False if there is no such member. The policies also shut out the connections that are open, such as a pooler's. */
  async removeMember(name: string): Promise<boolean> {
    const { team, server } = this;
    const role = this.nameRole(name);
    if ((await server.query(`SELECT 1 FROM ${team}.members WHERE role = $1 AND is_active`, role)).length === 0)
      return false;
    await server.query(`
      UPDATE ${team}.members SET is_active = false WHERE role = '${role}';
      REVOKE ${team} FROM ${role};
      ALTER ROLE ${role} NOLOGIN PASSWORD NULL`);
    return true;
  }

  listMembers(): Promise<Member[]> {
    return this.server.query<Member>(
      `SELECT role, name, is_active AS "isActive", concat(count(id), ':', sum(revision)) AS digest
       FROM ${this.team}.members LEFT JOIN ${this.team}.shares ON author = role GROUP BY role ORDER BY name`,
    );
  }

  listShares(author: string): Promise<Share[]> {
    return this.server.query<Share>(
      `SELECT id, revision::float8, kind, text, folder FROM ${this.team}.shares WHERE author = $1 ORDER BY id LIMIT ${MAX_SHARES}`,
      author,
    );
  }

  /** A later revision, from another of the member's machines, is left as it is. */
  async putShares(shares: Share[]): Promise<void> {
    await this.server.query(
      `INSERT INTO ${this.team}.shares (id, revision, kind, text, folder)
       SELECT * FROM json_to_recordset($1) AS given (id text, revision bigint, kind text, text text, folder text) ORDER BY id
       ON CONFLICT (author, id) DO UPDATE SET (revision, kind, text, folder) = (excluded.revision, excluded.kind, excluded.text, excluded.folder)
       WHERE excluded.revision > shares.revision`,
      JSON.stringify(shares),
    );
  }

  /** Names that differ only in letter case are one member. */
  private nameRole(name: string): string {
    return `${this.team}_${sha256(name.normalize("NFKC").toLowerCase()).slice(0, 16)}`;
  }
}

/** The form in which PostgreSQL stores a password. Sending this keeps the password out of the server's log. */
function hashPassword(password: string): string {
  const salt = randomBytes(16);
  const salted = pbkdf2Sync(password, salt, SCRAM_ROUNDS, 32, "sha256");
  const sign = (text: string): Buffer => createHmac("sha256", salted).update(text).digest();
  const storedKey = createHash("sha256").update(sign("Client Key")).digest("base64");
  return `SCRAM-SHA-256$${SCRAM_ROUNDS}:${salt.toString("base64")}$${storedKey}:${sign("Server Key").toString("base64")}`;
}
