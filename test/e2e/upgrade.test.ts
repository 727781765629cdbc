// Data that the last release really wrote must open whole. The release is built from this repository's history.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { recordedSession } from "../recovery/support.ts";
import { session } from "../support/payloads.ts";
import { contextOf, query, sandbox } from "../support/sandbox.ts";

const RELEASE = "2f889c7";
const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const TRIPWIRE = join(ROOT, "stress", "tripwire.cjs");
const NO_PYTEST = "Exit code 127\nbash: pytest: command not found";

const hasHistory = spawnSync("git", ["cat-file", "-e", RELEASE], { cwd: ROOT }).status === 0;
let folder = "";
const old = { launcher: "" };

describe.runIf(hasHistory)("a data folder of the last release", () => {
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), "lcm-release-"));
    const input = execFileSync("git", ["archive", RELEASE], { cwd: ROOT, maxBuffer: 2 ** 28 });
    execFileSync("tar", ["-x"], { cwd: folder, input });
    execFileSync("npm", ["ci", "--include=dev", "--prefer-offline", "--no-audit"], { cwd: folder, stdio: "ignore" });
    execFileSync(process.execPath, ["launcher/build.mjs"], { cwd: folder });
    old.launcher = join(folder, "lcm.mjs");
  }, 600_000);
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  test("opens whole, and its checks work from the first hook", () => {
    const box = sandbox();
    const forgotten = writeHistory(box);
    const before = describeStore(box, old);
    const exported = box.write(join(box.home, "export.json"), box.run(["export"], old));

    expect(verdictOn(box, "git push origin main")).toBe("deny");
    before.memories.find(({ text }) => text === "Never push to main.").outcomes.checked++;
    expect(describeStore(box)).toMatchObject(before);
    expect(box.memories("forgotten").map(({ id }) => id)).toEqual([forgotten]);
    expect(contextOf(box.hook(session().failed("pytest", NO_PYTEST)))).toContain("uv run pytest");

    // What was forgotten, purged or said during a pause stays away, even once the database is lost.
    box.run(["promote"]);
    rmSync(box.databaseFile());
    box.run(["import"]);
    expect(box.memories("all").map(({ id }) => id)).toEqual(before.memories.map(({ id }) => id));
    for (const word of ["walrus", "narwhal"]) expect(box.filesHolding(word)).toEqual([]);

    const elsewhere = { cwd: box.folder("other") };
    box.run(["import-knowledge", exported], elsewhere);
    const activeTexts = (options) => box.json(["list"], options).map(({ text }) => text);
    expect(activeTexts(elsewhere).sort()).toEqual(activeTexts().sort());
  });

  test("survives a kill early, midway or late in the migration", () => {
    const box = sandbox();
    writeHistory(box);
    const before = box.memories("all", old);
    const kept = join(box.home, "kept");
    cpSync(box.data, kept, { recursive: true });
    const input = JSON.stringify({ cwd: box.project, ...session().attempt("Bash", { command: "npm test" }) });
    let kills = 0;
    for (let write = 1; ; write += Math.ceil(write / 2)) {
      const env = { NODE_OPTIONS: `--require ${TRIPWIRE}`, TRIP_AT: String(write), CLAUDE_PROJECT_DIR: box.project };
      if (box.attempt(["hook"], { input, env }).signal !== "SIGKILL") break;
      kills++;
      expect(box.memories("all")).toMatchObject(before);
      rmSync(box.data, { recursive: true });
      cpSync(kept, box.data, { recursive: true });
    }
    expect(kills).toBeGreaterThan(7);
  });

  test("loses nothing that its server, still running, hears after the upgrade", async () => {
    const box = sandbox();
    const server = await box.mcp(old);
    const live = session();
    await server.hook(live.prompt("Never push to main."));
    box.hook(session().start());
    await server.hook(live.prompt("Always use tabs."));
    box.hook(live.stop());
    expect(box.memories().map(({ text }) => text)).toEqual(["Always use tabs.", "Never push to main."]);
    expect(query(box.databaseFile(), "PRAGMA integrity_check")).toEqual([{ integrity_check: "ok" }]);
  });
});

function verdictOn(box, command, options = {}) {
  return box.hook(session().attempt("Bash", { command }), options)?.hookSpecificOutput?.permissionDecision;
}

/** Has the release learn one of everything, and returns the id of the memory that it forgot. */
function writeHistory(box) {
  const run = (...args) => box.run(args, old);
  const idOf = (start) => box.memories("all", old).find(({ text }) => text.startsWith(start)).id;
  const { written } = recordedSession(box);
  written.user("Always use yarn.").user("We moved to pnpm, stop using yarn.").user("Never push to main.");
  written.user("Always use tabs.").user("Never commit secrets.").user("I'm a data scientist.");
  written.bash("pytest", { error: NO_PYTEST }).bash("uv run pytest").bash("pnpm add zod");
  written.bash('git commit -m "Add the ledger"').assistant("The ledger rounds half up.");
  const purged = recordedSession(box).written.user("Always greet the walrus.");
  run("import");
  const live = session();
  const payloads = [live.start(), live.answered("Which database?", "SQLite"), live.approved("# Ledger\nRound it.")];
  for (const payload of [...payloads, live.prompt("Always use tabs."), live.end()]) box.hook(payload, old);
  verdictOn(box, "git push origin main", old);
  run("store", "The staging server is called heron.", "--tag", "servers");
  run("store", "--global", "Never force push.");
  run("pin", idOf("Always use tabs"));
  for (const text of ["Always use two spaces.", "Always use four spaces."]) run("edit", idOf("Always use t"), text);
  const forgotten = idOf("Never commit secrets");
  run("forget", forgotten);
  run("purge", "--session", purged.id, "--yes");
  run("pause");
  recordedSession(box).written.user("Always feed the narwhal.", { timestamp: new Date().toISOString() });
  run("resume");
  return forgotten;
}

/** All that the release's commands tell of a store. */
function describeStore(box, options = {}) {
  const memories = box.memories("all", options).map(({ id }) => {
    const { history, ...rest } = box.json(["why", id], options);
    return { ...rest, history: history.map(({ change, detail }) => [change, detail]) };
  });
  const { episodic } = box.json(["grep", "ledger"], options);
  return {
    memories,
    messages: episodic.filter(({ role }) => role !== "tool").map(({ id, snippet }) => ({ id, snippet })),
    ids: episodic.map(({ id }) => id),
    archive: box.json(["stats"], options).archive,
  };
}
