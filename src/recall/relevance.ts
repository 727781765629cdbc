import { queryTerms } from "../lib/language/search-terms.ts";
import { stem } from "../lib/language/stem.ts";
import { STOP_WORDS, VAGUE_WORDS } from "../lib/language/stop-words.ts";
import { memoize } from "../lib/memoize.ts";
import { wordList } from "../lib/text.ts";

/** A long prompt is mostly pasted material, and says what it wants at its start. */
const MAX_CHARACTERS = 1500;

/** Words that turn up in requests about anything, and those that frame a memory. Sharing them shows nothing. */
const COMMON_WORDS =
  wordList(`add always app approach avoid better break bug build call case change check code command continue correct
  create default done edit error everything example exist fail feature file fix follow function implement include
  instead issue keep let line list method move never next now ok okay open option page part path phase plan prefer problem
  project put read redacted remove repo result return right run see set show src step support task test thank ts
  update user value version work write yes`);
const COMMON_WEIGHT = 0.25;

const CLAUSE_BREAK = /[;:.,]\s|\s(?:unless|because|when|whenever|if|until|so|means|due to|caused by|[—–-])\s/i;

/** What a text is about: the weight of each of its stems. */
type Subject = Map<string, { word: string; weight: number }>;

const findStem = memoize(stem, 5000);
let commonStems: Set<string> | undefined;

export function readSubject(text: string): Subject {
  commonStems ??= new Set([...COMMON_WORDS, ...VAGUE_WORDS].map(stem));
  const subject: Subject = new Map();
  for (const word of queryTerms(text.slice(0, MAX_CHARACTERS))) {
    if (STOP_WORDS.has(word) || /^(.|\d\d)$/.test(word)) continue;
    const key = findStem(word);
    subject.set(key, { word, weight: commonStems.has(key) ? COMMON_WEIGHT : 1 });
  }
  return subject;
}

/** The words that could make a memory relevant to a subject. */
export function listTellingWords(subject: Subject): string[] {
  return [...subject.values()].filter(({ weight }) => weight === 1).map(({ word }) => word);
}

/**
 * How clearly a memory bears on a prompt; 0 unless it is clear. They must share much of what one of them is about,
 * and the longer the prompt, the more words it shares with anything by chance.
 */
export function scoreRelevance(prompt: Subject, memory: Subject): number {
  const common = [...memory].filter(([key]) => prompt.has(key)).map(([, entry]) => entry);
  const telling = common.filter(({ weight }) => weight === 1).length;
  const asked = weigh(prompt.values());
  const ofMemory = weigh(common) / weigh(memory.values());
  const ofPrompt = weigh(common) / asked;
  const isClear =
    (telling >= 1 && asked <= 6 && ofMemory + ofPrompt >= 0.85 && ofMemory >= 0.2) ||
    (telling >= 2 && asked <= 12 && (ofMemory >= 0.4 || ofPrompt >= 0.5)) ||
    (telling >= 3 && ofMemory >= (asked <= 25 ? 0.4 : 0.7));
  return isClear ? ofMemory + ofPrompt : 0;
}

/**
 * A note or finding names a symptom in one clause and explains it in the others, which a report of the symptom will not
 * mention. So the report must hold nearly all of one clause, with at least `leastTelling` words that are not common.
 */
export function scoreSymptom(report: Subject, diagnosis: string, leastTelling = 1): number {
  const scores = diagnosis
    .slice(0, MAX_CHARACTERS)
    .split(CLAUSE_BREAK)
    .map(readSubject)
    .map((clause) => {
      const common = [...clause].filter(([key]) => report.has(key)).map(([, entry]) => entry);
      const telling = common.filter(({ weight }) => weight === 1).length;
      const [ofClause, ofReport] = [weigh(common) / weigh(clause.values()), weigh(common) / weigh(report.values())];
      const isClear =
        common.length >= 2 &&
        telling >= leastTelling &&
        (ofClause >= 0.7 ? ofReport >= 0.25 || telling >= 3 : ofClause >= 0.3 && ofReport >= 0.8);
      return isClear ? (ofClause + ofReport) / 2 : 0;
    });
  return Math.max(0, ...scores);
}

function weigh(entries: Iterable<{ weight: number }>): number {
  return [...entries].reduce((sum, { weight }) => sum + weight, 0);
}
