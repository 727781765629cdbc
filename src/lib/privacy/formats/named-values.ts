import type { Span } from "../../text.ts";
import { isEnvironmentName, type Marking, markingOf, NAME_KEYWORDS } from "../credential-names.ts";
import {
  describesCredential,
  isExpression,
  isFunctionWord,
  isIdentifier,
  isMember,
  isPath,
  isStandIn,
  looksInvented,
  looksRandom,
} from "../literals.ts";
import { endsLine, readValue, type Value, valueBetween } from "../values.ts";
import { anyLiteral, endOf, type SecretFormat, secretGroup, textAt } from "./format.ts";

/** A name from its credential word on. Starting there, not at every word, is what makes the search quick. */
const NAME = String.raw`(?<tail>${anyLiteral(NAME_KEYWORDS)}[\w-]{0,40}?(?![\w-]))`;
const QUOTE = String.raw`\\{0,3}["'\x60]`;
const SPACE = String.raw`[ \t]{0,40}`;
/** What may close a name: `"name"`, `env["NAME"]`, `**Name**`. */
const NAME_END = String.raw`(?:${QUOTE})?\]?\*{0,2}`;
const TYPE = String.raw`(?:: ?&?[A-Za-z][\w.[\]]{1,20}| string)(?= =)`;
const OPERATOR = String.raw`={2,3}(?= ?["'])|=>|[:?]?=(?!=)|:(?!:|//)(?:\*\*(?= )|-(?=\S))?|：|%3D`;

function nameAt(match: RegExpExecArray): string {
  let start = match.index;
  while (start > 0 && match.index - start < 60 && /[\w-]/.test(match.input.charAt(start - 1))) start--;
  // The "n" of an escaped line break is no part of the name, nor the "D" of Java's -Dname.
  if (match.input[start - 1] === "\\" && start < match.index) start++;
  return match.input.slice(start, match.index) + match.groups?.tail;
}

/** Whether a value that is certainly a literal, and no variable or type, is the secret that its name announces. */
function isMarkedLiteral(marking: Marking, { text, quote }: Value): boolean {
  const isQuotedDollar = quote === "'" && /^\$[a-z]/.test(text);
  if ((isStandIn(text) && !isQuotedDollar) || isPath(text)) return false;
  if (marking === "doubtful")
    return text.length > 200 ? !/\s/.test(text) : looksRandom(text) && !/\s|^https?:/.test(text);
  const isMessage = / /.test(text) && /^\p{Lu}/u.test(text) && /\b(?:password|token|key|secret)\b/i.test(text);
  return !isMessage && text.length >= 3;
}

/** A bare value may as well be a variable, a type or the next word of a sentence. */
function isBareSecret(name: string, marking: Marking, operator: string, value: Value, text: string): boolean {
  const next = text.charAt(value.end);
  const isTight = operator === "=" || operator === ":-";
  const isEnvironment = isEnvironmentName(name);
  if (isTight && isEnvironment) return next !== "(" || !isExpression(value.text, next);
  if (isExpression(value.text, next) || (operator === " = " && isMember(value.text))) return false;
  if (marking === "token" && /^\d{1,5}$/.test(value.text)) return false;
  // A test runner's verdict or tally.
  if (/^pass$/i.test(name) && /^(?:Test|test_|\d{1,5}$)/.test(value.text) && value.text.length < 200) return false;
  if (marking === "doubtful" || looksInvented(value.text)) return true;
  const isVariable =
    isIdentifier(value.text) && (/[,)}]/.test(next) || value.text.toLowerCase() === name.toLowerCase());
  if (isVariable) return false;
  if (isTight || (/^x-/i.test(name) && !isFunctionWord(value.text))) return true;
  if (describesCredential(value.text) && value.text !== "secret") return false;
  const isYamlText = operator === ": " && /^[a-z_]+$/.test(value.text);
  const namesCredential = isIdentifier(value.text) && /[_A-Z]/.test(value.text) && markingOf(value.text) !== undefined;
  if (namesCredential && !isYamlText) return false;
  const isQuotedHeader = /["']/.test(next) && operator === ": " && marking === "token";
  return value.text.includes("-") || endsLine(text, value.end) || isQuotedHeader || (isEnvironment && next !== ";");
}

