// What a value looks like: a stand-in for a secret, a piece of code, an ordinary word, or something made up.

import { wordList } from "../text.ts";

/** Longer than any word, name or expression. Checks look no further, which keeps the search linear. */
const LONG = 200;

const VARIABLE = /^\\?\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+|[a-z]+(?:[A-Z][a-z]+)+|env:\w+|\d|)(?:$|[/:]\$?[\w$./{}-]*$)/;
const EXPANSION = /^\\?(?:\$[({]|\{\{|#\{|%\(|<%)|^\{[\w.[\]'"]*\}?$|^%\w+%$|^%[sdvq]$/;
const PLACEHOLDER = /^(?:<[^<>]*>|\[[A-Za-z_ ]*\]?|[*x•.…_-]+|[\w-]{0,12}(?:\.\.\.|…|\*{3,})|\W)$/i;
const INSTRUCTION = /^(?:your|insert|replace|paste)[_ -][a-z_ -]+$|^your(?:password|token|secret|apikey)$/i;
const NOTHING = /^(?:true|false|null|nil|none|undefined|redacted|yes|no|on|off)$/i;
const POINTER = /^(?:op:\/\/|arn:|(?:env|file|vault):|process\.env\b|os\.environ\b)/;

/** A variable, a template or a placeholder: it says where the secret is, not what it is. */
export function isStandIn(value: string): boolean {
  if (value.length > LONG) return false;
  return [VARIABLE, EXPANSION, PLACEHOLDER, INSTRUCTION, NOTHING, POINTER].some((shape) => shape.test(value));
}

const ROOTED = /^(?:~|\.{1,2}|[A-Z]:)?[/\\][\w.@ /\\-]*$/;
const FILE = /^(?:[A-Z]:|~)?[\w./\\-]+\.(?:json|ya?ml|txt|pem|key|env|[jt]sx?|py|go|rs|md|toml)(?::\d+)*$/;

export function isPath(value: string): boolean {
  return value.length <= LONG && (FILE.test(value) || (ROOTED.test(value) && !looksRandom(value)));
}

const NAME = /^[A-Za-z_]+$|^[a-z_]*(?:[iuf](?:8|16|32|64)|int\d\d?|bytes32|base64|sha\d+|utf8|oauth2)$/i;
const MEMBER = /^[&*!@]?[A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$][\w$]*)+[!?]?$/;

/** What tells `config.token` from `summer.breeze`. */
const CODE_WORDS =
  /^(?:self|this|config|cfg|settings|req|request|res|response|args|opts|options|props|data|env|var|local|z)\.|\.(?:password|token|secret|key|value|id)!?$|[a-z][A-Z]|::|->|[_?]/;

/** A name as a programmer would write one. */
export function isIdentifier(value: string): boolean {
  return value.length <= LONG && NAME.test(value) && !looksRandom(value);
}

/** `config.token`, `&str`, `read()`, `env["X"]`, `Option<String>`. `next` is the character after the value. */
export function isExpression(value: string, next: string): boolean {
  if (value.length > LONG || looksRandom(value)) return false;
  if (/^[[{]|^[&*:@][a-z_]+$|^!(?:Ref|Sub|secret|vault)$|^[A-Za-z_.]+(?:\[|[?!]?,\w+$|\?$)/.test(value)) return true;
  if (next === "(" || next === "<") return isIdentifier(value) || MEMBER.test(value) || /^[a-z][\w]*!?$/.test(value);
  return isMember(value) && (/[,;)]/.test(next) || CODE_WORDS.test(value));
}

export function isMember(value: string): boolean {
  return value.length <= LONG && MEMBER.test(value) && !/\d$|\d[a-z]+\d/.test(value) && !looksRandom(value);
}

const UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/i;

/** Whether a machine drew it: a stretch of it keeps changing between digits, small letters and capitals. */
export function looksRandom(value: string): boolean {
  const head = value.slice(0, LONG);
  if (head.length < 12) return false;
  return UUID.test(head) || (head.match(/[A-Za-z0-9]{10,}/g) ?? []).some(isRandomRun);
}

function isRandomRun(run: string): boolean {
  // Hex, or a stretch in one case that is too long for a word.
  if (/^[0-9a-f]{16,}$/i.test(run) || /[a-z\d]{22}|[A-Z\d]{22}/.test(run)) return true;
  const pieces = run.match(/\d+|[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? [];
  const vowels = run.match(/[aeiouy]/gi)?.length ?? 0;
  // The words of a name in camel case average more than three letters, and a third of those are vowels.
  if (pieces.length >= 4 && run.length / pieces.length < (run.length < 20 ? 3 : 3.5)) return true;
  if (pieces.length >= 3 && vowels / run.length < 0.2 + run.length / 500) return run.length / pieces.length < 4.5;
  return run.length >= 24 && /\d[A-Za-z]+\d|\d{4}/.test(run);
}

const TECHNICAL_TERM =
  /^(?:(?:sha|aes|rsa|[hre]s|md|utf|base|argon|pbkdf|oauth|ed|x|v|u?int)-?[\d.]+[a-z]{0,2}|\d{1,4}[+-]?[a-z]+)(?:-[a-z\d]+)?$/i;

/** Whether it is no word of any language: it mixes letters with digits or symbols, or is a long number. */
export function looksInvented(value: string): boolean {
  if (value.length > LONG) return true;
  if (isStandIn(value) || isPath(value) || /^https?:/.test(value)) return false;
  if (looksRandom(value) || /^\d{6,}$/.test(value)) return true;
  if (value.length < 5 || TECHNICAL_TERM.test(value) || !/\p{L}/u.test(value)) return false;
  return /\d|[\p{L}][!@#$%^&*+~]+\p{L}/u.test(value);
}

const FUNCTION_WORDS = `a an the this that these those it its my your our their his her we you they i he she not no
  in on at to of for from by with without within as into inside under over via per and or but if so then than when
  where what which who how why is are was were be been has have had do does can could should must may might will would
  also still just only now never always already too very quite even ever often either both all any some each every
  there here up down out about after before like something nothing anything whatever one two more less most least
  since because until unless though however rather else please see use get set yet again almost between being`;

const QUALITIES = `wrong right correct incorrect valid invalid empty blank weak strong short long good bad fine ok okay
  safe unsafe secure insecure private public same different new old stale fresh current present absent optional
  mandatory necessary important unique random simple complex easy hard plain plaintext cleartext clear text visible
  hidden unknown known unset reset sent kept read written given shown taken chosen stolen lost gone forgotten broken
  held left put made built found part due ready active sensitive temporary default enough similar identical equal
  longer shorter stronger weaker better worse common fake dummy real null local global static dynamic critical
  essential crucial vital key secret confidential elsewhere somewhere below above away back first last next other
  case base64 sufficient insufficient compliant accurate legit problem issue error failure mismatch redacted todo tbd
  string str int integer number bool boolean bytes byte char varchar object unknown void never symbol uuid secretstr
  await async function lambda return yield typeof self value input data field hash name type user word write`;

let ordinaryWords: { functional: Set<string>; qualities: Set<string> } | undefined;

function vocabulary(): NonNullable<typeof ordinaryWords> {
  ordinaryWords ??= { functional: new Set(wordList(FUNCTION_WORDS)), qualities: new Set(wordList(QUALITIES)) };
  return ordinaryWords;
}

export function isFunctionWord(word: string): boolean {
  return vocabulary().functional.has(word.toLowerCase());
}

/** A word that describes a credential or gives its type: "wrong", "hashed", "case-sensitive", "string". */
export function describesCredential(value: string): boolean {
  if (value.length > 40) return false;
  const last =
    value
      .toLowerCase()
      .replace(/[!?*]+$/, "")
      .split(/[-/]/)
      .at(-1) ?? "";
  const isDerived = /[aeiouy][a-z]*(?:ed|ing|ly|[ai]ble|less|ful|ous|ive)$/.test(last) && !/\d/.test(last);
  return isDerived || isFunctionWord(last) || vocabulary().qualities.has(last);
}
