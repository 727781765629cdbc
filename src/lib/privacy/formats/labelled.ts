// A label (`DB_PASSWORD`, `--token`, "my API key"), then a link (`=`, "is", a line break), then the value.
// The looser the link, the more the value itself must look like a secret.

import type { Span } from "../../text.ts";
import { classifyName, continuesName, isEnvironmentName, type Marking, NAME_KEYWORDS } from "../credential-names.ts";
import {
  describesCredential,
  isExpression,
  isFunctionWord,
  isIdentifier,
  looksInvented,
  looksRandom,
} from "../literals.ts";
import { endsLine, isLiteral, readValue, sliceValue, type Value } from "../values.ts";
import { anyLiteral, lineBefore, matchEnd, type SecretFormat, secretIf } from "./format.ts";

interface Label {
  name: string;
  marking: Marking;
  /** The line up to the name. */
  before: string;
}

interface Link {
  /** What must stand before the name. */
  before?: RegExp;
  /** Sticky, from the end of the name. If it ends with the group `secret`, that is the value. */
  after: RegExp;
  accepts: (value: Value, label: Label, link: RegExpExecArray) => boolean;
}

function isMarked(value: Value, { marking }: Label): boolean {
  const { text } = value;
  if (marking === "doubtful") return looksRandom(text) && !/\s|^https?:/.test(text);
  if (marking === "ambiguous") return looksInvented(text) && !/\s/.test(text);
  const isMessage = / /.test(text) && /^\p{Lu}/u.test(text) && /\b(?:password|token|key|secret)\b/i.test(text);
  return !isMessage && text.length >= 3;
}

/** For links that may as well join two names or two words of a sentence. */
function isInvented(value: Value, label: Label): boolean {
  const isName = /\s|^(?:[A-Z][A-Z\d]*_)+[A-Z\d]+$|^[a-z_-]{3,}=[\w"']/.test(value.text) && !looksRandom(value.text);
  return !isName && looksInvented(value.text) && !describesCredential(value.text) && isMarked(value, label);
}

function isQuotedWord({ text, quote }: Value): boolean {
  return /["'“]/.test(quote) && /^\p{L}{5,40}$/u.test(text) && !describesCredential(text);
}

/** After `=` or `:`, a bare value may as well be a variable, a type or the next word of a sentence. */
function isAssigned(value: Value, label: Label, { groups, input }: RegExpExecArray): boolean {
  const { name, marking, before } = label;
  const { text } = value;
  const operator = groups?.operator ?? "";
  const next = input.charAt(value.end);
  if (!isMarked(value, label)) return false;
  if (value.quote || (operator === "=" && isEnvironmentName(name) && !text.includes("("))) return true;
  if (isExpression(text, operator === " = " || /[,;)]/.test(next))) return false;
  // A count, or a test runner's verdict.
  if (/^pass$/i.test(name) ? /^(?:Test|test_|\d{1,5}$)/.test(text) : marking === "token" && /^\d{1,5}$/.test(text))
    return false;
  if (marking === "doubtful" || looksInvented(text)) return true;
  // `TOKEN= make` assigns nothing.
  if (operator.startsWith("= ") || text.toLowerCase() === name.toLowerCase()) return false;
  if (/\b(?:the|my|our|this|with|and) (?:\w+ )?$/i.test(before) && marking === "password")
    return !describesCredential(text);
  if (isIdentifier(text) && /[,)}]/.test(next)) return false;
  if (operator === "=" || operator === ":-" || (/^x-/i.test(name) && !isFunctionWord(text))) return true;
  if (describesCredential(text) && text !== "secret") return false;
  const isYamlText = operator === ": " && /^[a-z_]+$/.test(text);
  if (isIdentifier(text) && /[_A-Z]/.test(text) && classifyName(text) && !isYamlText) return false;
  const isQuotedHeader = /["']/.test(next) && operator === ": " && marking === "token";
  return (
    text.includes("-") || endsLine(input, value.end) || isQuotedHeader || (isEnvironmentName(name) && next !== ";")
  );
}

function isFlagValue(value: Value, label: Label): boolean {
  const { text, quote } = value;
  if (!/^--?[a-z]/i.test(label.name) || /^--(?:no|ask|with|show|use|skip|print|generate|list)-/.test(label.name))
    return false;
  const isProse = /^(?:flag|option|argument|arg|switch|parameter)s?$|^id=/.test(text) || describesCredential(text);
  if (/^--?[a-z][a-z-]*(?:=|$)/i.test(text) || (isProse && !quote && text !== "secret")) return false;
  return isMarked(value, label) || (label.name === "--key" && !text.includes("/") && looksInvented(text));
}

