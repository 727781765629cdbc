import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openMemory } from "../../../src/entry/library.ts";
import { query, sandbox } from "../../support/sandbox.ts";
import { transcript } from "../../support/transcripts.ts";
import { connect, machine } from "../../sync/support.ts";

/** Runs `lcm ui`, and follows its link as a browser would. */
async function admitted(box = sandbox()) {
  box.configure({ daemon: { port: 0 } });
  onTestFinished(() => void box.run(["daemon", "stop"]));
  const link = new URL(box.run(["ui", "--project", box.project]).trim());
  const entry = await fetch(link);
  const page = await entry.text();
  const key = /name="lcm-key" content="(.+?)"/.exec(page)[1];
  const asPage = { authorization: `Bearer ${key}` };
  const get = (path, headers = {}) => fetch(link.origin + path, { headers });
  const post = (path, body, headers = asPage) =>
    fetch(link.origin + path, { method: "POST", headers, body: JSON.stringify(body) });
  const api = `/ui/api/${link.hash.slice("#/".length)}`;
  const ask = async (name, body = {}, project) =>
    (await post(`${project ? `/ui/api/${project}` : api}/${name}`, body)).json();
  const listProjects = async () => (await post("/ui/api/projects", {})).json();
  return { box, link, entry, page, key, asPage, get, post, api, ask, listProjects };
}

test("the browser never gets the token, and each thing that it gets opens only its own door", async () => {
  const { box, link, entry, page, key, asPage, get, post, api } = await admitted();
  const setCookie = entry.headers.get("set-cookie");
  const cookie = setCookie.split(";")[0];
  expect(link.href + page + setCookie).not.toContain(readFileSync(join(box.data, "daemon.token"), "utf8"));
  expect(setCookie).toMatch(/HttpOnly.*SameSite=Strict/);
  expect(entry.headers.get("content-security-policy")).toMatch(/^default-src 'none'; script-src 'self'; /);
  expect((await fetch(link)).status).toBe(401);

  for (const path of ["/ui/", "/ui/ui.js", "/ui/ui.css", "/ui/icon.svg"]) {
    expect((await get(path)).status, path).toBe(401);
    const withCookie = await get(path, { cookie });
    expect(withCookie.status, path).toBe(200);
    expect(await withCookie.text()).not.toContain(key);
  }
  for (const path of ["/", "/ui"]) expect((await get(path, { cookie })).url, path).toBe(`${link.origin}/ui/`);
  for (const path of ["/ui/api/projects", `${api}/memories`]) {
    expect((await post(path, {}, {})).status).toBe(401);
    expect((await post(path, {}, { cookie })).status).toBe(401);
    expect((await post(path, {}, { ...asPage, origin: "http://127.0.0.1:1" })).status).toBe(403);
    expect((await post(path, {})).status).toBe(200);
  }
  for (const path of ["/ui/tickets", "/promote-events"]) {
    expect((await post(path, { cwd: box.project })).status).toBe(401);
  }
});

test.runIf(process.platform === "linux" && process.getuid() === 0)(
  "another account cannot spend the link",
  async () => {
    const { box } = await admitted();
    const link = box.run(["ui"]).trim();
    const script = "fetch(process.argv[1]).then(({ status }) => console.log(status))";
    const other = spawnSync(process.execPath, ["-e", script, link], {
      uid: 65534,
      cwd: "/",
      env: {},
      encoding: "utf8",
    });
    expect(Number(other.stdout)).toBe(401);
    expect((await fetch(link)).status).toBe(200);
  },
);

test("looking at a project creates no store, and bad input is named", async () => {
  const { box, ask, post } = await admitted();
  for (const name of [
    "overview",
    "waiting",
    "setup",
    "memories",
    "review",
    "sessions",
    "nextSession",
    "export",
    "purge",
  ]) {
    expect((await ask(name))?.error, name).toBeUndefined();
  }
  expect(existsSync(box.databaseFile())).toBe(false);
  expect((await ask("memories", { page: -1 })).error).toContain("page");
  expect((await ask("memories", { query: "x".repeat(1001) })).error).toBe("The search is too long. Try a few words.");
  expect((await ask("forget", { id: "abc" })).error).toContain("No memory has the id");
  expect((await ask("purge", { sessionId: "" })).error).toContain("no session");
  expect((await post("/ui/api/unknown/memories", {})).status).toBe(400);
});

