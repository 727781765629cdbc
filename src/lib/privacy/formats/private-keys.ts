import { anyLiteral, atLeast, BASE64, endOf, type SecretFormat } from "./format.ts";

const LABEL = "[A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?";
const BEGIN = `-{4,5} ?BEGIN ${LABEL} ?-{4,5}`;
const END = `-{4,5} ?END ${LABEL} ?-{4,5}`;
/** Between two lines of a key: real or escaped line breaks, indentation, a quoted reply's `>`. */
const GAP = String.raw`(?:[\s>]|\\{1,4}[nr]){1,40}`;
const HEADER = String.raw`${GAP}(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\"']{1,100}`;
const LINES = `(?:${GAP}${BASE64}{16,8000}){1,400}`;
/** The short last line of a key, told from a word of prose by its padding. */
const LAST_LINE = `(?:${GAP}[A-Za-z0-9+/]{2,15}={1,2})?`;
/** Code that only names both markers has no key between them. */
const KEY_MATERIAL = `-(?:${GAP})?(?!(?:and|to|or|through) )${BASE64}{3}|${BASE64}{40}`;

const marker = (edge: string, kind: string): string => `-----${edge} ${kind} KEY-----`;

export const PRIVATE_KEYS: SecretFormat[] = [
  {
    name: "Private key",
    keywords: ["private key"],
    pattern: `${BEGIN}(?<body>(?:(?!----)[^]){1,20000})${END}`,
    locate: (match) => {
      const holdsKey = new RegExp(`^${KEY_MATERIAL}`).test(`-${match.groups?.body}`);
      return holdsKey ? [{ start: match.index, end: endOf(match) }] : [];
    },
    sample: `${marker("BEGIN", "RSA PRIVATE")}\nMII{alnum:61}\n{alnum:64}\n{alnum:22}==\n${marker("END", "RSA PRIVATE")}`,
    nearMiss: `${marker("BEGIN", "PUBLIC")}\n{alnum:64}\n${marker("END", "PUBLIC")}`,
  },
  {
    name: "Private key without its end",
    keywords: ["private key"],
    pattern: `${BEGIN}(?:${HEADER}){0,4}(?:${BASE64}{16,8000}(?:${LINES})?|${LINES})${LAST_LINE}`,
    sample: String.raw`${marker("BEGIN", "OPENSSH PRIVATE")}\n{alnum:70}\n{alnum:70}`,
    nearMiss: `It starts with ${marker("BEGIN", "EC PRIVATE")} as usual`,
  },
  {
    name: "Private key without its start",
    keywords: ["private key"],
    pattern: `(?<!${BASE64})(?:${BASE64}{60,80}${GAP}){1,60}(?:${BASE64}{1,59}${GAP})?${END}`,
    sample: `{alnum:64}\n{alnum:30}\n${marker("END", "PRIVATE")}`,
    nearMiss: `It ends with ${marker("END", "PRIVATE")}`,
  },
  {
    name: "Key file in base64",
    keywords: ["ls0tls1crudjti", "b3blbnnzac1rzxk"],
    // "-----BEGIN" and "openssh-key", encoded.
    pattern: `${anyLiteral(["LS0tLS1CRUdJTi", "b3BlbnNzaC1rZXk"])}${atLeast(30, BASE64)}(?:${LINES})?${LAST_LINE}`,
    sample: "LS0tLS1CRUdJTi{alnum:200}",
    nearMiss: "It starts with LS0tLS1CRUdJTi",
  },
  {
    name: "PuTTY key",
    keywords: ["private-lines"],
    pattern: String.raw`Private-Lines: \d{1,3}${LINES}${LAST_LINE}`,
    sample: "Private-Lines: 2\n{alnum:64}\n{alnum:24}",
    nearMiss: "Private-Lines: 14 is a header",
  },
];
