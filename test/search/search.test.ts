import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { transcript } from "../support/transcripts.ts";

function withHistory() {
  const lcm = sandbox();
  const past = lcm.folder("past");
  transcript(past, { cwd: lcm.project, id: "aaaa-old", daysAgo: 30 })
    .user("Why is the ledger late?")
    .assistant("OPS-204.");
  transcript(past, { cwd: lcm.project, id: "bbbb-new" }).user("Rebuild the ledger").bash("make ledger");
  transcript(past, { cwd: lcm.folder("blog"), id: "cccc-blog" }).user("Is a ledger a good topic?");
  lcm.run(["import", past]);
  return lcm;
}

const listSessions = ({ episodic }) => [...new Set(episodic.map(({ sessionId }) => sessionId))].sort();

describe.each(["search", "grep"])("lcm %s", (command) => {
  test("covers memories, messages and summaries, and filters them", () => {
    const lcm = withHistory();
    lcm.run(["store", "The ledger is append-only", "--tag", "money"]);
    const found = (...flags) => lcm.json([command, "ledger", ...flags]);
    const all = found();
    expect(all.promoted).toMatchObject([{ text: "The ledger is append-only", highlights: [[4, 10]] }]);
    expect(new Set(all.episodic.map(({ role }) => role))).toEqual(new Set(["user", "tool", "summary"]));
    expect(listSessions(all)).toEqual(["aaaa-old", "bbbb-new"]);

    expect(listSessions(found("--session", "aaaa"))).toEqual(["aaaa-old"]);
    expect(listSessions(found("--since", "1w"))).toEqual(["bbbb-new"]);
    const day = all.episodic.find(({ sessionId }) => sessionId === "aaaa-old").at.slice(0, 10);
    expect(listSessions(found("--since", day, "--until", day))).toEqual(["aaaa-old"]);
    expect(found("--tag", "money")).toMatchObject({ promoted: [{}], episodic: [] });
    expect(found("--scope", "summaries")).toMatchObject({
      promoted: [],
      episodic: [{ role: "summary" }, { role: "summary" }],
    });
    expect(found("--limit", "1")).toMatchObject({ episodic: [{}], nextOffset: 1 });
    expect(found("--all-projects").episodic).toContainEqual(
      expect.objectContaining({ sessionId: "cccc-blog", project: lcm.folder("blog") }),
    );
  });

  test("finds nothing in a new project, and creates nothing", () => {
    const lcm = sandbox();
    expect(lcm.run([command, "ledger"])).toBe("Nothing found.\n");
    expect(lcm.run([command, "ledger", "--session", "zzzz"])).toContain('"zzzz"');
    expect(existsSync(lcm.databaseFile())).toBe(false);
  });
});

test("results are laid out for reading", () => {
  const lcm = withHistory();
  const shown = lcm.run(["search", "OPS-204", "--scope", "messages"]);
  expect(shown.replace(/msg_\w+/, "ID").replace(/\d{4}-\d\d-\d\d/, "DAY")).toBe(
    "Messages and summaries\nID  assistant  DAY  session aaaa-old\n  OPS-204.\n\n`lcm expand ID` shows the whole text.\n",
  );
});

test("memories rank by how much of the query they hold, wherever they are stored", () => {
  const lcm = sandbox();
  for (const text of ["OPS-17 took 204 seconds", "Use the blue pool", "发布前先跑lint检查缓存"])
    lcm.run(["store", text]);
  lcm.run(["store", "--global", "OPS-204 is the tracking ticket"]);
  const texts = (query) => lcm.json(["search", query]).promoted.map(({ text }) => text);
  expect(texts("how do I use OPS-204?")).toEqual(["OPS-204 is the tracking ticket", "OPS-17 took 204 seconds"]);
  for (const query of ["缓存", "lint", "存"]) expect(texts(query)).toEqual(["发布前先跑lint检查缓存"]);
});

test("grep is literal unless asked, and its patterns cannot run away", () => {
  const lcm = sandbox();
  lcm.run(["import", transcript(lcm.folder("past"), { cwd: lcm.project }).user(`v1.2\n${"a".repeat(200)}!`).file]);
  const count = (...args) => lcm.json(["grep", "--scope", "messages", ...args]).episodic.length;
  expect([count("V1.2"), count("v..2"), count("--regex", "^v..2$"), count("--regex", "(a|a)*b")]).toEqual([1, 0, 1, 0]);
});

test.each([
  [["grep", "--regex", "(?<=a)b"], "(?<=a)b"],
  [["search", "x", "--since", "2024-02-30"], "2024-02-30"],
  [["search", "x", "--until", "soonish"], "soonish"],
  [["search", "x", "--since", "1d", "--until", "2w"], "Swap"],
  [["search", " "], "empty"],
  [["grep", "x".repeat(1001)], "1,000"],
])("bad input is refused by name (%#)", (args, named) => {
  const { status, stderr } = sandbox().attempt(args);
  expect([status, stderr]).toEqual([1, expect.stringContaining(named)]);
});

test.each(["lcm_search", "lcm_grep"])("%s gives bounded pages that together hold every match once", async (name) => {
  const lcm = sandbox();
  const past = transcript(lcm.folder("past"), { cwd: lcm.project });
  for (let index = 0; index < 70; index++) past.assistant(`ledger ${index} ${"很长的说明".repeat(80)}`);
  lcm.run(["import", past.file]);
  const { call } = await lcm.mcp();
  for (let index = 0; index < 6; index++) await call("lcm_store", { text: `ledger ${`note${index} `.repeat(1300)}` });

  const ids = [];
  for (let offset = 0; offset !== undefined; ) {
    const { content, structuredContent: page } = await call(name, { query: "ledger", limit: 500, offset });
    expect(Buffer.byteLength(content[0].text)).toBeLessThanOrEqual(40_000);
    ids.push(...[...page.promoted, ...page.episodic].filter(({ role }) => role !== "summary").map(({ id }) => id));
    offset = page.nextOffset;
  }
  expect([ids.length, new Set(ids).size]).toEqual([76, 76]);
});

test("a running server finds what another process archives", async () => {
  const lcm = withHistory();
  const { call } = await lcm.mcp();
  const found = async () => listSessions((await call("lcm_search", { query: "ledger" })).structuredContent);
  expect(await found()).toEqual(["aaaa-old", "bbbb-new"]);
  lcm.run(["import", transcript(lcm.folder("later"), { cwd: lcm.project, id: "dddd" }).user("Ledger again").file]);
  expect(await found()).toEqual(["aaaa-old", "bbbb-new", "dddd"]);
});

test("the very message comes before the summaries that quote it", () => {
  const lcm = sandbox();
  const past = transcript(lcm.folder("past"), { cwd: lcm.project })
    .user("The vault opens with dial 4417")
    .assistant("Noted.")
    .user("Summary: the vault opens with dial 4417, and only that dial opens the vault", { isCompactSummary: true });
  lcm.run(["import", past.file]);
  const roles = lcm.json(["search", "vault dial"]).episodic.map(({ role }) => role);
  expect(roles[0]).toBe("user");
  expect(roles).toContain("summary");
});