test("pages of memories and of the review queue leave none out", async () => {
  const box = sandbox();
  const memories = Array.from({ length: 60 }, (_, index) => ({ text: `Shelf s${index}x`, status: "candidate" }));
  box.run(["import-knowledge", box.write(join(box.home, "knowledge.json"), { version: 2, memories })]);
  const { ask } = await admitted(box);
  const lists = [["memories"], ["memories", {}, "all"], ["memories", { query: "shelf" }], ["review"]];
  for (const [name, input, project] of lists) {
    const seen = [];
    for (let page = 0, hasMore = true; hasMore; page++) {
      const answer = await ask(name, { ...input, page }, project);
      seen.push(...answer.items.map(({ text }) => text));
      hasMore = answer.hasMore;
    }
    expect(seen.sort()).toEqual(memories.map(({ text }) => text).sort());
  }
  expect(await ask("review", { page: 3 })).toMatchObject({ page: 2, items: { length: 20 } });
  expect([await ask("waiting"), await ask("waiting", {}, "all")]).toEqual([60, 60]);
  expect(await ask("memories", { status: "active" })).toMatchObject({ items: [], stored: { candidate: 60 } });
});

test("the health panel gives doctor's checks, also when one fails", async () => {
  const { box, ask } = await admitted();
  const checks = await ask("health", { depth: "recent" });
  expect(checks.map(({ status }) => status)).toContain("fail");
  expect(checks).toEqual(JSON.parse(box.attempt(["doctor", "--json"]).stdout).checks);
});

test("the slow checks are run again on request or when the quick ones change, and until what they found is mended", async () => {
  const { box, ask } = await admitted();
  box.run(["store", "Always use tabs."]);
  const check = async (depth) => (await ask("health", { depth })).find(({ name }) => name === "databases");
  expect((await check("recent")).status).toBe("pass");
  // Only reading every page finds this.
  const sound = readFileSync(box.databaseFile());
  const [{ rootpage }] = query(box.databaseFile(), "SELECT rootpage FROM sqlite_schema WHERE name = 'forks'");
  const pageSize = sound.readUInt16BE(16);
  writeFileSync(box.databaseFile(), Buffer.from(sound).fill(7, (rootpage - 1) * pageSize, rootpage * pageSize));
  expect((await check("recent")).status).toBe("pass");
  expect(await check("full")).toMatchObject({ status: "fail", details: [`Project: ${box.project}`] });
  writeFileSync(box.databaseFile(), sound);
  expect((await check("recent")).status).toBe("pass");
  writeFileSync(box.databaseFile(), "not a database".repeat(1000));
  expect((await check("recent")).status).toBe("fail");
});

test("a new pattern hides stored text from a dashboard and a library that are already open", async () => {
  const { box, ask } = await admitted();
  const past = transcript(box.folder("past"), { cwd: box.project })
    .user("Always oil the gears of Falconridge.")
    .assistant("The gears of Falconridge are oiled.");
  box.run(["install"]);
  box.run(["store", "Always greet Falconridge politely."]);
  box.run(["import", past.file]);
  query(box.sidecarFile(), "INSERT INTO error_log (hook, error) VALUES ('Stop', 'no Falconridge')");
  const library = openMemory(box.project, { home: box.data });
  onTestFinished(() => library.close());
  const [{ id }] = library.search("gears").promoted;

  box.run(["sensitive", "add", "Falconridge"]);
  const inputs = { why: { id }, hits: { query: "gears" }, session: { id: past.id } };
  const names = ["overview", "memories", "sessions", "nextSession", "export", "health", ...Object.keys(inputs)];
  const answers = [library.search("gears"), library.grep("gears"), library.expand(past.id)];
  for (const name of names) answers.push(await ask(name, inputs[name]));
  for (const answer of answers.map((value) => JSON.stringify(value))) {
    expect(answer).toContain("[REDACTED]");
    expect(answer).not.toContain("Falc");
  }
});

const importMemories = (box, memories) =>
  box.run(["import-knowledge", box.write(join(box.home, "knowledge.json"), { version: 2, memories })]);

test("the page and the terminal say the same about a lifted rule", async () => {
  const inPage = await admitted();
  const terminal = sandbox();
  const withoutIds = (text) => text.replace(/\b[0-9a-f]{8}\b/g, "ID").trim();
  const [pageId, terminalId] = [inPage.box, terminal].map((box) => {
    box.run(["store", "--global", "Never use tabs."]);
    return box.json(["store", "Always use tabs."]).id;
  });
  for (const [name, expected, text] of [
    ["lift", "Superseded ID: Never use tabs."],
    ["edit", "The earlier wording still holds in every project", "Always sign commits."],
    ["edit", "Edited ID", "Always use tabs."],
    ["forget", "The same still holds in every project"],
  ]) {
    const { stdout, stderr } = terminal.attempt([name, terminalId, ...(text ? [text] : [])]);
    const said = withoutIds((await inPage.ask(name, { id: pageId, text })).lines.join("\n"));
    expect(said).toContain(expected);
    expect(said).toBe(withoutIds(stdout + stderr.replace("lcm: ", "")));
  }
  expect((await inPage.ask("planPurge")).what).toContain(inPage.box.project);
  expect((await inPage.ask("purge")).lines.join()).toContain("for every project stayed");
});

