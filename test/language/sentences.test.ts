import { expect, test } from "vitest";
import { splitSentences } from "../../src/lib/language/sentences.ts";

test.each([
  ["One. Two!  Three?! four", ["One.", "Two!", "Three?!", "four"]],
  ["first\r\n\r\nsecond\n", ["first", "second"]],
  ['He said "stop." Then left.', ['He said "stop."', "Then left."]],
  ["用中文。不要提交！好", ["用中文。", "不要提交！", "好"]],
  [" \n ", []],
])("%j splits", (text, sentences) => expect(splitSentences(text)).toEqual(sentences));

test.each([
  "Keep .env and src/a.ts at v1.2 please.",
  "Use a linter, e.g. Biome.",
  "1. Run it.",
  "Run `echo a. B` first.",
  "never run git add . here",
  "logs, dumps etc. stay out",
])("%j stays whole", (text) => expect(splitSentences(text)).toEqual([text]));
