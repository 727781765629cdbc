// The first step of reading: cuts text into words and gives each one spelling. Paths, flags and quoted commands stay whole.

import { memoize } from "../../lib/memoize.ts";
import { wordList } from "../../lib/text.ts";

export interface Word {
  /** As it was typed. */
  text: string;
  /** In lower case, with common typos corrected and contractions spelled out: "Dont" is "do not". */
  plain: string;
  /** Its offset in the text, once that is in Unicode's composed form. */
  start: number;
  /** Set inside backticks or quotes, and shared by the words of one quotation. */
  quotation?: number;
}

const UNSPACED = "\\u3040-\\u30ff\\u3400-\\u9fff";
const QUOTATIONS = [
  "`[^`\\n]{1,300}`",
  '"[^"\\n]{1,300}"',
  "“[^”\\n]{1,300}”",
  "「[^」\\n]{1,300}」",
  "(?<!\\S)'[^'\\n]{1,300}'(?!\\w)",
].join("|");
const PUNCTUATION = ",;!?()\\n。、—–";
const PLAIN_WORD = `[^\\s\`"“”«»¡¿${PUNCTUATION}${UNSPACED}]+`;
const PIECE = new RegExp(`(${QUOTATIONS})|[${PUNCTUATION}${UNSPACED}]|(${PLAIN_WORD})`, "g");

const BOLD = /(?<!\S)\*\*(?=[\w`])|(?<=[\w`.!:])\*\*/g;
const ITALIC = /^([*_])([a-z']+)\1$/i;
const ELISION = /^([dlns]'|qu')(.+)/i;
/** After these a lone dot is the current folder, as in `git add .`. */
const TAKES_DOT = /^(add|checkout|restore|-.*)$/;

const FULL_WIDTH = /[\uff01-\uff5e]/g;

const TYPOS: Record<string, string> = {
  always: "allways alwasy alway alwyas alwys awlays alwais alaways alwaus aways",
  never: "nevr nver neevr nevre nevar neva nerver",
  remember: "remeber rember rememeber remmeber remembr",
  prefer: "perfer preffer",
  please: "pls plz pleas",
  should: "shoud shold shuold",
  instead: "insted isntead intead",
  you: "u",
  "don't": "dont dnt do'nt",
  "doesn't": "doesnt",
  "shouldn't": "shouldnt",
  "mustn't": "mustnt",
  "can't": "cant",
  "won't": "wont",
  "let's": "lets",
  "I'm": "im",
  "every time": "everytime",
  "any time": "anytime",
};
const IRREGULAR: Record<string, string> = { "can't": "can not", "won't": "will not", "let's": "let us" };
const ENDINGS: Record<string, string> = {
  "n't": "not",
  re: "are",
  ll: "will",
  ve: "have",
  d: "would",
  m: "am",
  s: "is",
};
const CONTRACTION = /(n't)$|'(re|ll|ve|d|m)$|(?<=^(?:it|that|there|here|what))'(s)$/;
let corrections: Map<string, string> | undefined;

/** The word that a common typo stands for. */
export function correctTypo(word: string): string | undefined {
  corrections ??= new Map(Object.entries(TYPOS).flatMap(([to, typos]) => wordList(typos).map((typo) => [typo, to])));
  return corrections.get(word.toLowerCase());
}

function spellPlainly(text: string): string {
  const word = (correctTypo(text) ?? text).toLowerCase();
  if (!word.includes("'")) return word === "cannot" ? "can not" : word;
  return IRREGULAR[word] ?? word.replace(CONTRACTION, (_, not, verb, is) => ` ${ENDINGS[not ?? verb ?? is]}`);
}

/** Punctuation marks are words too. Chinese and Japanese come a character at a time. */
export function splitWords(text: string): Word[] {
  // Each replacement keeps the length, so that offsets stay true.
  const clean = text
    .normalize()
    .replace(FULL_WIDTH, (character) => character.normalize("NFKC"))
    .replace(/[‘’´]/g, "'")
    .replace(BOLD, "  ");
  const words: Word[] = [];
  for (const { 0: piece, 1: quoted, 2: bare, index: start } of clean.matchAll(PIECE)) {
    const add = (text: string, quotation?: number): void => {
      if (text)
        words.push({
          text,
          plain: quotation === undefined ? spellPlainly(text) : text.toLowerCase(),
          start,
          quotation,
        });
    };
    if (quoted) {
      for (const word of quoted.slice(1, -1).split(/\s+/)) add(word, start);
    } else if (/^\.\.?$/.test(piece) && clean[start - 1] === " " && TAKES_DOT.test(words.at(-1)?.text ?? "")) {
      add(".", -1);
      add(piece.slice(1));
    } else {
      let end = piece.length;
      while (bare && (piece[end - 1] === "." || piece[end - 1] === ":")) end--;
      const word = piece.slice(0, end).replace(ITALIC, "$2");
      for (const part of ELISION.exec(word)?.slice(1) ?? [word]) add(part);
      add(piece.charAt(end));
    }
  }
  return words;
}

/** Names whose ending is no inflection, and that would otherwise become another name. */
const UNINFLECTED = new Set(["https", "ftps", "less", "news", "staging", "windows", "rails", "vite"]);

/**
 * The key by which a word is compared: the word without its English inflection. Flags keep their case (`-d` is not `-D`).
 * Porter's stems, which suit search, would make one of "general" and "generated", and so merge rules that differ.
 */
export const toKey = memoize((text): string => {
  if (text.startsWith("-")) return text;
  const word = text.toLowerCase();
  if (!/^[a-z]{4,30}$/.test(word) || UNINFLECTED.has(word)) return word.replace(/^\.\/(?=.)|(?<=.)\/$/g, "");
  return word
    .replace(/ie[sd]$/, "y")
    .replace(/(?<![sui])s$/, "")
    .replace(/(?<=.{3})(ing|ed|e)$/, "")
    .replace(/(?<=..)([bgmnprt])\1$/, "$1");
}, 5000);

/** The keys of the words in a list, to compare with tokens' keys. */
export function keySet(list: string): Set<string> {
  return new Set(wordList(list).map(toKey));
}
