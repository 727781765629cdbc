import { type Span, wordList } from "../../text.ts";
import {
  describesCredential,
  isExpression,
  isFunctionWord,
  isPath,
  isStandIn,
  looksInvented,
  looksRandom,
} from "../literals.ts";
import { readValue, type Value } from "../values.ts";
import { anyLiteral, endOf, type SecretFormat, secretGroup, textAt } from "./format.ts";

const PASSWORD = "(?<![a-z])(?:password|passphrase|passcode|passwd|pwd|pw|pass(?<=(?:db|admin|root|my) pass))";
const TOKEN = "(?<![a-z])(?:token|secret|(?:api)?key|credentials?|creds|pat|pin|pass)";
const PASSWORD_KEYWORDS = ["passw", "passph", "passc", "pwd", "pw ", "db pass", "admin pass", "root pass", "my pass"];
const TOKEN_KEYWORDS = ["token", "secret", "key", "credential", "creds", "pat ", "pin ", "pass"];
/** "… for the staging database", "… I use". */
const OWNER = String.raw`(?: (?:for|of|to|on|in|at|I|we|you)(?: [\w@.'/-]{1,40}){1,5}?)?`;
const VERB = "(?:is|was|are|should be|will be|(?:(?:is|was|has been) )?(?:set|changed|reset) to)";
const ADVERB = "(?: (?:now|still|just|always|actually))?";
/** Straight after the word, a colon makes an assignment, which has rules of its own. */
const COLON = "(?<!password|key|token|secret):";
const IS = String.raw`(?:'s|${OWNER}(?:\s{1,4}${VERB}${ADVERB}:?| [-–—]| ?(?:->|→)|${COLON}(?= )))\s{1,4}\*{0,2}`;
/** "… our staging password: ". */
const LABELLED = String.raw`password(?<=\b(?:the|my|our|this|with|and) (?:\w{1,20} )?password): `;
const FOREIGN_PASSWORDS = wordList(
  "passwort kennwort contraseña senha wachtwoord hasło пароль 密码 密碼 密钥 口令 パスワード 비밀번호",
);
const FOREIGN_IS = "(?:ist|lautet|est|es|é|is|to|是|为|為|は|는)";

/** `DB_PASSWORD`, `user.password`: in a sentence, these say where the credential is. */
function namesPlace(value: Value, text: string): boolean {
  const isConstant = /^(?:[A-Z][A-Z0-9]*_){1,8}(?:KEY|TOKEN|SECRET|PASS(?:WORD)?|PWD|PAT)$/.test(value.text);
  const next = text[value.end] === "(" ? "(" : "";
  return isConstant || isStandIn(value.text) || isPath(value.text) || isExpression(value.text, next);
}

function valueIf(accepts: (value: Value) => boolean): (match: RegExpExecArray) => Span[] {
  return (match) => {
    const value = readValue(match.input, endOf(match));
    return value && !namesPlace(value, match.input) && accepts(value) ? [value] : [];
  };
}