const REST_OF_WORD = /[^\s"'`]{1,200}/y;

/** In an env or YAML file, a value runs to the end of its line, whatever the shell would make of `;` or `&`. */
function toLineEnd(match: RegExpExecArray, name: string, value: Value): Value {
  const nameStart = match.index + (match.groups?.tail?.length ?? 0) - name.length;
  const startsLine = /(?:^|\n)[ \t-]*(?:export )?$/.test(match.input.slice(Math.max(0, nameStart - 40), nameStart));
  const rest = textAt(REST_OF_WORD, match.input, value.end);
  const isPartOfValue = startsLine && /\w/.test(rest) && !/^[;&]\w+=|^&&|^\\n/.test(rest);
  const end = value.end + rest.length;
  return (isPartOfValue && endsLine(match.input, end) && valueBetween(match.input, value.start, end)) || value;
}

function assignedSecret(match: RegExpExecArray): Span[] {
  const name = nameAt(match);
  const marking = markingOf(name);
  const operator = match.groups?.operator ?? "";
  const value = marking && readValue(match.input, endOf(match));
  if (!marking || !value || !isMarkedLiteral(marking, value)) return [];
  // `TOKEN= make` assigns nothing.
  if (operator.startsWith("= ") && !value.quote && !looksInvented(value.text)) return [];
  if (value.quote) return [value];
  return isBareSecret(name, marking, operator, value, match.input) ? [toLineEnd(match, name, value)] : [];
}

/** For syntax in which whatever follows the name is a literal. */
function literalAfterName(match: RegExpExecArray): Span[] {
  const marking = markingOf(nameAt(match));
  const value = marking && readValue(match.input, endOf(match));
  return marking && value && isMarkedLiteral(marking, value) ? [value] : [];
}

/** For syntax that may as well be a list of names, so that the value must look like a secret too. */
function inventedAfterName(match: RegExpExecArray): Span[] {
  return literalAfterName(match).filter(({ start, end }) => {
    const text = match.input.slice(start, end);
    return looksInvented(text) && !/\s/.test(text) && (looksRandom(text) || !/^[A-Z0-9]+(?:_[A-Z0-9]+)+$/.test(text));
  });
}

function enclosedSecret(match: RegExpExecArray): Span[] {
  const marking = markingOf(nameAt(match));
  return secretGroup(match).filter(({ start, end }) => {
    const value = valueBetween(match.input, start, end);
    return marking && value && isMarkedLiteral(marking, value);
  });
}

function flagSecret(match: RegExpExecArray): Span[] {
  const name = nameAt(match);
  if (!/^--?[a-z]/i.test(name) || /^--(?:no|ask|with|show|use|skip|print|generate|list)-/.test(name)) return [];
  const marking = markingOf(name);
  const value = marking && readValue(match.input, endOf(match));
  if (!marking || !value) return [];
  const isProse = !value.quote && /^(?:flag|option|argument|arg|switch|parameter)s?$|^id=/.test(value.text);
  if (
    isProse ||
    (!value.quote && value.text !== "secret" && isIdentifier(value.text) && describesCredential(value.text))
  )
    return [];
  return isMarkedLiteral(marking, value) || (name === "--key" && looksInvented(value.text)) ? [value] : [];
}

const named = (format: Omit<SecretFormat, "keywords">): SecretFormat => ({
  keywords: NAME_KEYWORDS,
  ignoreCase: true,
  ...format,
});

const SETTER = String.raw`(?:\b(?:setenv|setx|set -[a-z]{1,3})|\b(?:config|configure|secrets|env)[ :]set(?: -[\w-]{1,20}){0,3}|\b(?:git|composer) config(?: -[\w-]{1,20}){0,3}|(?:^|\n)ENV)`;

export const NAMED_VALUES: SecretFormat[] = [
  named({
    name: "Value assigned to a credential's name",
    signs: ["=", ":", "：", "%3d"],
    pattern: `${NAME}${NAME_END}(?:${TYPE})?(?<operator>${SPACE}(?:${OPERATOR})${SPACE})`,
    locate: assignedSecret,
    sample: "DEPLOY_TOKEN={alnum:20} make release",
    nearMiss: "TOKEN=$TOKEN token_count=5 max_tokens: 4096, password: string, key={item.id}",
  }),
  named({
    name: "Value of a credential's flag",
    signs: ["-"],
    pattern: String.raw`${NAME}(?:[ \t]{1,8}(?:\\\r?\n${SPACE})?|", ?(?=")|', ?(?='))(?!["']?-)(?<=(?:^|[\s"'\x60])-[\w-]{2,60}[\s\\"',]{1,50})`,
    locate: flagSecret,
    sample: "deploy --api-key {alnum:20} --verbose",
    nearMiss: "deploy --token-file ci/token.txt --password --verbose",
  }),
  named({
    name: "Value given to a setting",
    signs: ["set", "config", "env "],
    pattern: String.raw`${NAME}["']? {1,8}(?<=${SETTER} \S{1,120} {1,8})`,
    locate: literalAfterName,
    sample: "npm config set //registry.example.com/:_authToken {alnum:24}",
    nearMiss: "git config credential.helper store",
  }),
  named({
    name: "Name and value as two fields",
    signs: ["value"],
    pattern: String.raw`${NAME}(?:${QUOTE})?,?\s{0,40}(?:${QUOTE})?(?:parameter)?value(?:${QUOTE})? ?[:=] ?`,
    locate: literalAfterName,
    sample: "- name: DB_PASSWORD\n  value: {letters:14}",
    nearMiss: "- name: DB_PASSWORD\n  valueFrom: vault",
  }),
  named({
    name: "Literal passed beside a credential's name",
    signs: ['"', "'", "`"],
    pattern: String.raw`${NAME}(?:\(|${QUOTE}[)\]]? ?(?:,|\|\||\?\?|or) ?| (?:\|\||\?\?) )(?=${QUOTE})`,
    locate: inventedAfterName,
    sample: "define('DB_PASSWORD', '{alnum:16}')",
    nearMiss: 'fields = ["password", "email"]',
  }),
  named({
    name: "Credential in a table",
    signs: ["| "],
    pattern: String.raw`${NAME}[\x60*]{0,2}${SPACE}\| ${SPACE}(?<=\| [^|\n]{1,100}\| {1,41})`,
    locate: inventedAfterName,
    sample: "| API_KEY | {alnum:20} |",
    nearMiss: "| API_KEY | Needed for uploads |",
  }),
  named({
    name: "Credential in an XML element",
    signs: ["</"],
    pattern: String.raw`${NAME}>(?<secret>[^<>\n]{1,4000})(?=</[\w:-]{0,60}\k<tail>>)`,
    locate: enclosedSecret,
    sample: "<password>{letters:14}</password>",
    nearMiss: "<key>CFBundleName</key>",
  }),
  named({
    name: "Credential in a YAML block",
    signs: [": |", ": >"],
    pattern: String.raw`${NAME}: [|>][+-]?\r?\n(?<indent> {1,40})(?<secret>\S[^\r\n]{0,8000}(?:\r?\n\k<indent>[^\r\n]{1,8000}){0,200})`,
    locate: enclosedSecret,
    sample: "client_secret: |\n  {alnum:30}\n  {alnum:30}",
    nearMiss: "token_usage: |\n  Counted per request",
  }),
  named({
    name: "Credential on the next line",
    signs: ["\n"],
    pattern: String.raw`${NAME}(?: is)?:\*{0,2}[ \t]{0,8}(?:\r?\n){1,2}(?:\x60{3}\w{0,10}\r?\n)?${SPACE}(?=[^\s:=(]{6,4000}={0,2}(?:[\r\n]|$))`,
    locate: inventedAfterName,
    sample: "Here is the token:\n\n{alnum:32}",
    nearMiss: "secrets:\n  db_password_2:\n    external: true",
  }),
];
