// The place through which a user's machines sync: a flat set of named files, in a folder or a PostgreSQL table.
import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { LcmError } from "../../lib/errors.ts";
import { ifPresent, listFolder, makePrivateFolder, writePrivateFile } from "../../lib/files.ts";
import { describePostgresUrl, isPostgresUrl, Postgres, PostgresError } from "./postgres.ts";

/** Far more than lcm writes. A larger file is read as empty, and so counts as damaged. */
const MAX_FILE_BYTES = 64 * 1024 * 1024;
const UNDEFINED_TABLE = "42P01";

export interface Remote {
  /** Prepares an unused place. */
  create(): Promise<void>;
  /** Empty if it was never created. */
  list(): Promise<string[]>;
  /** A file that has gone is left out. */
  read(names: string[]): Promise<Map<string, Buffer>>;
  write(name: string, bytes: Buffer): Promise<void>;
  remove(names: string[]): Promise<void>;
}

export function useRemote<T>(location: string, work: (remote: Remote) => Promise<T>): Promise<T> {
  if (!isPostgresUrl(location)) return work(openFolder(join(location, "lcm-sync")));
  return Postgres.use(location, (server) => work(openTable(server)));
}

/** Without any password. */
export function describeRemote(location: string): string {
  return isPostgresUrl(location) ? describePostgresUrl(location) : location;
}

function openFolder(folder: string): Remote {
  const readFile = (file: string): Buffer => (statSync(file).size > MAX_FILE_BYTES ? Buffer.of() : readFileSync(file));
  return {
    create: async () => makePrivateFolder(folder),
    list: async () => listFolder(folder),
    read: async (names) =>
      new Map(
        names.flatMap((name) => {
          const bytes = ifPresent(join(folder, name), () => readFile(join(folder, name)));
          return bytes ? [[name, bytes]] : [];
        }),
      ),
    write: async (name, bytes) => {
      // Writing would create the folder anew, on the disk that a share was mounted on.
      if (!existsSync(folder)) throw new LcmError(`${dirname(folder)} has gone. Mount it, and sync again.`);
      writePrivateFile(join(folder, name), bytes);
    },
    remove: async (names) => {
      for (const name of names) rmSync(join(folder, name), { force: true });
    },
  };
}

function openTable(server: Postgres): Remote {
  return {
    create: async () => {
      await server.query(`CREATE SCHEMA IF NOT EXISTS lcm_sync;
        CREATE TABLE IF NOT EXISTS lcm_sync.files (name text PRIMARY KEY, bytes bytea NOT NULL)`);
    },
    list: async () => {
      try {
        return (await server.query<{ name: string }>("SELECT name FROM lcm_sync.files")).map(({ name }) => name);
      } catch (error) {
        if (error instanceof PostgresError && error.code === UNDEFINED_TABLE) return [];
        throw error;
      }
    },
    read: async (names) => {
      const rows = await server.query<{ name: string; bytes: Buffer }>(
        "SELECT name, CASE WHEN length(bytes) > $2 THEN '' ELSE bytes END AS bytes FROM lcm_sync.files WHERE name = ANY($1)",
        names,
        MAX_FILE_BYTES,
      );
      return new Map(rows.map(({ name, bytes }) => [name, bytes]));
    },
    write: async (name, bytes) => {
      const sql = "INSERT INTO lcm_sync.files VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET bytes = $2";
      await server.query(sql, name, bytes);
    },
    remove: async (names) => {
      await server.query("DELETE FROM lcm_sync.files WHERE name = ANY($1)", names);
    },
  };
}
