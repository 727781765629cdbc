import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openMemory } from "../../../src/entry/library.ts";
import { query, sandbox } from "../../support/sandbox.ts";
import { transcript } from "../../support/transcripts.ts";

/** Runs `lcm ui`, and follows its link as a browser would. */
async function admitted(box = sandbox()) {
  box.configure({ daemon: { port: 0 } });
  onTestFinished(() => void box.run(["daemon", "stop"]));
  const link = new URL(box.run(["ui"]).trim());
  const entry = await fetch(link);
  const page = await entry.text();
  const key = /name="lcm-key" content="(.+?)"/.exec(page)[1];
  const asPage = { authorization: `Bearer ${key}` };
  const get = (path, headers = {}) => fetch(link.origin + path, { headers });
  const post = (path, body, headers = asPage) =>
    fetch(link.origin + path, { method: "POST", headers, body: JSON.stringify(body) });
  const api = `/ui/api/${link.hash.slice("#/".length)}`;
  const ask = async (name, body = {}) => (await post(`${api}/${name}`, body)).json();
  return { box, link, entry, page, key, asPage, get, post, api, ask };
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

test("looking at a project creates no store, and bad input is named", async () => {
  const { box, ask, post } = await admitted();
  for (const name of ["overview", "candidates", "memories", "review", "sessions", "nextSession", "export", "purge"]) {
    expect((await ask(name))?.error, name).toBeUndefined();
  }
  expect(existsSync(box.databaseFile())).toBe(false);
  expect((await ask("memories", { page: -1 })).error).toContain("page");
  expect((await ask("memories", { query: "x".repeat(1001) })).error).toContain("too long");
  expect((await ask("forget", { id: "abc" })).error).toContain("No memory has the id");
  expect((await ask("purge", { sessionId: "" })).error).toContain("no session");
  expect((await post("/ui/api/unknown/memories", {})).status).toBe(400);
});

test("pages of memories and of the review queue leave none out", async () => {
  const box = sandbox();
  const memories = Array.from({ length: 60 }, (_, index) => ({ text: `Shelf s${index}x`, status: "candidate" }));
  box.run(["import-knowledge", box.write(join(box.home, "knowledge.json"), { version: 2, memories })]);
  const { ask } = await admitted(box);
  for (const [name, input] of [["memories"], ["memories", { query: "shelf" }], ["review"]]) {
    const seen = [];
    for (let page = 0, hasMore = true; hasMore; page++) {
      const answer = await ask(name, { ...input, page });
      seen.push(...answer.items.map(({ text }) => text));
      hasMore = answer.hasMore;
    }
    expect(seen.sort()).toEqual(memories.map(({ text }) => text).sort());
  }
});

test("the health panel gives doctor's checks, also when one fails", async () => {
  const { box, ask } = await admitted();
  const checks = await ask("health");
  expect(checks.map(({ status }) => status)).toContain("fail");
  expect(checks).toEqual(JSON.parse(box.attempt(["doctor", "--json"]).stdout).checks);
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
  const inputs = { why: { id }, hits: { query: "gears" }, session: { id: past.id }, sources: { id: past.id } };
  const names = ["memories", "sessions", "nextSession", "export", "health", ...Object.keys(inputs)];
  const answers = [library.search("gears"), library.grep("gears"), library.expand(past.id)];
  for (const name of names) answers.push(await ask(name, inputs[name]));
  for (const answer of answers.map((value) => JSON.stringify(value))) {
    expect(answer).toContain("[REDACTED]");
    expect(answer).not.toContain("Falc");
  }
});
