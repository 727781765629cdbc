// Sync between one's own machines, on a real PostgreSQL server.
import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { Random } from "../../bench/world/random.ts";
import { writeMemories } from "../../src/learn/writer.ts";
import { Home } from "../../src/lib/home.ts";
import { Project } from "../../src/project/project.ts";
import { simulate } from "../sync/simulation.ts";
import { connect, decryptAll, machine } from "../sync/support.ts";
import { backUp, finish, startRelay, usePostgres } from "./postgres.ts";

const servers = usePostgres();

function withPassword(url) {
  return Object.assign(new URL(url), { password: encodeURIComponent(servers.postgres.password) }).href;
}

function readFiles(database) {
  const rows = servers.postgres.psql(database, "SELECT name, encode(bytes, 'hex') FROM lcm_sync.files").split("\n");
  return new Map(rows.map((row) => row.split("|")).map(([name, hex]) => [name, Buffer.from(hex, "hex")]));
}

function createMachines() {
  const boxes = [machine(), machine()];
  for (const box of boxes) box.env.PGPASSWORD = servers.postgres.password;
  return boxes;
}

test("five devices converge through PgBouncer, over lines that are cut at any byte", async () => {
  const database = servers.postgres.createDatabase();
  const relay = await startRelay(servers.poolerPort);
  const random = new Random(7);
  const network = {
    remotes: Array(5).fill(withPassword(servers.postgres.getUrl(database, relay.port))),
    disturb: () => (relay.limit = random.chance(0.5) ? random.between(0, 9000) : Number.POSITIVE_INFINITY),
    heal: () => (relay.limit = Number.POSITIVE_INFINITY),
    read: () => readFiles(database),
  };
  await simulate(new Random(2), network, 120);
});

test("killing lcm or the server in the middle of a push or a pull loses nothing", async () => {
  const { postgres } = servers;
  const relay = await startRelay(postgres.port);
  const url = postgres.getUrl(postgres.createDatabase(), relay.port);
  const [laptop, desktop] = createMachines();
  await finish(laptop.spawn(["sync", "init", url]));
  await finish(desktop.spawn(["sync", "join", url], { env: { LCM_SYNC_KEY: laptop.run(["sync", "key"]) } }));

  // These make three segments, of about 100 kB when sent and 200 kB when fetched.
  const project = new Project(new Home(laptop.data), laptop.project);
  writeMemories(project, (writer) => {
    for (let index = 0; index < 6000; index++) {
      const content = { body: { kind: "note", text: `Note ${index}` }, origin: "user", trust: "firm", tags: [] };
      const memory = randomBytes(8).toString("hex");
      writer.record({ type: "said", memory, key: randomBytes(20).toString("hex"), session: "manual", content });
    }
  });
  project.close();

  for (const [box, limit] of [
    [laptop, 150_000],
    [desktop, 300_000],
  ]) {
    relay.limit = limit;
    const child = box.spawn(["sync"]);
    relay.onLimit = () => child.kill("SIGKILL");
    expect(await finish(child)).toMatchObject({ signal: "SIGKILL" });

    relay.onLimit = () => postgres.crash();
    const { status, stderr } = await finish(box.spawn(["sync"]));
    expect([status, stderr]).toEqual([1, expect.stringContaining("Nothing is lost")]);
    await postgres.crash();
    await postgres.start();

    relay.limit = Number.POSITIVE_INFINITY;
    expect(await finish(box.spawn(["sync"]))).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("2,000 facts"),
    });
  }
  expect(new Set(desktop.texts()).size).toBe(6000);
});

test("after a restore from an old dump, what is missing is sent again and what was purged is blanked again", () => {
  const { postgres } = servers;
  const database = postgres.createDatabase();
  const [laptop, desktop] = createMachines();
  const sessionId = laptop.say("Never mention the zanzibar merger.");
  const key = connect(postgres.getUrl(database), laptop);
  const restore = backUp(postgres, database);
  laptop.say("Never push to main.");
  laptop.run(["purge", "--session", sessionId, "--yes"]);
  restore();
  expect(decryptAll(readFiles(database), key)).toContain("zanzibar");

  laptop.run(["sync"]);
  desktop.run(["sync", "join", postgres.getUrl(database)], { env: { LCM_SYNC_KEY: key } });
  expect(desktop.texts()).toEqual(["Never push to main."]);
  expect(decryptAll(readFiles(database), key)).not.toContain("zanzibar");
  expect(postgres.traceStatements(database, () => desktop.run(["sync"]))).toHaveLength(3);
});

test("a certificate must be trusted, and a password is never shown", () => {
  const { postgres } = servers;
  const url = postgres.getUrl(postgres.createDatabase());
  const box = machine();
  const env = { PGPASSWORD: postgres.password };
  const init = (remote, options = { env }) => box.attempt(["sync", "init", remote], options);
  expect(init(url, {}).stderr).toContain("asks for a password");
  expect(init(url, { env: { PGPASSWORD: "wrong" } }).stderr).toContain("Check the user and password");
  expect(init(`${url}?sslmode=require`).stderr).toContain("self-signed certificate");
  expect(init(`${url}?sslmode=no-verify`).status).toBe(0);
  const { status, stdout, stderr } = init(
    withPassword(`${url}?sslmode=verify-full&sslrootcert=${postgres.certificate}`),
    {},
  );
  expect(status, stderr).toBe(0);
  const shown = [stdout, stderr, box.run(["sync", "status"]), box.attempt(["doctor"]).stdout].join();
  expect(shown).toContain(url);
  expect(shown).not.toContain("invented");
});
