// Porter's algorithm (1980), as FTS5 applies it, so that code can tell which words the index took to be the same.

const DERIVED = suffixes(
  "ational:ate tional:tion enci:ence anci:ance izer:ize logi:log bli:ble alli:al entli:ent eli:e ousli:ous " +
    "ization:ize ation:ate ator:ate alism:al iveness:ive fulness:ful ousness:ous aliti:al iviti:ive biliti:ble",
);
const ADJECTIVAL = suffixes("icate:ic ative: alize:al iciti:ic ical:ic ful: ness:");
const RESIDUAL = suffixes(
  "al: ance: ence: er: ic: able: ible: ant: ement: ment: ent: ou: ism: ate: iti: ous: ive: ize:",
);
const SHORTEST = 3;
const LONGEST = 64;

/** The stem of a word in lower case: `caching`, `cached` and `caches` all give `cach`. */
export function stem(word: string): string {
  if (word.length < SHORTEST || word.length > LONGEST) return word;
  let rest = withoutTense(withoutPlural(word));
  if (rest.endsWith("y") && hasVowel(rest.slice(0, -1))) rest = `${rest.slice(0, -1)}i`;
  rest = replaceSuffix(replaceSuffix(rest, DERIVED, 1), ADJECTIVAL, 1);
  rest = replaceSuffix(rest, /[st]ion$/.test(rest) ? [["ion", ""]] : RESIDUAL, 2);
  return tidied(rest);
}

function withoutPlural(word: string): string {
  if (/.(?:ss|i)es$/.test(word)) return word.slice(0, -2);
  return /[^s]s$/.test(word) ? word.slice(0, -1) : word;
}

function withoutTense(word: string): string {
  if (/.eed$/.test(word)) return syllables(word.slice(0, -3)) > 0 ? word.slice(0, -1) : word;
  const root = word.replace(/(?:ed|ing)$/, "");
  if (root === word || !hasVowel(root)) return word;
  if (/.(?:at|bl|iz)$/.test(root)) return `${root}e`;
  if (/([^aeioulsz])\1$/.test(root)) return root.slice(0, -1);
  return syllables(root) === 1 && endsShort(root) ? `${root}e` : root;
}

function replaceSuffix(word: string, table: string[][], fewestSyllables: number): string {
  const [suffix, replacement] = table.find((entry) => word.endsWith(entry[0] ?? "")) ?? [];
  if (!suffix) return word;
  const root = word.slice(0, -suffix.length);
  return syllables(root) >= fewestSyllables ? root + replacement : word;
}

function tidied(word: string): string {
  const root = word.slice(0, -1);
  const silentE = word.endsWith("e") && syllables(root) > (endsShort(root) ? 1 : 0);
  const rest = silentE ? root : word;
  return rest.endsWith("ll") && syllables(rest) > 1 ? rest.slice(0, -1) : rest;
}

/** A word as vowels and consonants: `toy` is `cvc`, `syzygy` is `cvcvcv`. */
function shape(word: string): string {
  let kinds = "";
  for (const letter of word) kinds += "aeiou".includes(letter) || (letter === "y" && kinds.endsWith("c")) ? "v" : "c";
  return kinds;
}

function syllables(word: string): number {
  return shape(word).split("vc").length - 1;
}

function hasVowel(word: string): boolean {
  return shape(word).includes("v");
}

function endsShort(word: string): boolean {
  return shape(word).endsWith("cvc") && !/[wxy]$/.test(word);
}

function suffixes(table: string): string[][] {
  return table.split(" ").map((pair) => pair.split(":"));
}