/** After "is", any word may be a password unless it describes one. A token must look like one. */
function isStated(value: Value, label: Label): boolean {
  const { text, quote } = value;
  if (/^pin$/i.test(label.name)) return /^\d{4,8}$/.test(text);
  if (isExpression(text) || (/^[A-Z\d_]+_[A-Z]+$/.test(text) && classifyName(text))) return false;
  if (isInvented(value, label)) return true;
  if (label.marking === "doubtful" || /^pass$/i.test(label.name) || describesCredential(text)) return false;
  if (label.marking === "token") return isQuotedWord(value) || /^[\w-]{16,}$/.test(text);
  return quote !== "" || (text.length >= 4 && !/^\d{1,3}\b|^https?:/.test(text));
}

function isPassphrase({ text }: Value, { marking }: Label): boolean {
  const words = text.split(" ");
  return marking === "password" && !words.some(isFunctionWord) && words.filter(describesCredential).length < 2;
}

function isPasswordWithSpaces({ text }: Value, { marking }: Label): boolean {
  return (
    marking === "password" && !/[=;,:|(]|\$\{|\{\{|\/\//.test(text) && text.split(" ").slice(1).some(looksInvented)
  );
}

/** With only a space after the label, most values are the next word of a sentence. "PASS" is a test's verdict. */
function isNextWordSecret(value: Value, label: Label): boolean {
  if (label.marking === "password" && label.name !== "PASS") return isInvented(value, label) || isQuotedWord(value);
  return isInvented(value, label) && (/key$|_/i.test(label.name) ? value.text.length >= 8 : looksRandom(value.text));
}

/** What leads up to a password that is being handed over: "use", "log in with the", "user ana,". */
const HANDING_OVER =
  /\b(?:use|using|with|try|enter|type|(?:re)?set|change|(?:as|user(?:name)?|login|account):? \S+(?: and| \/)?) (?:(?:the|my|our) (?:\w+ )?)?$/i;

function isHandedOver({ text }: Value, { name }: Label): boolean {
  return /^pass(?:word|phrase|code)$/i.test(name) && !describesCredential(text) && !continuesName(text);
}

/** A few words from "password", only capitals, small letters and a closing number together mark one. */
function isUnmistakable(value: Value, label: Label): boolean {
  const isShaped = /^\p{Lu}\p{Ll}{2,}[\p{L}!@#$%&*_-]*\d{1,4}[!?]?$/u.test(value.text);
  return isShaped && label.marking === "password" && !/^pass$/i.test(label.name) && isInvented(value, label);
}

// biome-ignore format: a table, with an example above each row
const LINKS: Link[] = [
  // password: correct horse battery staple
  { after: /(?: (?:for|of|to)(?: [\w.-]{1,40}){1,3}(?=:))?(?::| is:?) (?<secret>[a-z]{3,12}(?: [a-z]{3,12}){3,23})(?=[.,;\r\n]|$)/y, accepts: isPassphrase },
  // password: two w0rds, as a whole line of a settings file
  { before: /^[\s-]*$/, after: / ?[:=] (?<secret>[^\s"'#]{1,40}(?: [^\s"'#]{1,40}){1,3})(?=[\r\n]|$)/y, accepts: isPasswordWithSpaces },
  // client_secret: |
  { after: /: [|>][+-]?\r?\n(?<indent> {1,40})(?<secret>\S[^\r\n]{0,8000}(?:\r?\n\k<indent>[^\r\n]{1,8000}){0,200})/y, accepts: isMarked },
  // TOKEN=x, "token": "x", env["TOKEN"] = "x", **Token:** x, token: string = "x"
  { after: /(?:\\{0,3}["'`])?\]?\*{0,2}(?:(?:: ?&?[A-Za-z][\w.[\]]{1,20}| string)(?= =))?(?<operator>[ \t]{0,40}(?:(?:={2,3}|=>)(?= ?["']| )|[:?]?=|:(?!:|\/\/)(?:\*\*(?= )|-(?=\S+\}))?|：|%3D)[ \t]{0,40})/y, accepts: isAssigned },
  // --token x, ["--token", "x"]
  { after: /[ \t]{1,8}(?:\\\r?\n[ \t]{0,40})?|", ?(?=")|', ?(?=')/y, accepts: isFlagValue },
  // npm config set token x; machine m login ana password x
  { before: /(?:\b(?:setenv|setx|set -[a-z]{1,3}|(?:config|configure|secrets|env)[ :]set(?: -[\w-]+)*|(?:git|composer) config(?: -[\w-]+)*|machine \S+ +login \S+)|^ENV|^\s+login \S+) \S*$/, after: /["']? {1,8}/y, accepts: isMarked },
  // ALTER ROLE shop PASSWORD 'x'
  { before: /\b(?:user|role|login) [^;]*$/i, after: /(?<=password) (?=\\?["'])/iy, accepts: isMarked },
  // name: TOKEN, value: x
  { after: /(?:\\{0,3}["'`])?,?\s{0,40}(?:\\{0,3}["'`])?(?:parameter)?value(?:\\{0,3}["'`])? ?[:=] ?/iy, accepts: isMarked },
  // <password>x</password>
  { before: /<[\w:]*$/, after: />(?<secret>[^<>\n]{1,4000})(?=<\/)/y, accepts: isMarked },
  // define("TOKEN", "x"), env.TOKEN || "x", | TOKEN | x |
  { after: /(?:\(|\\{0,3}["'`][)\]]? ?(?:,|\|\||\?\?|or) ?| (?:\|\||\?\?) )(?=\\{0,3}["'`])|[`*]{0,2}[ \t]{0,40}\| {1,40}(?=\S{1,4000} {1,40}\|)/y, accepts: isInvented },
  // the password for staging is x
  { after: /`?(?: (?:for|of|to|on|in|at|I|we|you)(?: [\w@.'/-]{1,40}){1,5}?)?\s{1,4}(?:is|was|are|should be|will be|(?:(?:is|was|has been) )?(?:set|changed|reset) to)(?: (?:now|still|just|always|actually))?:?\s{1,4}/iy, accepts: isStated },
  // the password's x; password for staging: x; das Passwort ist x; 密码是x
  { after: /(?!:)(?:'s| \([\w .-]{1,30}\):|(?: (?:for|of|to|on|in|at|für|de|del|du|do|da|para|pour|voor|от|для|к)(?: [^\s:]{1,40}){1,5}?)?(?::| [-–—]| ?->| ?→| (?:ist|lautet|est|es|é|è|is|это)(?: ?:)?))\s{1,4}| ?[是为為は는][:：]? ?/iy, accepts: isInvented },
  // with password x; set TOKEN to x
  { after: /`?(?:(?: (?:for|of|on)(?: [\w@.'/-]{1,40}){1,5}?)? (?:to|as|with value))? {1,4}(?!--?[a-z])|(?<=[\u3040-\ud7af])/iy, accepts: isNextWordSecret },
  // use password plum; set the password to plum
  { before: HANDING_OVER, after: / (?:(?<=(?:[Ss]et|[Cc]hange) [\w ]{8,40})to )?(?<secret>\p{L}{4,40})(?=[.,;!?)]?(?:[\r\n]|$)|[.,;!)] | (?:to|for|on|at|when|if|and|then|please)\b)/uy, accepts: isHandedOver },
  // it wants a password, so use Plum-77
  { after: /,?(?: [\p{L}'-]{1,20}){1,4}(?<! (?:in|on|at|to|of|for|from|with|via|under|like|and|or)) (?<secret>\S{8,60}?)(?=[.,]?(?:\s|$))/uy, accepts: isUnmistakable },
  // here is my API key, and the value alone on the next line
  { after: /(?:(?: [\w'-]{1,20}){0,5}:?|\.)\*{0,2}[ \t]{0,8}(?:\r?\n){1,2}(?:`{3}\w{0,10}\r?\n)?[ \t]{0,40}(?![A-Za-z_\d]{1,60}:\s|[A-Z_]{2,60}=)(?=\S{6,4000}[ \t]{0,8}(?:[\r\n]|$))/y, accepts: isInvented },
];

/** The search starts at the credential word, not at every word, which makes it quick. So the name is read backwards. */
function readLabel(match: RegExpExecArray): Label | undefined {
  const line = lineBefore(match.input, match.index);
  let start = line.length;
  while (start > 0 && /[\w-]/.test(line.charAt(start - 1))) start--;
  // The "n" of an escaped line break is no part of the name.
  if (line[start - 1] === "\\" && start < line.length) start++;
  const name = line.slice(start) + match[0];
  const before = line.slice(0, start);
  // In a sentence, the word before tells an "API key" from a "primary key".
  const qualifier = /^(?:keys?|tokens?)-*$/i.test(name) ? (/[A-Za-z]+ $/.exec(before.slice(-20))?.[0] ?? "") : "";
  const marking = classifyName(/^(?:is|has|no) $/.test(qualifier) ? name : qualifier + name);
  return marking && { name, marking, before };
}

function findLabelledValue(match: RegExpExecArray): Span[] {
  const label = readLabel(match);
  if (!label) return [];
  // "Key" and "pass" are everyday words. This spares most texts the links, which are slow to compile.
  const isEveryday = label.marking === "doubtful" || label.name === "pass";
  if (
    isEveryday &&
    !/^\W{0,3}[:=>]|\d|[a-z][A-Z]|\S{12}/.test(match.input.slice(matchEnd(match), matchEnd(match) + 100))
  )
    return [];
  for (const { before, after, accepts } of LINKS) {
    after.lastIndex = matchEnd(match);
    const link = after.exec(match.input);
    if (!link || before?.test(label.before) === false) continue;
    const [end, secret] = [matchEnd(link), link.groups?.secret];
    const value = secret ? sliceValue(match.input, end - secret.length, end) : readValue(match.input, end);
    if (value && isLiteral(value) && accepts(value, label, link)) return [value];
  }
  return [];
}

const CONNECTING_AS =
  /\b(?:(?:log|sign)\w{0,4} ?[io]n(?:to)?|authenticat\w+|connect\w*|ssh|s?ftp|rdp|telnet)(?: \S+){0,5} (?:as(?: user)? \S+|[\w.-]+@\S+)(?: (?:on|at|to) \S+)?$/i;
/** A means of logging in, where a password might stand: `id_ed25519`, `TLSv1.3`, `localhost:5432`. */
const MEANS = /^id_|^[a-z]+v?\d+(?:\.\d+)+$|^[a-z][\w.-]*:\d{2,5}$/i;

export const LABELLED_VALUES: SecretFormat[] = [
  {
    name: "Value after a label",
    keywords: NAME_KEYWORDS,
    pattern: String.raw`${anyLiteral(NAME_KEYWORDS.map((word) => word.replace(/[ :]$/, "")))}(?:(?<=[\u3040-\ud7af])|[\w\u0400-\u04ff-]{0,40}?(?![\w\u0400-\u04ff-]))`,
    ignoreCase: true,
    locate: findLabelledValue,
  },
  {
    name: "Value before a label",
    keywords: ["as the ", "as my ", "is the ", "is my "],
    pattern: String.raw` [ai]s (?:the|my) (?:\w{1,20} )?(?:password|passphrase|token|api key|secret)(?=[.,;!\r\n]| (?:for|and|to|when)\b| {0,4}$)`,
    ignoreCase: true,
    locate: ({ input, index }) => {
      const value = readValue(input, index - (lineBefore(input, index).split(/\s/).at(-1) ?? "").length);
      return value && looksInvented(value.text) ? [value] : [];
    },
  },
  {
    name: "Password after a user's name",
    keywords: ["login", "log in", "logged in", "sign in", "sqlplus", "cred", "authenticate"],
    pattern: String.raw`(?:(?:log(?:ged)? ?in|sign in|credentials|creds|authenticate)(?: (?:for|to) \S{1,40})?(?: with| as| is| are|:\*{0,2})|sqlplus) (?!cred\w{1,8}:|login:)\x60?[\w@.-]{1,60}\x60?(?: ?[/:] ?(?!/)| (?:with|using|and) )\x60?(?<secret>[^\s\x60]{5,200})(?<![.,])`,
    ignoreCase: true,
    locate: secretIf(
      (secret, [all]) => looksInvented(secret) || (/^cred\w+: \S+ \/ /i.test(all) && !describesCredential(secret)),
    ),
  },
  {
    name: "Password after whom to connect as",
    keywords: [" as ", "ssh ", "ftp "],
    pattern: String.raw` (?:with|using) \x60?(?<secret>(?![a-z]{1,200}\s)[^\s\x60]{5,200})(?<![.,])`,
    locate: secretIf(
      (secret, { input, index }) =>
        CONNECTING_AS.test(lineBefore(input, index)) && looksInvented(secret) && !MEANS.test(secret),
    ),
  },
  {
    name: "Password after an account and a slash",
    keywords: [" / "],
    pattern: String.raw`\b(?:admin|root|user(?:name)?:? [\w@.-]{1,60}) / (?<secret>[^\s\x60]{6,200})(?<![.,])`,
    locate: secretIf(looksInvented),
  },
  {
    name: "Password passed with a user's name",
    keywords: ['", "', "', '", '","', "','"],
    pattern: String.raw`(?:auth|login|credentials?)\w{0,12} ?[=:]? ?[([]\s?["'][\w@.-]{1,60}["'], ?(?<quote>["'])(?<secret>.{1,200}?)(?=\k<quote>\s?[)\]])`,
    ignoreCase: true,
    locate: secretIf((secret, [all]) => looksInvented(secret) || (/^auth ?=? ?\(/i.test(all) && isIdentifier(secret))),
  },
  {
    name: "Password in SQL",
    keywords: ["identified "],
    pattern: String.raw`identified (?:with \w{1,40} )?by (?<quote>\\?["'])(?<secret>.{1,200}?)(?=\k<quote>)`,
    ignoreCase: true,
    locate: secretIf((secret) => !/^[$<{%]/.test(secret) || looksInvented(secret)),
  },
];
