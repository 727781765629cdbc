import { copyFileSync, existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { session } from "../support/payloads.ts";
import { contextOf, query, sandbox } from "../support/sandbox.ts";
import { DAMAGE, doctor, finished, recordedSession, ruinPages, setAsideFiles, snapshot, texts } from "./support.ts";

const TABS = "Always use tabs.";
const MAIN = "Never commit to main.";
const bytesOf = (file) => (existsSync(file) ? readFileSync(file) : Buffer.alloc(0));

describe.each(["sidecarFile", "databaseFile"])("the %s", (which) => {
  test.each(Object.keys(DAMAGE))("%s: doctor says so, capture goes on and the file is kept", (damage) => {
    const box = sandbox();
    const file = box[which]();
    box.hook(session().prompt(TABS));
    DAMAGE[damage](file);
    const [ruined, before] = [bytesOf(file), snapshot(box.data)];
    expect(doctor(box).check("databases")).toMatchObject({ status: "fail", message: expect.stringContaining(file) });
    expect(snapshot(box.data)).toEqual(before);

    box.hook(session().prompt(MAIN));
    expect(texts(box)).toEqual([TABS, MAIN]);
    expect(doctor(box).check("set-aside").status).toBe(which === "sidecarFile" ? "fail" : "pass");
    expect(doctor(box, "--fix").status).toBe(0);
    expect(box.memories().map(({ sources }) => sources.length)).toEqual([1, 1]);
    expect(setAsideFiles(file).map((kept) => bytesOf(kept).equals(ruined))).toEqual([true]);
  });

  test.each(Object.keys(DAMAGE))("%s under a running server, which notices", async (damage) => {
    const box = sandbox();
    const server = await box.mcp();
    await server.hook(session().prompt(TABS));
    await server.call("lcm_search", { query: "tabs" });
    DAMAGE[damage](box[which]());
    await server.hook(session().prompt(MAIN));
    const found = await server.call("lcm_search", { query: "tabs commit" });
    expect(found.structuredContent.promoted).toHaveLength(2);
    expect(texts(box)).toEqual([TABS, MAIN]);
    expect(setAsideFiles(box[which]())).toHaveLength(1);
  });

  test("found damaged by many hooks at once is set aside once, and every event is kept", async () => {
    const box = sandbox();
    box.hook(session().start());
    DAMAGE["overwritten with noise"](box[which]());
    const rules = Array.from({ length: 8 }, (_, index) => `Always run check-${index}.sh before a release.`);
    await Promise.all(
      rules.map((rule) => finished(box.spawn(["hook"]), { cwd: box.project, ...session().prompt(rule) })),
    );
    box.run(["promote"]);
    expect(texts(box)).toEqual(rules);
    expect(setAsideFiles(box[which]())).toHaveLength(1);
  });

  test("from a newer lcm is left byte for byte, by hooks, commands and a running server", async () => {
    const box = sandbox();
    const file = box[which]();
    const server = await box.mcp();
    await server.hook(session().prompt(TABS));
    query(file, "UPDATE schema_version SET version = 999");
    const contents = () => Buffer.concat([bytesOf(file), bytesOf(`${file}-wal`)]);
    const before = contents();

    await server.hook(session().prompt(MAIN));
    await server.client.close();
    box.hook(session().start());
    expect(box.attempt(["promote"])).toMatchObject({ status: 1, stderr: expect.stringContaining("newer lcm") });
    expect(doctor(box, "--fix").check("databases").message).toContain("newer lcm");
    expect(contents().equals(before)).toBe(true);
    expect(setAsideFiles(file)).toEqual([]);
  });
});

test("a backup that is moved into place under a running server does not get the old file's WAL", async () => {
  const box = sandbox();
  const file = box.databaseFile();
  box.run(["store", TABS]);
  copyFileSync(file, `${file}.backup`);
  const server = await box.mcp();
  await server.call("lcm_store", { text: "The staging server is called heron." });
  renameSync(`${file}.backup`, file);
  expect(contextOf(await server.hook(session().start()))).toContain(TABS);
  await server.call("lcm_search", { query: "tabs" });
  expect(texts(box)).toEqual([TABS, "The staging server is called heron."]);
  expect(query(file, "PRAGMA integrity_check")).toEqual([{ integrity_check: "ok" }]);
});

test("a lost main database is filled again from the transcripts of past sessions", () => {
  const box = sandbox();
  const { written, live } = recordedSession(box);
  written.user(TABS).assistant("I will keep to tabs in the ledger module.");
  box.hook(live.end());
  box.hook(session().start());
  query(box.sidecarFile(), "DELETE FROM events");
  rmSync(box.databaseFile());
  expect(contextOf(box.hook(session().start()))).toContain(TABS);
  expect(box.json(["grep", "ledger module"]).episodic).toHaveLength(1);
});

test("a forgotten rule is not learned again with the rest", () => {
  const box = sandbox();
  const { written, live } = recordedSession(box);
  written.user(TABS).user(MAIN);
  box.hook(live.end());
  box.run(["forget", box.memories().find(({ text }) => text === TABS).id]);
  DAMAGE["overwritten with noise"](box.databaseFile());
  box.hook(session().start());
  expect(texts(box, "all")).toEqual([MAIN]);
  doctor(box, "--fix");
  expect(texts(box, "all")).toEqual([MAIN]);
});

test("--fix finds the transcript of a killed session that a lost sidecar knew of", () => {
  const box = sandbox();
  const { written, live } = recordedSession(box);
  box.hook(live.start());
  written.user(TABS);
  DAMAGE["overwritten with noise"](box.sidecarFile());
  doctor(box, "--fix");
  expect(texts(box)).toEqual([TABS]);
});

test("--fix reads a damaged sidecar's queued events from their transcript", () => {
  const box = sandbox();
  const { written, live } = recordedSession(box);
  box.hook(live.ran("npm install left-pad"));
  written.bash("npm install left-pad");
  DAMAGE["without its first page"](box.sidecarFile());
  expect(doctor(box, "--fix").fixed.join()).toContain("1 transcript");
  expect(texts(box)).toEqual([expect.stringContaining("left-pad")]);
});

test("--fix brings back memories with their ids, sources and rulings, and messages whose transcript is gone", () => {
  const box = sandbox();
  const { written } = recordedSession(box);
  written.user("Always use yarn.").user("We moved to pnpm, stop using yarn.").user(TABS).user(MAIN);
  written.assistant(`The ledger module ${"rounds half up. ".repeat(200)}`);
  box.run(["import"]);
  const idOf = (text) => box.memories().find((memory) => memory.text === text).id;
  box.run(["pin", idOf(TABS)]);
  box.run(["forget", idOf(MAIN)]);
  const held = () => [box.memories("all"), box.json(["grep", "ledger module"]), box.json(["stats"]).archive];
  const before = held();
  rmSync(written.file);

  DAMAGE["without its first page"](box.databaseFile());
  expect(box.attempt(["list"])).toMatchObject({ status: 1, stderr: expect.stringContaining("lcm doctor --fix") });
  doctor(box, "--fix");
  expect(held()).toEqual(before);
  expect(doctor(box, "--fix").fixed).toEqual([]);

  box.run(["purge", "--yes"]);
  expect(setAsideFiles(box.databaseFile())).toEqual([]);
});

test("--fix brings back a database that has been repacked", () => {
  const box = sandbox();
  const { written } = recordedSession(box);
  for (let count = 0; count < 1000; count++) written.assistant(`Step ${count}.`);
  written.user(TABS);
  box.run(["import"]);
  rmSync(written.file);
  expect(query(box.databaseFile(), "SELECT DISTINCT segid FROM passage_index_idx")).toHaveLength(1);

  DAMAGE["without its first page"](box.databaseFile());
  doctor(box, "--fix");
  expect([texts(box), box.json(["stats"]).archive.messages]).toEqual([[TABS], 1001]);
});

test("what was forgotten or said since is merged with what comes back", () => {
  const box = sandbox();
  box.hook(session().prompt(TABS));
  box.run(["forget", box.memories()[0].id]);
  box.run(["store", "Always use yarn."]);
  DAMAGE["without its first page"](box.databaseFile());
  box.hook(session().prompt("We moved to pnpm, stop using yarn."));
  doctor(box, "--fix");
  expect(texts(box).join()).toMatch(/^We moved to pnpm[^,]*, stop using yarn\.$/);
  expect(texts(box, "superseded")).toEqual(["Always use yarn."]);
});

test("damage in the middle of a file costs nothing", async () => {
  const box = sandbox();
  const server = await box.mcp();
  for (let index = 0; index < 300; index++) {
    await server.call("lcm_store", { text: `Shelf ${index} of the warehouse holds part P-${1000 + index}.` });
  }
  await server.client.close();
  const file = box.databaseFile();
  ruinPages(file, "memories", 2, 6);
  expect(doctor(box).check("databases").status).toBe("fail");
  expect(doctor(box, "--fix").check("databases").status).toBe("pass");
  expect(box.memories()).toHaveLength(300);
});

test("a hook that meets damage in the middle of the sidecar sets it aside", () => {
  const box = sandbox();
  box.hook(session().prompt(TABS));
  ruinPages(box.sidecarFile(), "events", 0);
  box.hook(session().prompt(MAIN));
  expect(texts(box)).toEqual([TABS, MAIN]);
  expect(setAsideFiles(box.sidecarFile())).toHaveLength(1);
});
