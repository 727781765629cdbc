// The second step of reading: gives each word or set phrase its role, by the phrasebook of the text's language.

import { CHINESE, JAPANESE } from "./phrasebooks/east-asian.ts";
import { ENGLISH } from "./phrasebooks/english.ts";
import { FRENCH, GERMAN, PORTUGUESE, SPANISH } from "./phrasebooks/european.ts";
import type { Link, Phrasebook, WordRole } from "./phrasebooks/phrasebook.ts";
import { splitWords, toKey, type Word } from "./words.ts";

export interface Token extends Word {
  role: WordRole | "term" | "pause" | "colon" | "stop";
  /** The same for a word's inflections and synonyms. */
  key: string;
}

const PREPOSITIONS = new Set(["in", "to", "from", "with"]);
/** These open a clause of their own, whose verbs and negations are not the rule's. */
const CONDITIONS = new Set(["before", "after", "without", "when", "unless"]);

export const isCondition = (role: string | undefined): boolean => CONDITIONS.has(role ?? "");
export const isLink = (role: string | undefined): role is Link => PREPOSITIONS.has(role ?? "") || isCondition(role);
export const isTerm = (token: Token): boolean => token.role === "term";

interface Reading {
  tokens: Token[];
  phrasebook: Phrasebook;
}

type Sense = Pick<Token, "role" | "key">;

/** Phrases by their words. A phrase's beginnings are there too, without a sense, so that a search knows to go on. */
type Lexicon = Map<string, Sense | undefined>;

const MARKS: [string[], Token["role"]][] = [
  [[",", "(", ")", "、", "—", "–", "-", "…"], "pause"],
  [[":"], "colon"],
  [[".", ";", "!", "?", "。", "\n"], "stop"],
];
const KANA = /[\u3040-\u30ff]/;
const HAN = /[\u3400-\u9fff]/;

const lexicons = new Map<Phrasebook, Lexicon>();

const PLAINLY_ENGLISH = /^(?:always|never|do not|not|the|should|must|please|you|we|this|that|is|it|and|to|with|for)$/;
/** An interjection is one only before these: "wait, use pnpm", but not "wait for CI". */
const AFTER_INTERJECTION = new Set(["pause", "colon", "stop", "filler", "interjection", "always", "never", "use"]);

/** The tokens of a text, in whichever language leaves the fewest words unknown. */
export function tokenise(text: string): Reading {
  const words = splitWords(text);
  if (KANA.test(text)) return read(words, JAPANESE);
  if (HAN.test(text)) return read(words, CHINESE);
  let best = read(words, ENGLISH);
  if (words.some(({ plain }) => PLAINLY_ENGLISH.test(plain))) return best;
  const foreign = words.map((word) => ({ ...word, plain: word.text.toLowerCase() }));
  for (const phrasebook of [SPANISH, PORTUGUESE, FRENCH, GERMAN]) {
    const reading = read(foreign, phrasebook);
    if (countUnknown(reading) < countUnknown(best)) best = reading;
  }
  return best;
}

function countUnknown({ tokens }: Reading): number {
  return tokens.filter((token) => token.role === "term" && token.key === toKey(token.text)).length;
}

function read(words: Word[], phrasebook: Phrasebook): Reading {
  const lexicon = lexicons.get(phrasebook) ?? buildLexicon(phrasebook);
  const tokens: Token[] = [];
  for (let index = 0; index < words.length; ) {
    const [length, sense] = findLongestPhrase(words, index, lexicon);
    let { text, plain, start, quotation } = words[index] as Word;
    for (const word of words.slice(index + 1, index + length)) {
      text += ` ${word.text}`;
      plain += ` ${word.plain}`;
    }
    tokens.push({ text, plain, start, quotation, role: sense?.role ?? "term", key: sense?.key ?? toKey(text) });
    index += length;
  }
  for (const [index, token] of tokens.entries()) {
    if (token.role !== "interjection") continue;
    const standsApart = [tokens[index - 1], tokens[index + 1]].every((word) =>
      AFTER_INTERJECTION.has(word?.role ?? "stop"),
    );
    const isObject = /^(?:always|never|use)$/.test(tokens[index - 1]?.role ?? "");
    Object.assign(token, standsApart && !isObject ? { role: "filler" } : { role: "term", key: toKey(token.text) });
  }
  return { tokens, phrasebook };
}

function findLongestPhrase(words: Word[], start: number, lexicon: Lexicon): [length: number, sense?: Sense] {
  const { plain, quotation } = words[start] as Word;
  let longest: [number, Sense?] = [1];
  // "Stop using yarn" forbids; "stop the server" and "docker stop" do not.
  if ((plain === "stop" || plain === "quit") && !/ing$|^force$/.test(words[start + 1]?.plain ?? "")) return longest;
  let phrase = "";
  for (let end = start; end < words.length && words[end]?.quotation === quotation; end++) {
    phrase += `${words[end]?.plain} `;
    if (!lexicon.has(phrase)) break;
    const sense = lexicon.get(phrase);
    // Quoted words are what the rule is about, never its grammar.
    if (sense && (quotation === undefined || sense.role === "term")) longest = [end - start + 1, sense];
  }
  return longest;
}

function buildLexicon(phrasebook: Phrasebook): Lexicon {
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
    for (const phrase of phrases.split(/,\s+/)) define(phrase, { role: role as WordRole, key: role });
  }
  for (const [term, phrases] of Object.entries(phrasebook.synonyms)) {
    for (const phrase of phrases.split(/,\s+/)) define(phrase, { role: "term", key: toKey(term) });
  }
  lexicons.set(phrasebook, lexicon);
  return lexicon;
}
