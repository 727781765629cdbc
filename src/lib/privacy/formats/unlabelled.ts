// Secrets that are known by their own shape.

import { wordList } from "../../text.ts";
import { isFunctionWord, isScrambled } from "../literals.ts";
import { anyLiteral, atLeast, lineBefore, type SecretFormat, secretIf } from "./format.ts";

/** A hash, an id or a public key, by the label before it or by its own prefix. */
const PUBLIC_LABEL =
  /(?:(?:\b|_)(?:u?u?ids?|identifier|list(?==)|sha\d*|md5|hash|digest|checksum|integrity|commit|etag|fingerprint|nonce|cursor|revision|h1|base64|ssh-\w+|nistp\d+|pub(?:lic)?[ _]?key|address|[a-z]{1,3}clid|utm_\w+)|(?<=[a-z])(?:Id|ID|Hash))(?: is)?\W{1,6}$/;
const PUBLIC_PREFIX =
  /^(?:sha\d+|md5|pk|id|toolu|srvtoolu|msg|req|call|chatcmpl|resp|run|thread|asst|file|sess(?:ion)?|user|org|team|proj|prj|dpl|evt|cus|price|prod|sub|acct|pi|ch|in|txn|trace|build|cache|diff)[_-](?!\w+_secret_)|^(?:0[0-7][\dA-HJKMNP-TV-Z]{24}|c[a-z\d]{24}|0x[\da-fA-F]+|(?:Qm|bafy|age1)\w{44,58}|_Z[NK]\w+)$/;
const PATH = /(?:^\/?[a-z]{3}|(?:^|\/)[.~]?[A-Za-z][a-z._-]{3,})\/|\/[a-z][a-z._-]{3,}$|^~\/|\.[a-z][a-z\d]{1,4}$/;
/** An address that grants access to whoever has it. */
const SECRET_LINK = /:\/\/\S*(?:secret|hook|token|passw|pwpush|privnote|reset|invite|magic|\/deploy\/|infura|alchemy)/i;
const WORD_OR_NUMBER = /^(?:[A-Z]?[a-z]{1,12}\d{0,2}|[A-Z]{1,8}|[\da-f]+|[\dA-F]+|[\dTZ]+|[Xx]+)$/;

function isRandomToken(token: string, { input, index }: RegExpExecArray): boolean {
  const head = token.slice(0, 400);
  // Most long tokens are paths and names, which this rules out quickly.
  if (!/[A-Za-z]\d|\d[A-Za-z]|[A-Z]{2}[a-z]|[a-z][A-Z][a-z]?[A-Z]|[A-Z]{20}|[a-z]{20}/.test(head)) return false;
  const drawn = head
    .split(/[^A-Za-z\d]/)
    .filter((run) => !WORD_OR_NUMBER.test(run) && (run.length < 24 || isScrambled(run)));
  // Hex alone is a hash. With a provider's short prefix or suffix it is a token.
  const isMarkedHex =
    /^[A-Za-z][A-Za-z\d]{1,9}(?:[_-][a-z\d]{1,4}){0,2}[_-](?:[\da-f]{24}-)?[\da-f]{32,}(?:-\w{16})?$|^[\da-f]{32}-[a-z]{2}\d+$/.test(
      head,
    );
  const material = drawn.join("-");
  // Symbols cut a short token into pieces that pass for words, so what is left must be all the more unlike a name.
  const isJumbled =
    /[A-Z]/.test(material) && /[a-z]/.test(material) && 2 * material.length >= head.length && isScrambled(head, 10);
  const isLong = drawn.join("").length >= 18 && /[A-Za-z\d]{8}/.test(material);
  if (!isMarkedHex && !isJumbled && !(isLong && isScrambled(material))) return false;
  const before = lineBefore(input, index);
  if (PUBLIC_PREFIX.test(head) || PUBLIC_LABEL.test(before) || PUBLIC_LABEL.test(before.toLowerCase())) return false;
  if (/BEGIN (?:PUBLIC KEY|CERTIFICATE)[\w+/=\s-]*$/.test(input.slice(Math.max(0, index - 2500), index))) return false;
  const isBase64 = /\+|=$/.test(head) && !/[.-]/.test(head);
  return (
    isBase64 ||
    !(PATH.test(head) || /:\/\/[^\s?]*$|\\[\w .-]+\\$/.test(before) || /:\/\/$/.test(before + head.slice(0, 2)))
  );
}

/** The check digit that every payment card has. */
function passesLuhn(number: string): boolean {
  const digits = [...number.replace(/\D/g, "")].reverse().map(Number);
  return digits.reduce((sum, digit, at) => sum + (at % 2 ? (digit * 2) % 9 || digit : digit), 0) % 10 === 0;
}

/** Wallets draw 12 to 24 words from a list that has few function words and no plurals or past tenses. */
function isSeedPhrase(phrase: string): boolean {
  const words = phrase.match(/[a-z]+/g) ?? [];
  const grammar = words.filter((word) => isFunctionWord(word) || /[^sui]s$|[^e]ed$/.test(word));
  return words.length >= 12 && grammar.length <= words.length / 6 && !/\b(?:the|and|for|with|are)\b/.test(phrase);
}