const isInvented = ({ text }: Value): boolean => looksInvented(text) && !/\s/.test(text);
const isQuotedWord = ({ text, quote }: Value): boolean =>
  /["'“]/.test(quote) && /^\p{L}{5,40}$/u.test(text) && !describesCredential(text);
/** Too long for a word that a sentence about a token would go on with. */
const isLongWord = ({ text }: Value): boolean => /^[\w-]{16,}$/.test(text) && !describesCredential(text);
const isRandom = ({ text }: Value): boolean => looksRandom(text) && !/\s|^https?:/.test(text);

const PASSPHRASE = /[a-z]{3,12}(?: [a-z]{3,12}){3,23}(?=[.,;\r\n]|$)/y;
const REST_OF_PASSWORD = /[;&|<>()][^\s"'`]{0,100}[^\s"'`.,)]/y;

function statedPassword(match: RegExpExecArray): Span[] {
  const start = endOf(match);
  const phrase = textAt(PASSPHRASE, match.input, start);
  const parts = phrase.split(" ");
  if (phrase && !parts.some(isFunctionWord) && parts.filter(describesCredential).length < 2) {
    return [{ start, end: start + phrase.length }];
  }
  const value = readValue(match.input, start);
  if (!value || namesPlace(value, match.input)) return [];
  if (value.quote) return [value];
  if (looksRandom(value.text)) return [{ start, end: wordEnd(match.input, value) }];
  if (/^\d{1,3}\b|^https?:/.test(value.text) || value.text.length < 4) return [];
  // "The password's length" is a possessive, and a dash may as well start a remark.
  const isLoose = /(?:'s|[-–—:>→])\s+\**$/.test(match[0]) && !/ is:/.test(match[0]) && !match.groups?.labelled;
  const isWord = /^[\p{L}\d]+(?:['’/-][\p{L}\d]+)?[!?*]*$/u.test(value.text) && describesCredential(value.text);
  if (isLoose ? !isInvented(value) : isWord) return [];
  return [{ start, end: wordEnd(match.input, value) }];
}

/** In a sentence, the shell's operators do not end a password. */
function wordEnd(text: string, value: Value): number {
  return value.end + textAt(REST_OF_PASSWORD, text, value.end).length;
}

export const STATED_SECRETS: SecretFormat[] = [
  {
    name: "Password in a sentence",
    keywords: PASSWORD_KEYWORDS,
    pattern: `${PASSWORD}${IS}|(?<labelled>${LABELLED})`,
    ignoreCase: true,
    locate: statedPassword,
    sample: "the password for staging is {letters:12}, so log in",
    nearMiss: "the password is wrong, and the password is stored in the vault",
  },
  {
    name: "Password after the word",
    keywords: PASSWORD_KEYWORDS,
    pattern: `${PASSWORD}(?:${OWNER} (?:to|as))? {1,4}(?!-)`,
    ignoreCase: true,
    locate: valueIf((value) => (isInvented(value) && !/=./.test(value.text)) || isQuotedWord(value)),
    sample: "log in as ana with password {alnum:12}{digits:2}",
    nearMiss: "send the password reset mail",
  },
  {
    name: "Token in a sentence",
    keywords: TOKEN_KEYWORDS,
    pattern: `(?:(?:api|access|secret|license|private)[ _-])?${TOKEN}${IS}`,
    ignoreCase: true,
    locate: (match) => {
      const isPlainKey = /^(?:key|pass)/i.test(match[0]);
      const isPin = ({ text }: Value): boolean => /^pin is/i.test(match[0]) && /^\d{4,8}$/.test(text);
      const isToken = (value: Value): boolean => [isInvented, isPin, isQuotedWord, isLongWord].some((is) => is(value));
      return valueIf(isPlainKey ? isRandom : isToken)(match);
    },
    sample: "my API key is {alnum:24}",
    nearMiss: "the key is user_id, and the token is base64-encoded",
  },
  {
    name: "Token after the word",
    keywords: TOKEN_KEYWORDS,
    pattern:
      "(?<![a-z])(?<!(?:cache|public|primary|idempotency|host|gpg) )(?:token|secret|(?:api)?key)(?: to| as)? {1,4}(?!-)",
    ignoreCase: true,
    locate: valueIf((value) => isRandom(value) && value.text.length >= 12 && !value.text.includes("=", 1)),
    sample: "use the token {alnum:32} for now",
    nearMiss: "use the token endpoint for now",
  },
  {
    name: "Named secret in a sentence",
    keywords: ["_key", "_token", "_secret", "_pass", "_pwd"],
    pattern: String.raw`_(?:KEY|TOKEN|SECRET|PASS(?:WORD)?|PWD)\x60? (?:to|as|is|should be|with value) {1,4}`,
    locate: valueIf((value) => isInvented(value) && !/^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$/.test(value.text)),
    sample: "set SHOP_API_KEY to {alnum:12}{digits:2} locally",
    nearMiss: "add SHOP_API_KEY to the settings, and rename SHOP_KEY to SHOP_KEY_V2",
  },
  {
    name: "Credential after its full name",
    keywords: ["api key ", "api token ", "access token ", "secret key ", "auth token ", " pass "],
    pattern: String.raw`(?:(?:api|access|secret|auth) (?:key|token)|\b(?:user|username|login):? \S{1,60}(?: and)? pass) {1,4}(?!-)`,
    ignoreCase: true,
    locate: valueIf((value) => isInvented(value) && value.text.length >= 8 && !value.text.includes("=", 1)),
    sample: "here's the api key {alnum:12}{digits:2}",
    nearMiss: "the api key rotation is due",
  },
  {
    name: "Secret before the word",
    signs: ["pass", "token", "key", "secret"],
    keywords: ["as the ", "as my ", "is the ", "is my "],
    pattern: String.raw`(?:^|\s)["'\x60]?(?<secret>[^\s"'\x60]{6,200})(?=["'\x60]? [ai]s (?:the|my) (?:\w{1,20} )?(?:password|passphrase|token|api key|secret)(?:[.,;!]|\s(?:for|and|to|when)\b|\s{0,4}$|[\r\n]))`,
    ignoreCase: true,
    locate: (match) => (looksInvented(match.groups?.secret ?? "") ? secretGroup(match) : []),
    sample: "use {alnum:12}{digits:2} as the password",
    nearMiss: "use whatever as the password",
  },
  {
    name: "User and password as a pair",
    keywords: ["login", "log in", "sign in", "sqlplus"],
    pattern: String.raw`(?:(?:log ?in|sign in)(?: with| as| is|:)|sqlplus) [\w@.-]{1,60} ?[/:] ?(?!/)(?<secret>[^\s"'\x60/]{5,100})(?<![.,])(?![\w/])`,
    ignoreCase: true,
    locate: (match) => (looksInvented(match.groups?.secret ?? "") ? secretGroup(match) : []),
    sample: "log in with admin / {alnum:12}{digits:2}",
    nearMiss: "log in with Google/GitHub",
  },
  {
    name: "Password in another language",
    keywords: [...FOREIGN_PASSWORDS, "mot de passe"],
    pattern: `${anyLiteral([...FOREIGN_PASSWORDS, "mot de passe"])} ?${FOREIGN_IS}? ?[:：=]? ?["']?(?<secret>[!#-&*-~]{5,200})`,
    ignoreCase: true,
    locate: (match) => (looksInvented(match.groups?.secret ?? "") ? secretGroup(match) : []),
    sample: "数据库密码是{alnum:12}{digits:2}，请连接",
    nearMiss: "das Passwort ist falsch",
  },
  {
    name: "Password in SQL",
    keywords: ["identified ", "password"],
    pattern: String.raw`(?:identified (?:with \w{1,40} )?by|password(?<=\b(?:user|role|login) [^\n;]{1,120})) (?=\\?["'])`,
    ignoreCase: true,
    locate: valueIf(() => true),
    sample: "CREATE USER shop IDENTIFIED BY '{letters:12}';",
    nearMiss: "each row is identified by its id",
  },
  {
    name: "Password in a netrc entry",
    keywords: ["password"],
    pattern: String.raw`\bmachine \S{1,200}\s{1,20}login \S{1,200}\s{1,20}password `,
    locate: valueIf(() => true),
    sample: "machine git.example.com login ana password {letters:12}",
    nearMiss: "the login and password fields",
  },
];
