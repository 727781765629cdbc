// The keys by which the terms of rules are compared. Porter's stems, which suit search, would make one of "general" and
// "generated", and so merge rules that differ.

import { wordList } from "../../lib/text.ts";

/** Names whose ending is no inflection, and that would otherwise become another name. */
const UNINFLECTED = new Set(["https", "ftps", "less", "news", "staging", "windows", "rails", "vite"]);

/** A word without its English inflection. Flags keep their case (`-d` is not `-D`); paths lose only their framing. */
export function keyOf(text: string): string {
  if (text.startsWith("-")) return text;
  const word = text.toLowerCase();
  if (!/^[a-z]{4,30}$/.test(word) || UNINFLECTED.has(word)) return word.replace(/^\.\/(?=.)|(?<=.)\/$/g, "");
  return word
    .replace(/ie[sd]$/, "y")
    .replace(/(?<![sui])s$/, "")
    .replace(/(?<=.{3})(ing|ed|e)$/, "")
    .replace(/(?<=..)([bgmnprt])\1$/, "$1");
}

/** The keys of the words in a list, to compare with tokens' keys. */
export function keysOf(list: string): Set<string> {
  return new Set(wordList(list).map(keyOf));
}
