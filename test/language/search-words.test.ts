import { DatabaseSync } from "@photostructure/sqlite";
import fc from "fast-check";
import { expect, test } from "vitest";
import { formatDay } from "../../src/lib/clock.ts";
import { findPeriodsInText } from "../../src/lib/language/periods.ts";
import { FTS_TOKENIZER, searchable, splitSearchWords } from "../../src/lib/language/search-terms.ts";
import { makeSnippet } from "../../src/lib/language/snippet.ts";
import { stem } from "../../src/lib/language/stem.ts";

function indexed(text) {
  const db = new DatabaseSync(":memory:");
  db.exec(`CREATE VIRTUAL TABLE t USING fts5(text, tokenize = '${FTS_TOKENIZER}');
    CREATE VIRTUAL TABLE words USING fts5vocab(t, instance)`);
  db.prepare("INSERT INTO t VALUES (?)").run(searchable(text));
  const rows = db.prepare("SELECT term FROM words ORDER BY offset").all();
  db.close();
  return rows.map(({ term }) => term);
}

test("code sees the words and stems that the index holds", () => {
  const roots = "cach rel hop fil agre sens generat nation happ control adopt sk tr condit".split(" ");
  const endings = "e s es ed ing ping ling y ies ation ational ization iveness fulness alism ement ion ical ably".split(
    " ",
  );
  const text = `${roots.flatMap((root) => endings.map((ending) => root + ending)).join(" ")}
    loadHTMLPage v2Beta max_age src/a.ts c++ F# 先跑lint检查𠮷 캐시를 it's`;
  expect(splitSearchWords(text).map((word) => stem(word.text))).toEqual(indexed(text));
});

test.each([
  ["the outage on 3 March 2024", "2024-03-03", "2024-03-03"],
  ["Mar 3rd, 2024", "2024-03-03", "2024-03-03"],
  ["2024-02", "2024-02-01", "2024-02-29"],
  ["what broke in May?", "2025-05-01", "2025-05-31"],
  ["during 2023", "2023-01-01", "2023-12-31"],
  ["yesterday", "2025-06-10", "2025-06-10"],
  ["last week", "2025-06-02", "2025-06-08"],
  ["last month", "2025-05-01", "2025-05-31"],
  ["last Wednesday", "2025-06-04", "2025-06-04"],
  ["two weeks ago", "2025-05-25", "2025-05-31"],
])("%s runs from %s to %s", (text, first, last) => {
  const [[from, to]] = findPeriodsInText(text, Date.parse("2025-06-11T15:00"));
  expect([formatDay(from), formatDay(to - 1)]).toEqual([first, last]);
});

test.each(["it may fail", "port 2020", "the last test"])("%s names no date", (text) => {
  expect(findPeriodsInText(text, Date.now())).toEqual([]);
});

test("a snippet is one short, harmless line that marks its match", () => {
  const around = fc.array(fc.constantFrom("🦀", "word", " ", "\n\t", "\u001b[2J", "\u202e", "缓"), {
    maxLength: 400,
    size: "max",
  });
  const property = fc.property(around, around, (before, after) => {
    const start = before.join("").length;
    const { snippet, highlights } = makeSnippet(`${before.join("")}NEEDLE${after.join("")}`, [[start, start + 6]]);
    expect(highlights.map((span) => snippet.slice(...span))).toEqual(["NEEDLE"]);
    expect(snippet).not.toMatch(/[\p{Cc}\p{Cs}\ufffd\u202e]/u);
    expect(snippet.length).toBeLessThan(350);
  });
  fc.assert(property, { seed: 1 });
});
