import { mkdirSync, readdirSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { SIDECAR_MIGRATIONS } from "../../src/store/sidecar/schema.ts";
import { hooksInProcess } from "../support/in-process.ts";
import { session } from "../support/payloads.ts";
import { query, sandbox } from "../support/sandbox.ts";
import { texts } from "./support.ts";

const DAY_MS = 86_400_000;
const START = Date.UTC(2030, 0, 1);
const onDay = (day) => vi.setSystemTime(START + day * DAY_MS);

beforeEach(() => vi.useFakeTimers({ toFake: ["Date"], now: START }));
afterEach(() => vi.useRealTimers());

const rowsOf = (box, table) => query(box.sidecarFile(), `SELECT count(*) AS n FROM ${table}`)[0].n;
const blockPromotion = (box) => query(box.databaseFile(), "UPDATE schema_version SET version = 999");
const notices = (box) =>
  query(box.sidecarFile(), "SELECT error FROM error_log WHERE hook LIKE 'maintenance:%'").map(({ error }) => error);

test("processed events go after 7 days and errors after 30, at a session's start; memories stay", () => {
  const box = sandbox();
  const send = hooksInProcess(box);
  send(session().prompt("Always use tabs."), {});
  const rowsOn = (day) => {
    onDay(day);
    send(session().start());
    return [rowsOf(box, "events"), rowsOf(box, "error_log")];
  };
  expect([6.99, 7.01, 29.99, 30.01].map(rowsOn)).toEqual([
    [1, 1],
    [0, 1],
    [0, 1],
    [0, 0],
  ]);
  expect(texts(box)).toEqual(["Always use tabs."]);
});

test("an old event is promoted before it could be dropped", () => {
  const box = sandbox();
  const send = hooksInProcess(box);
  send(session().ran("npm install left-pad"));
  onDay(45);
  send(session().start());
  expect(texts(box)).toHaveLength(1);
  expect(notices(box)).toEqual([]);
});

test("events that cannot be promoted go after 30 days, and that is logged", () => {
  const box = sandbox();
  const send = hooksInProcess(box);
  send(session().start(), session().ran("npm install left-pad"));
  blockPromotion(box);
  onDay(29.99);
  send(session().start());
  expect(rowsOf(box, "events")).toBe(1);
  onDay(30.01);
  send(session().start());
  expect(rowsOf(box, "events")).toBe(0);
  expect(notices(box)).toEqual([expect.stringContaining("Dropped 1 unprocessed event")]);
});

test("beyond 10,000 unprocessed events the oldest go first, and priority 1 last", () => {
  const box = sandbox();
  const send = hooksInProcess(box);
  send(session().start());
  blockPromotion(box);
  send(session().prompt("Always use tabs."), session().ran("npm install left-pad"), session().ran("ls"));
  query(
    box.sidecarFile(),
    `WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 9998)
     INSERT INTO events (key, session_id, type, category, data, priority, source_hook, created_at)
     SELECT i, session_id, 'filler', category, data, 3, source_hook, '2030-01-02' FROM n, events WHERE type = 'command'`,
  );
  onDay(2);
  send(session().start());
  const kept = query(box.sidecarFile(), "SELECT type FROM events WHERE type != 'filler' ORDER BY event_id");
  expect(kept).toEqual([{ type: "rule" }, { type: "command" }]);
  expect(notices(box)).toEqual([expect.stringContaining("1 beyond 10,000")]);
});

test("beside a newer sidecar the spool stops growing, but keeps room for a rule, and is drained later", () => {
  const box = sandbox();
  const send = hooksInProcess(box);
  const one = session();
  send(one.start());
  query(box.sidecarFile(), "UPDATE schema_version SET version = version + 100");
  for (let index = 0; index < 1010; index++) send(one.ran("ls"));
  send(one.prompt("Always use tabs."));
  const spool = box.sidecarFile().replace(/db$/, "spool");
  expect(readdirSync(spool)).toHaveLength(1001);
  query(box.sidecarFile(), "UPDATE schema_version SET version = version - 100");
  send(one.stop());
  expect(readdirSync(spool)).toEqual([]);
  expect(texts(box)).toEqual(["Always use tabs."]);
});

test.each([1, 2, 3])("a sidecar of version %i is migrated, and keeps its rows", (version) => {
  const box = sandbox();
  mkdirSync(dirname(box.sidecarFile()), { recursive: true });
  const old = new DatabaseSync(box.sidecarFile());
  for (const migration of SIDECAR_MIGRATIONS) if (migration.version <= version) old.exec(migration.sql);
  old.exec(`CREATE TABLE schema_version (version INTEGER NOT NULL); INSERT INTO schema_version VALUES (${version});
    INSERT INTO events (session_id, type, category, data, source_hook) VALUES ('old', 'file_read', 'file', 'a.ts', 'x')`);
  old.close();
  expect(box.attempt(["doctor"]).stdout).toContain("Sound in 1 project");
  expect(query(box.sidecarFile(), "SELECT version FROM schema_version")).toEqual([{ version }]);

  hooksInProcess(box)(session().prompt("Always use tabs."));
  const latest = SIDECAR_MIGRATIONS.at(-1).version;
  expect(query(box.sidecarFile(), "SELECT version FROM schema_version")).toEqual([{ version: latest }]);
  expect(rowsOf(box, "events WHERE session_id = 'old'")).toBe(1);
  expect(texts(box)).toEqual(["Always use tabs."]);
});