/** These are tokens even when cut short, or inside a path. Any other provider's are found by being random. */
const TOKEN_PREFIXES = wordList("ghp_ gho_ ghs_ github_pat_ glpat- sk-ant- sk_live_ sk_test_ xoxb- xoxp- AKIA AIza");

const SEED_WORD = String.raw`(?:\d\d?[.)] ?)?[a-z]{3,8}\b`;
const SEED_WORDS = String.raw`(?<secret>${SEED_WORD}(?:,?\s${SEED_WORD}){11,23})`;

const BASE64 = "[A-Za-z0-9+/=]";
const KEY_LABEL = "[A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{4,5}";
/** Between two lines of a key: real or escaped line breaks, indentation, a quoted reply's `>`. */
const GAP = String.raw`(?:[\s>]|\\{1,4}[nr]){1,40}`;
const KEY_HEADER = String.raw`${GAP}(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\"']{1,100}`;
/** The short last line is told from a word of prose by its padding, or by the end marker. */
const KEY_LINES = `(?:(?:${GAP})?${BASE64}{16,8000}(?!${BASE64})){1,400}(?:${GAP}[A-Za-z0-9+/]{2,15}={1,2})?`;
const KEY_END = `(?:${GAP}${BASE64}{1,15}){0,2}(?:${GAP})?-{4,5} ?END ${KEY_LABEL}`;

export const UNLABELLED_SECRETS: SecretFormat[] = [
  {
    name: "Random token",
    minRun: 20,
    keywords: [],
    pattern: String.raw`(?<![\w+/~-])[\w+/~-]${atLeast(19, String.raw`[\w+/~.-]`)}={0,2}`,
    locate: (match) => {
      // The "n" of an escaped line break is no part of the token.
      const skipped = match.input[match.index - 1] === "\\" && /^[nrt]/.test(match[0]) ? 1 : 0;
      const token = match[0].slice(skipped, match[0].endsWith(".") ? -1 : undefined);
      const start = match.index + skipped;
      return isRandomToken(token, match) ? [{ start, end: start + token.length }] : [];
    },
  },
  {
    // One in thirty has no digit, and would pass for a word.
    name: "AWS key id",
    keywords: ["akia", "asia"],
    pattern: String.raw`\bA[KS]IA[A-Z2-7]{16}\b`,
  },
  {
    name: "Token of a well-known provider",
    keywords: [...TOKEN_PREFIXES.map((prefix) => prefix.toLowerCase()), ":aa"],
    pattern: String.raw`(?<secret>(?:${anyLiteral(TOKEN_PREFIXES)}|\d{8,12}:AA)${atLeast(10, String.raw`[\w-]`)})`,
    locate: secretIf((token) => /\d|[a-z][A-Z]/.test(token.slice(4)) && !/x{4}|X{4}/.test(token)),
  },
  {
    name: "Link that grants access",
    keywords: ["://"],
    pattern: String.raw`(?<host>://[\w.:-]{1,200}/(?:(?:[a-z][a-z._-]{0,30}|v\d|#)/){0,8})(?<secret>[\w#][\w/@#-]{9,2000})(?![\w/-]|\.\w)`,
    locate: secretIf((path, { groups }) => {
      const isGranting = SECRET_LINK.test(groups?.host ?? "") && !/\/\/(?:git|docs\.)/.test(groups?.host ?? "");
      const drawn = isGranting ? path : (path.split("#")[1] ?? (groups?.host?.includes("#") ? path : ""));
      return (
        drawn.match(isGranting ? /[A-Za-z\d]{8,}/g : /(?![\da-f]{16})(?<![A-Za-z\d])[A-Za-z\d]{16,}/g) ?? []
      ).some(isScrambled);
    }),
  },
  {
    name: "Private key",
    keywords: ["private key", "private-lines"],
    pattern: String.raw`(?:-{4,5} ?BEGIN ${KEY_LABEL}|Private-Lines: \d{1,3})(?:${KEY_HEADER}){0,4}(?:${KEY_LINES}(?:${KEY_END})?|(?!${GAP}(?:and|to|or|through) )(?=${GAP}\w{3})${KEY_END})`,
  },
  {
    name: "Card number",
    keywords: [],
    pattern: String.raw`(?<secret>\b(?:4\d|5[1-5]|2[2-7]|3[47]|6[05])\d\d(?<![.\-/=]\d{4}|\d \d{4})(?<gap>[ -]?)(?:\d{4}\k<gap>\d{4}\k<gap>\d{4}|(?<=3[47]\d\d\W?)\d{6}\k<gap>\d{5}))(?![\w-]|\.\d)`,
    locate: secretIf(passesLuhn),
  },
  {
    name: "Seed phrase",
    keywords: ["seed", "mnemonic", "recovery", "wallet", "phrase"],
    pattern: String.raw`(?:seed|mnemonic|recovery|wallet|phrase)(?:[^\n:=]{0,30}(?:[:=]| is| are)|(?<=phrase|mnemonic))[\s"'\x60]{1,8}${SEED_WORDS}`,
    ignoreCase: true,
    locate: secretIf(isSeedPhrase),
  },
  {
    name: "Seed phrase alone",
    keywords: [],
    pattern: String.raw`^${SEED_WORDS}(?=\s{0,4}$)`,
    locate: secretIf(isSeedPhrase),
  },
];
