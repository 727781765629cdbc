// Cuts text into words, keeping paths, flags and quoted commands whole.

export interface Word {
  /** As it was typed. */
  text: string;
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

/** Punctuation marks are words too. Chinese and Japanese come a character at a time. */
export function wordsOf(text: string): Word[] {
  const clean = text.normalize("NFKC").replace(/[‘’]/g, "'").replace(BOLD, "");
  const words: Word[] = [];
  for (const { 0: piece, 1: quoted, 2: plain, index } of clean.matchAll(PIECE)) {
    if (quoted) words.push(...quotedWords(quoted, index));
    else if (!plain) words.push({ text: piece });
    else if (/^\.\.?$/.test(plain) && TAKES_DOT.test(words.at(-1)?.text ?? "")) words.push(...dotWords(plain));
    else words.push(...plainWords(plain));
  }
  return words;
}

function quotedWords(quoted: string, quotation: number): Word[] {
  const inside = quoted.slice(1, -1).match(/\S+/g) ?? [];
  return inside.map((text) => ({ text, quotation }));
}

function dotWords(dots: string): Word[] {
  const folder = { text: ".", quotation: -1 };
  return dots === "." ? [folder] : [folder, { text: "." }];
}

function plainWords(plain: string): Word[] {
  let end = plain.length;
  while (plain[end - 1] === "." || plain[end - 1] === ":") end--;
  const word = plain.slice(0, end).replace(ITALIC, "$2");
  const parts = ELISION.exec(word)?.slice(1) ?? [word];
  return [...parts, plain.charAt(end)].filter(Boolean).map((text) => ({ text }));
}
