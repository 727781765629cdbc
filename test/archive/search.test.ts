import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { marked, scratchArchive } from "./support.ts";

const listSessions = (hits) => hits.map(({ sessionId }) => sessionId);
const times = (count, text) => Array.from({ length: count }, (_, index) => text.replace("#", `${index}`));

describe("what is found", () => {
  test.each([
    ["can't", "It can't reach the host", "can't"],
    ["OPS-204", "Closed OPS-204 today", "OPS-204"],
    ["src/a.ts", "Edit src/a.ts", "src/a.ts"],
    ["c++", "Port it to C++ later", "C++"],
    ["C#", "The client is in c#.", "c#"],
    ["x:y", "Map x:y in compose", "x:y"],
    ["NOT", "Do NOT merge", "NOT"],
    ['"', 'An unclosed " broke it', '"'],
    ["=>", "Prefer a => b", "=>"],
    ["to be or not", "Whether to be or not", "to be or not"],
    ["loadInvoice", "Call loadInvoice first", "loadInvoice"],
    ["loadinvoice", "Call loadInvoice first", "loadInvoice"],
    ["invoice", "Call loadInvoice first", "Invoice"],
    ["load_invoice", "Call loadInvoice first", "loadInvoice"],
    ["loadInvoice", "Call load_invoice first", "load_invoice"],
    ["parser", "See HTMLParser", "Parser"],
    ["retries", "Set MAX_RETRIES", "RETRIES"],
    ["creme brulee", "Une crème brûlée", "crème brûlée"],
    ["café", "Au cafe\u0301 du coin", "cafe\u0301"],
    ["ΣΟΦΊΑ", "η σοφία", "σοφία"],
    ["кэш", "Очисти Кэш", "Кэш"],
    ["таблица", "Цены хранятся в таблице", "таблице"],
    ["файлами", "Это новый файл", "файл"],
    ["हिन्दी", "यह हिन्दी है", "हिन्दी"],
    ["缓存", "发布前先跑lint检查缓存", "缓存"],
    ["lint", "发布前先跑lint检查缓存", "lint"],
    ["存", "发布前先跑lint检查缓存", "存"],
    ["布", "发布前先跑lint检查缓存", "布"],
    ["キャッシュ", "毎回キャッシュを消す", "キャッシュ"],
    ["캐시", "배포 전에 캐시를 지워", "캐시"],
    ["api", "ＡＰＩ の説明", "ＡＰＩ"],
    ["shipped", "shipped🦀today", "shipped"],
    ["caching", "We cached it", "cached"],
    ["write", "She wrote it", "wrote"],
    ["kuber", "Moved to Kubernetes", "Kubernetes"],
    ["9fceb02", "Reverted 9fceb02d0ae598e95dc9", "9fceb02d0ae598e95dc9"],
  ])("%s in %j", (query, text, match) => {
    const { say, search } = scratchArchive();
    say("wanted", text);
    say("other", ["Plan c has a y axis", "OPS-17 took 204 seconds", "Edit src/b.ts"]);
    const [first] = search(query);
    expect([first.sessionId, marked(first)]).toEqual(["wanted", [match]]);
  });

  test("no query is an error, and any stored text finds itself", () => {
    const syntax = fc.constantFrom(
      ...`" ' * ^ : ( ) - + { } \\ AND OR NOT NEAR text İ ß ½ ™ \u0301 ー 々`.split(" "),
      " ",
    );
    const piece = fc.oneof(syntax, fc.string({ unit: "grapheme", maxLength: 3 }), fc.string({ maxLength: 4 }));
    const property = fc.property(fc.array(piece, { minLength: 1 }), (pieces) => {
      const text = pieces.join("");
      const { say, search } = scratchArchive();
      expect(search(text)).toEqual([]);
      say("one", text);
      expect(search(text)).toHaveLength(text.trim() ? 1 : 0);
    });
    fc.assert(property, { seed: 7, numRuns: 300 });
  });
});

describe("what comes first", () => {
  test("the very words, ahead of a session that is full of them and of a summary that quotes them", () => {
    const { say, search } = scratchArchive();
    say("busy", times(300, "The port of the staging host, and the proxy, in run #"));
    say("wanted", ["Hello", "Keep in mind that the staging proxy port is odd"]);
    say("wanted", "Said: the staging proxy port is odd", { role: "compaction" });
    expect(search("staging proxy port")[0]).toMatchObject({ sessionId: "wanted", role: "user" });
  });

  test("an old exact match, among more newer matches of each word than are read", () => {
    const { say, search } = scratchArchive();
    say("old", "Then the build cache failed");
    for (const word of ["build", "cache", "failed"]) say(word, times(10_500, `${word} #`));
    expect(search("build cache failed")[0].sessionId).toBe("old");
    expect(search("failed cache build")[0].sessionId).toBe("old");
    expect(listSessions(search("build", { sessionId: "ol" }))).toEqual(["old"]);
  });

  test("a session that has the other terms too", () => {
    const { say, search } = scratchArchive();
    say("wanted", ["The export is slow", "Which one?", "The payroll one"]);
    say("export", ["The export is slow", "Which one?", "The other one"]);
    say("payroll", ["The page is slow", "Which one?", "The payroll one"]);
    expect(search("payroll export")[0].sessionId).toBe("wanted");
  });

  test("each session's best, before one session's equals", () => {
    const { say, search } = scratchArchive();
    for (const id of ["a", "b", "c"]) say(id, times(20, "Webhook retry #"));
    expect(listSessions(search("webhook")).slice(0, 3)).toEqual(["c", "b", "a"]);
  });

  test("the subject, not the words that frame a question", () => {
    const { say, search } = scratchArchive();
    say("wanted", "Go with sharding");
    say("other", "Remind me tomorrow");
    expect(search("remind me about sharding")[0].sessionId).toBe("wanted");
  });

  test("the session at a date that the query names", () => {
    const { say, search } = scratchArchive();
    for (const day of ["2024-02-10", "2024-03-10", "2024-04-10"]) say(day, "Rolled the release back", { day });
    expect(search("release rolled back in March 2024")[0].sessionId).toBe("2024-03-10");
  });
});

test("a longer list only adds to the end of a shorter one, until every match is there", () => {
  const { say, search } = scratchArchive();
  for (let session = 0; session < 30; session++) say(`s${session}`, times(session + 10, "queue item #"));
  const ids = (limit) => search("queue item 12", { limit }).map(({ id }) => id);
  const all = ids(2000);
  expect(new Set(all).size).toBe(735);
  for (const limit of [7, 200, 450]) expect(ids(limit)).toEqual(all.slice(0, limit));
});

test("dates filter messages, not whole sessions", () => {
  const { say, search } = scratchArchive();
  for (const day of ["01", "02", "03"]) say("long", `deploy ${day}`, { day: `2024-05-${day}` });
  const filter = { since: Date.parse("2024-05-02T00:00"), until: Date.parse("2024-05-02T23:00") };
  expect(search("deploy", filter).map(({ snippet }) => snippet)).toEqual(["deploy 02"]);
});
