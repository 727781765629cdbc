import { once } from "node:events";
import { connect, createServer } from "node:net";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { ScratchPostgres } from "../../bench/rig/postgres.ts";

/** A server for the tests of one file, with PgBouncer in front of it at `poolerPort`. */
export function usePostgres() {
  const servers = {};
  beforeAll(async () => {
    servers.postgres = await ScratchPostgres.create();
    servers.poolerPort = await servers.postgres.startPooler();
  });
  afterAll(() => servers.postgres?.remove());
  return servers;
}

/**
 * A relay to a port on loopback. Once a connection has carried `limit` bytes, the rest is held back until `onLimit` is
 * done and then the line is cut, so a fault strikes at an exact point and not at a time.
 */
export async function startRelay(port) {
  const relay = { limit: Number.POSITIVE_INFINITY, onLimit: () => {} };
  const server = createServer((client) => {
    const upstream = connect(port, "127.0.0.1");
    let room = relay.limit;
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      from.on("error", () => {}).on("close", () => to.end());
      from.on("data", async (bytes) => {
        if (room < 0) return;
        to.write(bytes.subarray(0, room));
        room -= bytes.length;
        if (room >= 0) return;
        await relay.onLimit();
        client.destroy();
      });
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return Object.assign(relay, { port: server.address().port });
}

/** Waits for a process without blocking this one, which a relay needs. */
export async function finish(child) {
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => (output[name] += text));
  const [status, signal] = await once(child, "close");
  return { status, signal, ...output };
}

/** Returns a function that puts the database back as it is now, from a dump. */
export function backUp(postgres, database) {
  const dump = postgres.run("pg_dump", ["--clean", database]);
  return () => postgres.psql(database, dump);
}
