// How text is cut into words for FTS5, the same way for what is stored and what is asked.

export const FTS_TOKENIZER = "porter unicode61 remove_diacritics 2";

/** A word in lower case, and where it stands in its text. */
export interface SearchWord {
  text: string;
  start: number;
  end: number;
}

// Kana, Han and Hangul. Korean has spaces, but its particles join the word before them.
const UNSPACED = "\\u3005\\u3041-\\u3096\\u30a1-\\u30fa\\u30fc\\u3400-\\u9fff\\uac00-\\ud7a3\\u{20000}-\\u{323af}";
const UNSPACED_RUN = new RegExp(`[${UNSPACED}]+`, "gu");
const ONE_UNSPACED = new RegExp(`^[${UNSPACED}]$`, "u");

// Once symbols and unspaced runs stand apart, whatever is not ASCII belongs to a word.
const LETTER = "[a-zA-Z0-9\\x80-\\uffff]";
const INDEXED_WORD = new RegExp(`${LETTER}+`, "g");
const HUMP = /(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;
const HAS_HUMP = /[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}/;
// Anything longer is a hash or encoded data, whose humps mean nothing.
const CAMEL_CASE = `(?=[a-zA-Z0-9]{0,62}?(?:${HAS_HUMP.source}))[a-zA-Z0-9]{2,64}(?!${LETTER})`;
const SIGNED_LETTER = "[a-zA-Z](?:\\+\\+|#)";
const COMPOUND = new RegExp(`(?<!${LETTER})(?:${CAMEL_CASE}|${SIGNED_LETTER})`, "g");
const MAY_HOLD_COMPOUND = new RegExp(`${HAS_HUMP.source}|${SIGNED_LETTER}`);
const WHOLE_COMPOUND = new RegExp(`^(?:${CAMEL_CASE}|${SIGNED_LETTER})$`);

const NOT_ASCII = /[^\0-\x7f]/;
const ASCII_WORD = new RegExp(`${SIGNED_LETTER}|[a-zA-Z0-9]{1,1000}`, "g");
const SPACED_WORD = `[\\p{L}\\p{N}](?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}]){0,999}`;

let unicode: { symbol: RegExp; word: RegExp } | undefined;

/** Unicode's classes take milliseconds to compile, so ASCII text does without them. */
function unicodePatterns(): NonNullable<typeof unicode> {
  unicode ??= {
    // FTS5 takes an emoji newer than its tables for a letter.
    symbol: /[^\0-\x7f\p{L}\p{M}\p{N}]/gu,
    word: new RegExp(`([${UNSPACED}]+)|${SIGNED_LETTER}|${SPACED_WORD}`, "gu"),
  };
  return unicode;
}

/**
 * Text as it is indexed. `loadUser` is followed by `load` and `User`, and `c++` by a word for it. Chinese, Japanese
 * and Korean runs become overlapping pairs, and then their last character, so that every character starts a word.
 */
export function searchable(text: string): string {
  const spaced = NOT_ASCII.test(text)
    ? normaliseLetters(text).replace(UNSPACED_RUN, (run) => ` ${splitPairs(run).join(" ")} `)
    : text;
  const split = MAY_HOLD_COMPOUND.test(spaced)
    ? spaced.replace(COMPOUND, (word) => `${listCompoundForms(word).join(" ")} `)
    : spaced;
  // FTS5 does not know the lower case of every script.
  return split.toLowerCase();
}

/** Text without symbols, and with one spelling for each letter: full-width `Ａ` is `A`. */
export function normaliseLetters(text: string): string {
  return NOT_ASCII.test(text) ? text.replace(unicodePatterns().symbol, " ").normalize("NFKC") : text;
}

/** The words that the index is given for a text. Several times quicker than `splitSearchWords`, which also places them. */
export function listSearchWords(text: string): string[] {
  return searchable(text).match(INDEXED_WORD) ?? [];
}

/** The words that `searchable` gives the index, in the same order, each with its place in the text. */
export function splitSearchWords(text: string): SearchWord[] {
  const words: SearchWord[] = [];
  const add = (word: string, start: number, length = word.length): void => {
    words.push({ text: word.toLowerCase(), start, end: start + length });
  };
  const mayHoldCompound = MAY_HOLD_COMPOUND.test(text);
  const pattern = NOT_ASCII.test(text) ? unicodePatterns().word : ASCII_WORD;
  for (const match of text.matchAll(pattern)) {
    const word = match[0];
    let start = match.index;
    if (match[1]) {
      for (const pair of splitPairs(word)) {
        add(pair, start);
        start += (pair.codePointAt(0) ?? 0) > 0xffff ? 2 : 1;
      }
    } else if (mayHoldCompound && WHOLE_COMPOUND.test(word)) {
      const [whole = word, ...parts] = listCompoundForms(word);
      add(whole, start, word.length);
      for (const part of parts) {
        add(part, start);
        start += part.length;
      }
    } else add(word, start);
  }
  return words;
}

/** The distinct words of a query, in lower case. */
export function queryTerms(query: string): string[] {
  const words = splitSearchWords(normaliseLetters(query)).filter((word, index, all) => !endsRun(word, all[index - 1]));
  return [...new Set(words.map((word) => word.text))];
}

/** An FTS5 expression that matches any of the terms. Quoting keeps users' text from being read as syntax. */
export function matchAny(terms: string[]): string {
  return terms.map((term) => matchPhrase([term])).join(" OR ");
}

/** An FTS5 expression that matches the words in a row; with `open`, the last may be the start of a longer one. */
export function matchPhrase(words: string[], open = isHalfPair(words.at(-1) ?? "")): string {
  return `"${words.join(" ").replaceAll('"', '""')}"${open ? "*" : ""}`;
}

/** A single Chinese, Japanese or Korean character, which the index knows as the start of a pair. */
export function isHalfPair(word: string): boolean {
  return ONE_UNSPACED.test(word);
}

/** The last character of a run, which adds nothing to the pair before it. */
function endsRun(word: SearchWord, previous: SearchWord | undefined): boolean {
  return previous?.end === word.end && isHalfPair(word.text);
}

function splitPairs(run: string): string[] {
  return [...run].map((character, index, all) => character + (all[index + 1] ?? ""));
}

/** A compound as one word, then its parts. */
function listCompoundForms(compound: string): string[] {
  const letter = compound.charAt(0);
  if (compound.endsWith("++")) return [`${letter}plusplus`, letter];
  if (compound.endsWith("#")) return [`${letter}sharp`, letter];
  return [compound, ...compound.split(HUMP)];
}
