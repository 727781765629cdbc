import { memoize } from "../memoize.ts";
import type { MatchRange } from "./matcher.ts";
import {
  isHalfPair,
  matchPhrase,
  normaliseLetters,
  queryTerms,
  type SearchWord,
  splitSearchWords,
} from "./search-terms.ts";
import { listIrregularForms, stem } from "./stem.ts";
import { STOP_WORDS, VAGUE_WORDS } from "./stop-words.ts";

/** Something that a query asks for: a word in any of its forms, or words in a row such as a path. */
export interface Term {
  /** Any of these runs of words is a match. The first is what was typed. */
  forms: string[][];
  /** Whether the last word may be the start of a longer one. */
  open: boolean;
  /** What it counts for, whatever its rarity: 1, or less for a vague word. */
  emphasis: number;
}

/** Where a term was met in a text. */
export interface Occurrence {
  /** Its index among the terms. */
  term: number;
  /** Which word of the text it starts at. */
  position: number;
  /** The stems of the words that it covers. */
  keys: string[];
  /** False for another form of the word than the one typed, unless it is only its plural. */
  asTyped: boolean;
}

const MAX_WORDS = 22;
/** An index walks the matches of each word in a phrase, however common, so phrases are the dearest terms. */
const MAX_PHRASES = 2;
const MAX_PHRASE_WORDS = 24;
const SHORTEST_WORD_START = 4;
const REMEMBERED_WORDS = 5000;
const VAGUE = 0.3;
/** Text in quotes, or between spaces. */
const CHUNK = /"[^"]*"|`[^`]*`|\S+/g;
const CONTRACTION = /['’](?:s|t|d|m|ll|re|ve)\b/gi;

/** The index stems only English, so a Cyrillic word is looked for by what comes before its ending. */
const CYRILLIC_ROOT = /^([а-яёіїєґ]{3,}?)(?:[аяиыі]ми|[ое](?:го|му|[вм])|[аяиыі][мх]|[аеиоуыюяёіїєйь]{0,3})$/;

const memoizedKey = memoize(toKey, REMEMBERED_WORDS);

/** The terms of a query, in its order. Stop words count only when there is nothing else. */
export function parseQuery(query: string): Term[] {
  const all = queryTerms(query);
  const telling = all.filter((word) => !STOP_WORDS.has(word));
  const vague = new Set(VAGUE_WORDS.map(stem));
  const words = (telling.length > 0 ? telling : all).map((word): Term => {
    const root = CYRILLIC_ROOT.exec(word)?.[1];
    if (root) return { forms: [[root]], open: true, emphasis: 1 };
    const forms = [word, ...listIrregularForms(word).filter((form) => stem(form) !== stem(word))];
    const emphasis = forms.some((form) => vague.has(stem(form))) ? VAGUE : 1;
    return { forms: forms.map((form) => [form]), open: isHalfPair(word), emphasis };
  });
  const joined = (query.replace(CONTRACTION, "").match(CHUNK) ?? []).flatMap((chunk) => parsePhrase(chunk) ?? []);
  const distinct = new Map(
    [...mostTelling(words, MAX_WORDS), ...mostTelling(joined, MAX_PHRASES)].map((term) => [
      term.forms.flat().map(toKey).sort().join(" "),
      term,
    ]),
  );
  return [...distinct.values()];
}

/** A text's words in a row as one term, if it has several. */
export function parsePhrase(text: string): Term | undefined {
  const all = splitSearchWords(normaliseLetters(text));
  // `loadUser` is indexed whole and then in parts. The parts alone also find `load_user` and `reloadUserList`.
  const leadsItsParts = all[0] !== undefined && all[0].start === all[1]?.start;
  const words = all.slice(Number(leadsItsParts), MAX_PHRASE_WORDS).map((word) => word.text);
  if (words.length < 2) return undefined;
  return { forms: [words], open: isHalfPair(words.at(-1) ?? ""), emphasis: 1 };
}

/** The FTS5 expression for a term. */
export function toFtsExpression({ forms, open }: Term): string {
  return `(${forms.map((words) => matchPhrase(words, open)).join(" OR ")})`;
}

/** Asks an index for a term. A word that it does not know may be the start of one: `kuber`, or a commit's first digits. */
export function lookUpTerm(term: Term, matching: (expression: string) => number[]): Term & { matches: number[] } {
  const matches = matching(toFtsExpression(term));
  const [word = "", ...others] = term.forms.flat();
  const mayBeWordStart = !term.open && others.length === 0 && word.length >= SHORTEST_WORD_START;
  return matches.length === 0 && mayBeWordStart ? lookUpTerm({ ...term, open: true }, matching) : { ...term, matches };
}

/** Makes a function that finds the terms among a text's words as the index would, in order. */
export function createTermFinder(terms: Term[]): (words: string[]) => Occurrence[] {
  const patterns = terms.flatMap(({ forms, open }, term) =>
    forms.map((words) => ({ term, open, keys: words.map(toKey), typed: singular(forms[0]?.[0] ?? "") })),
  );
  // Stemming is the cost here, and it keeps a word's first letter.
  const initials = new Set(patterns.flatMap(({ keys }) => keys.map((key) => key.charAt(0))));
  const wanted = new Set(patterns.flatMap(({ keys }) => keys));
  const isOpen = patterns.some(({ open }) => open);
  // "" stands for a word that is in no term.
  const findKey = (word: string): string => {
    const key = word < "\x80" && !initials.has(word.charAt(0)) ? "" : memoizedKey(word);
    return isOpen || wanted.has(key) ? key : "";
  };

  return (words) => {
    const found = words.map(findKey);
    const occurrences: Occurrence[] = [];
    found.forEach((key, position) => {
      if (key === "") return;
      for (const { term, keys, open, typed } of patterns) {
        if (!startsAt(found, position, keys, open)) continue;
        const asTyped = open || keys.length > 1 || singular(words[position] ?? "") === typed;
        occurrences.push({ term, position, keys, asTyped });
      }
    });
    return occurrences;
  };
}

/** Makes a function that tells where the terms stand in a text, in order. */
export function createHighlighter(terms: Term[]): (text: string) => MatchRange[] {
  const find = createTermFinder(terms);
  return (text) => {
    const words = splitSearchWords(text);
    return find(words.map((word) => word.text)).map(({ position, keys }) => {
      const last = words[position + keys.length - 1] as SearchWord;
      const lastKey = keys.at(-1) ?? "";
      return [(words[position] as SearchWord).start, isHalfPair(lastKey) ? last.start + lastKey.length : last.end];
    });
  };
}

function startsAt(found: string[], position: number, keys: string[], open: boolean): boolean {
  return keys.every((key, offset) => {
    const word = found[position + offset];
    return open && offset === keys.length - 1 ? word?.startsWith(key) : word === key;
  });
}

function singular(word: string): string {
  return word.replace(/s$/, "");
}

/** What a word shares with its inflections and its spellings without accents. */
function toKey(word: string): string {
  return stem(
    word
      .normalize("NFKD")
      .replace(/[\u0300-\u036f]/g, "")
      .normalize("NFC"),
  );
}

/** Keeps a long query affordable. Without counting them, the longer words are the likelier to be rare. */
function mostTelling(terms: Term[], count: number): Term[] {
  const promise = ({ forms, emphasis }: Term): number => emphasis * (forms[0]?.join("").length ?? 0);
  const kept = new Set(terms.toSorted((a, b) => promise(b) - promise(a)).slice(0, count));
  return terms.filter((term) => kept.has(term));
}