test("whatever waits is counted, and a suggestion that was declined does not come back", async () => {
  const { box, ask } = await admitted();
  importMemories(box, [{ kind: "rule", text: "Never push to main." }]);
  for (const name of ["a", "b", "c"]) box.run(["store", "Always use tabs."], { cwd: box.folder(name) });
  expect([await ask("waiting"), await ask("waiting", {}, "all")]).toEqual([1, 2]);
  const [repeated, imported] = (await ask("review", {}, "all")).items;
  await ask("answer", { id: repeated.id, name: "declineLift" }, repeated.project);
  await ask("answer", { id: imported.id, name: "leaveUnchecked" }, imported.project);
  expect(await ask("waiting", {}, "all")).toBe(0);
  expect(box.json(["review"], { cwd: box.folder("c") })).toEqual([]);
  expect(box.json(["list"])).toMatchObject([{ status: "active", enforcement: "only remembered" }]);
});

test("all projects are listed and searched under names that tell them apart, and a damaged one hinders no other", async () => {
  const { box, ask, listProjects } = await admitted();
  const folders = ["acme/cli", "zeta/cli", "old/zeta/cli"].map((name) => box.folder(name));
  for (const cwd of folders) {
    const work = transcript(box.folder("past"), { cwd }).user("Always oil the gears.").assistant("They are oiled.");
    box.run(["import", work.file]);
  }
  box.run(["store", "A numbered worktree"], { cwd: box.folder("trees/1") });
  const names = (await listProjects()).map(({ name }) => name);
  expect(names).toContain("trees/1");
  expect(names).toEqual(expect.arrayContaining(["All projects", "acme/cli", "old/zeta/cli", "Global rules"]));
  expect(new Set(names).size).toBe(names.length);
  const countProjects = async (name) => {
    const { items } = await ask(name, { query: "gears" }, "all");
    return new Set(items.map(({ project }) => project)).size;
  };
  for (const name of ["memories", "hits", "sessions"]) expect(await countProjects(name), name).toBe(3);

  writeFileSync(box.databaseFile(folders[0]), "not a database".repeat(1000));
  for (const name of ["memories", "hits", "sessions"]) expect(await countProjects(name), name).toBe(2);
  expect((await ask("overview", {}, "all")).faults).toEqual([expect.stringContaining(folders[0])]);
  const idOf = async (wanted) => (await listProjects()).find(({ name }) => name === wanted).id;
  for (const name of ["review", "setup", "overview"]) {
    for (const project of ["all", await idOf("old/zeta/cli")])
      expect((await ask(name, {}, project)).error, name).toBeUndefined();
  }
  expect(await ask("health", {}, await idOf("acme/cli"))).toContainEqual(
    expect.objectContaining({ name: "databases", status: "fail" }),
  );
});

test("sessions go by their own title, and a warm-up is not listed", async () => {
  const { box, ask } = await admitted();
  const past = () => transcript(box.folder("past"), { cwd: box.project });
  past().user("Fix the totals.").assistant("Done.").record("custom-title", { customTitle: "Cents" });
  past().user("Warmup").assistant("I am ready.");
  box.run(["import", box.folder("past")]);
  const { items } = await ask("sessions", {}, "all");
  expect(items).toMatchObject([{ title: "Cents", agentName: "Claude Code" }]);
  expect((await ask("session", { id: items[0].id })).title).toBe("Cents");
});

test("the page shows the synced devices, and its purge reaches the others", async () => {
  const [laptop, desktop] = [machine(), machine()];
  laptop.run(["store", "Always oil the gears of Falconridge."]);
  connect(laptop.folder("remote"), laptop, desktop);
  desktop.run(["store", "Always sign commits."]);
  desktop.run(["sync"]);
  expect(desktop.filesHolding("Falconridge")).not.toEqual([]);
  laptop.run(["sync"]);
  const { ask } = await admitted(laptop);
  expect(await ask("devices", {}, "all")).toHaveLength(2);
  await ask("purge");
  desktop.run(["sync"]);
  expect(desktop.filesHolding("Falconridge")).toEqual([]);
});
