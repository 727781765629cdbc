// Gives each word its role, by the phrasebook of the text's language.

import { keyOf } from "./keys.ts";
import { CHINESE, JAPANESE } from "./phrasebooks/east-asian.ts";
import { ENGLISH } from "./phrasebooks/english.ts";
import { FRENCH, GERMAN, PORTUGUESE, SPANISH } from "./phrasebooks/european.ts";
import type { Phrasebook, Role } from "./phrasebooks/phrasebook.ts";
import { type Word, wordsOf } from "./words.ts";

export interface Token extends Word {
  role: Role | "term" | "pause" | "colon" | "stop";
  /** The same for a word's inflections and synonyms. */
  key: string;
}

export interface Reading {
  tokens: Token[];
  verbLast: boolean;
}

type Sense = Pick<Token, "role" | "key">;

interface Match {
  /** In words. */
  length: number;
  sense?: Sense;
}

/** Phrases by their words. A phrase's beginnings are there too, without a sense, so that a search knows to go on. */
type Lexicon = Map<string, Sense | undefined>;

const MARKS: [string[], Token["role"]][] = [
  [[",", "(", ")", "、", "—", "–", "-"], "pause"],
  [[":"], "colon"],
  [[".", ";", "!", "?", "。", "\n"], "stop"],
];
const KANA = /[\u3040-\u30ff]/;
const HAN = /[\u3400-\u9fff]/;

const lexicons = new Map<Phrasebook, Lexicon>();

export function tokensOf(text: string): Reading {
  const words = wordsOf(text);
  if (KANA.test(text)) return read(words, JAPANESE);
  if (HAN.test(text)) return read(words, CHINESE);
  let best = read(words, ENGLISH);
  if (best.tokens.some(isPlainlyEnglish)) return best;
  for (const phrasebook of [SPANISH, PORTUGUESE, FRENCH, GERMAN]) {
    const reading = read(words, phrasebook);
    if (countUnknown(reading) < countUnknown(best)) best = reading;
  }
  return best;
}

const isPlainlyEnglish = (token: Token): boolean => /^(always|never|don't|not|the|should|please)$/i.test(token.text);

function countUnknown({ tokens }: Reading): number {
  return tokens.filter((token) => token.role === "term" && token.key === keyOf(token.text)).length;
}

function read(words: Word[], phrasebook: Phrasebook): Reading {
  const lexicon = lexiconOf(phrasebook);
  const tokens: Token[] = [];
  for (let start = 0; start < words.length; ) {
    const { length, sense }: Match = isOrdinaryStop(words, start)
      ? { length: 1 }
      : longestPhrase(words, start, lexicon);
    const phrase = words.slice(start, start + length);
    const text = phrase.map((word) => word.text).join(" ");
    tokens.push({ text, quotation: phrase[0]?.quotation, role: sense?.role ?? "term", key: sense?.key ?? keyOf(text) });
    start += length;
  }
  return { tokens, verbLast: phrasebook.verbLast ?? false };
}

/** "Stop using yarn" forbids; "stop the server" and "docker stop" do not. */
function isOrdinaryStop(words: Word[], index: number): boolean {
  return /^(stop|quit)$/i.test(words[index]?.text ?? "") && !/ing$|^force$/i.test(words[index + 1]?.text ?? "");
}

function longestPhrase(words: Word[], start: number, lexicon: Lexicon): Match {
  const quotation = words[start]?.quotation;
  let longest: Match = { length: 1 };
  let phrase = "";
  for (let end = start; end < words.length && words[end]?.quotation === quotation; end++) {
    phrase += `${words[end]?.text.toLowerCase()} `;
    if (!lexicon.has(phrase)) break;
    const sense = lexicon.get(phrase);
    // Quoted words are what the rule is about, never its grammar.
    if (sense && (quotation === undefined || sense.role === "term")) longest = { length: end - start + 1, sense };
  }
  return longest;
}

function lexiconOf(phrasebook: Phrasebook): Lexicon {
  const built = lexicons.get(phrasebook);
  if (built) return built;
  const lexicon: Lexicon = new Map();
  const define = (phrase: string, sense: Sense): void => {
    let beginning = "";
    for (const word of HAN.test(phrase) || KANA.test(phrase) ? phrase : phrase.split(" ")) {
      beginning += `${word} `;
      if (!lexicon.has(beginning)) lexicon.set(beginning, undefined);
    }
    lexicon.set(beginning, sense);
  };
  for (const [marks, role] of MARKS) for (const mark of marks) define(mark, { role, key: mark });
  for (const [role, phrases] of Object.entries(phrasebook.roles)) {
    for (const phrase of phrases.split(/,\s+/)) define(phrase, { role: role as Role, key: role });
  }
  for (const [term, phrases] of Object.entries(phrasebook.synonyms)) {
    for (const phrase of phrases.split(/,\s+/)) define(phrase, { role: "term", key: keyOf(term) });
  }
  lexicons.set(phrasebook, lexicon);
  return lexicon;
}
