import fc from "fast-check";
import { expect, test } from "vitest";
import { createMatcher } from "../../src/lib/language/matcher.ts";
import { grepArchive } from "../../src/search/grep.ts";
import { marked, scratchArchive } from "./support.ts";

const message = (key, sessionId, text) => ({ key, sessionId, text, role: "user", at: 1 });
const textsOf = (archive, sessionId) => [...archive.messages(sessionId)].map(({ text }) => text);

test("messages of any length come back whole, in order and once, however their sessions interleave", () => {
  const piece = fc.tuple(fc.constantFrom("a", "🦀", "word ", "End. ", "\n", "缓存", "é"), fc.nat(900));
  const text = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.map(([s, n]) => s.repeat(n)).join(""));
  const batches = fc.array(fc.array(fc.tuple(fc.nat(15), fc.constantFrom("a", "ab", "c"), text)), { maxLength: 4 });
  const property = fc.property(batches, (drawn) => {
    const { db, archive } = scratchArchive();
    const firsts = new Map();
    for (const batch of drawn) {
      db.transaction(() => {
        for (const [key, sessionId, text] of batch) {
          expect(archive.add(message(`${key}`, sessionId, text))).toBe(!firsts.has(key));
          if (!firsts.has(key)) firsts.set(key, { sessionId, text });
        }
        archive.index();
      });
    }
    for (const id of ["a", "ab", "c"]) {
      const own = [...firsts.values()].filter(({ sessionId }) => sessionId === id);
      expect(textsOf(archive, id)).toEqual(own.map(({ text }) => text));
      for (const kept of archive.messages(id)) expect(archive.messagesWithPrefix(kept.id)).toEqual([kept]);
    }
    expect(archive.counts().messages).toBe(firsts.size);
  });
  fc.assert(property, { seed: 4, numRuns: 40 });
});

test("a batch that is rolled back leaves nothing, and can be added again", () => {
  const { db, archive, say, search } = scratchArchive();
  const failing = () => {
    archive.add(message("lost", "one", "walnut"));
    throw new Error("disk full");
  };
  expect(() => db.transaction(failing)).toThrow("disk full");
  say("one", "almond");
  say("two", "pecan");
  expect([textsOf(archive, "one"), textsOf(archive, "two")]).toEqual([["almond"], ["pecan"]]);
  expect([search("walnut").length, search("almond")[0].sessionId]).toEqual([0, "one"]);
  expect(archive.add(message("lost", "one", "walnut"))).toBe(true);
});

test("a deleted session's words leave the index, and its keys stay known", () => {
  const { db, archive, say } = scratchArchive();
  say("gone", ["the loadInvoice 缓存 step", "quince ".repeat(50_000)]);
  say("kept", "the plum");
  archive.deleteSession("gone");
  db.exec("CREATE VIRTUAL TABLE temp.words USING fts5vocab(main, passage_index, row)");
  expect(db.column("SELECT term FROM words")).toEqual(["plum", "the"]);
  expect(archive.add(message("key-1", "gone", "again"))).toBe(false);
  expect(archive.counts()).toEqual({ sessions: 1, messages: 1, summaries: 0 });
});

test("a detail deep in a huge message gives one hit with a short snippet", () => {
  const { archive, say, search } = scratchArchive();
  const filler = "Rows were copied without trouble. ".repeat(20_000);
  say("one", ["before", `${filler}Only ledger 77 failed. ${filler}`, "after"]);
  const [, { id }] = archive.messages("one");
  for (const hits of [search("ledger 77"), grepArchive(archive, createMatcher("LEDGER 77"), { limit: 5 })]) {
    expect(hits.map((hit) => [hit.id, marked(hit)])).toEqual([[id, ["ledger 77"]]]);
    expect(hits[0].snippet.length).toBeLessThan(350);
  }
  expect(search("rows copied").map((hit) => hit.id)).toEqual([id]);
});

test("grep finds text as it is shown: across two passages, with a call's action, and in the first format", () => {
  const { archive, say } = scratchArchive();
  say("long", `${"word ".repeat(198)}before the cut, after the cut ${"word ".repeat(100)}`);
  say("new", "make lint", { role: "tool", action: "command" });
  say("old", "Bash make test", { role: "tool" });
  const findSessions = (text) => grepArchive(archive, createMatcher(text), { limit: 5 }).map((hit) => hit.sessionId);
  expect(findSessions("before the cut, after the cut")).toEqual(["long"]);
  expect(findSessions("command make").sort()).toEqual(["new", "old"]);
  expect(findSessions("Bash make")).toEqual([]);
});

test("a tool call in the first format is read as an action, and can be scrubbed and deleted", () => {
  const { db, archive, say } = scratchArchive();
  const calls = ["Bash make test", "MultiEdit src/a b.ts", "! ls", "AskUserQuestion", "mcp__shop__find", "WebFetch"];
  say("old", calls, { role: "tool" });
  const read = () => Array.from(archive.messages("old"), ({ action, text }) => `${action}: ${text}`);
  expect(read()).toEqual([
    "command: make test",
    "edit: src/a b.ts",
    "user-command: ls",
    "question: ",
    "mcp: mcp__shop__find",
    "other: ",
  ]);
  const [first] = archive.messages("old");
  archive.replaceText(first, "Edit [REDACTED]");
  expect(read()[0]).toBe("command: Edit [REDACTED]");
  archive.deleteSession("old");
  db.exec("CREATE VIRTUAL TABLE temp.words USING fts5vocab(main, passage_index, row)");
  expect(db.column("SELECT term FROM words")).toEqual([]);
});
