// What a value looks like: a stand-in for a secret, a path, a piece of code, an ordinary word, or something made up.

import { wordSet } from "../text.ts";

/** Longer than any word, name or expression. Checks look no further, which keeps the search linear. */
const LONG = 200;

const VARIABLE = /^\\?\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+|[a-z]+(?:[A-Z][a-z]+)+|env:\w+|\d|)(?:$|[/:]\$?[\w$./{}-]*$)/;
const TEMPLATE =
  /^\\?(?:\$\((?:[a-z<][a-z_./-]*|[A-Z_]+)(?: |\)?$)|(?:[$#]\{\{?|\{\{)[\w.[\]'"]*(?:$|[ (}]|:?[-?=])|%\(\w+\)s|<%=?(?: |$))|^\{[\w.[\]'"]*\}$|^%(?:[A-Z_\d]+|[a-z_]+)%$|^%[sdvq]$/;
const PLACEHOLDER = /^(?:<[A-Za-z_ .-]*\d?>?|\[[A-Za-z_ ]*\]?|[*x•.…_-]+|[\w-]{0,12}(?:\.\.\.|…|\*{3,})|\W)$/i;
const INSTRUCTION = /^(?:your|insert|replace|paste)[_ -][a-z_ -]+$|^your(?:password|token|secret|apikey)$/i;
const NOTHING = /^(?:true|false|null|nil|none|undefined|redacted|yes|no|on|off)$/i;
const POINTER = /^(?:op:\/\/|arn:|(?:env|file|vault):|process\.env\b|os\.environ\b)/;
const ROOTED_PATH = /^(?:~|\.{1,2}|[A-Z]:)?[/\\][\w.@ /\\-]*$/;
const FILE = /^(?:[A-Z]:|~)?[\w./\\-]+\.(?:json|ya?ml|txt|pem|key|env|[jt]sx?|py|go|rs|md|toml|csv)(?::\d+)*$/;
const RELATIVE_PATH = /^[a-z][\w.-]*\/[\w./-]+\.[a-z]{2,7}$/;

/** A variable, a template, a placeholder or a path: it says where the secret is, not what it is. */
export function isStandIn(value: string): boolean {
  if (value.length > LONG) return false;
  const shapes = [VARIABLE, TEMPLATE, PLACEHOLDER, INSTRUCTION, NOTHING, POINTER, FILE, RELATIVE_PATH];
  return shapes.some((shape) => shape.test(value)) || (ROOTED_PATH.test(value) && !looksRandom(value));
}

const NAME = /^[A-Za-z_]+$|^[a-z_]*(?:[iuf](?:8|16|32|64)|int\d\d?|bytes32|base64|sha\d+|utf8|oauth2)$/i;
const MEMBER = /^[&*!@]?[A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$][\w$]*)+[!?]?$/;
/** What tells `config.token` from `summer.breeze`. */
const CODE_WORDS =
  /^(?:self|this|config|cfg|settings|req|request|res|response|args|opts|options|props|data|env|var|local|z)\.|\.(?:password|token|secret|key|value|id)!?$|[a-z][A-Z]|::|->|[_?]/;
const CALL = /^[&*!]?[A-Za-z_$](?:\w|[?!]?\.|::|->)*!?[([<](?!.*[)\]>]\w)[\w$.,:=/'"`()[\]{}<>?-]*$/;
const WELL_CASED = /^(?:[A-Z]?[a-z]{2,}(?![a-z])|[A-Z]{2,}(?![A-Za-z])|[\W_]|\b[A-Za-z]\b|(?<![a-z\d])\d+(?!\w))*$/;
const CODE =
  /^(?:[[{(]+["'\w]*|=*[&*:@=][a-z_]+|!(?:Ref|Sub|secret|vault)|[A-Za-z_.]+\?|--[a-z]+(?:-[a-z\d]+)*|[a-z]+(?:\.[a-z]+)+\.\d+)$/;

/** A name as a programmer would write one. */
export function isIdentifier(value: string): boolean {
  return value.length <= LONG && NAME.test(value) && !looksRandom(value);
}

/** `config.token`, `&str`, `read()`, `env["X"]`, `Option<String>`. Where code is likely, any `a.b` is too. */
export function isExpression(value: string, isCodeLikely = false): boolean {
  if (value.length > LONG || looksRandom(value)) return false;
  if (CALL.test(value)) return /\(\)\W*$|[([]["']/.test(value) || (WELL_CASED.test(value) && !isScrambled(value, 4));
  if (CODE.test(value)) return value.length < 8 || !isScrambled(value);
  return MEMBER.test(value) && !/\d$|\d[a-z]+\d/.test(value) && (isCodeLikely || CODE_WORDS.test(value));
}

/**
 * For each letter from a to z, how often each letter follows it in words and names: 6 is as often as by chance, and
 * each step doubles that. Counted in the 37,805 distinct words and identifiers of the dependencies' types and manuals.
 */
const FOLLOWERS = `
  36763370603777160868544451 73429334764831730764701040 71528218507720930758601040 74669433823654651665633040
  65775543422668464887354640 71228712900602810755700050 64549556722656550765622031 93549422712463841757522040
  64766560003769850577150305 62229222513213722283727111 65659543813556561586533020 74559432803732740567742060
  86439311701463780373521030 73777572614445650488553030 45673441435769670856756320 82458225601732860867611030
  11312112111721131332913121 83659452705465840667542051 63648426714444773478633350 84648426802443750766523060
  55567550600768370878010100 81219150800221520233101000 84438325804537840785322120 64747414603443482459433150
  66666544613677691577446023 82229113600302920120402054`;
let followers: string[] | undefined;

const isDigit = (character = ""): boolean => character >= "0" && character <= "9";

/** Whether chance explains its neighbouring letters and digits better than language does, by `margin` bits. */
export function isScrambled(value: string, margin = 0): boolean {
  followers ??= FOLLOWERS.trim().split(/\s+/);
  const head = value.slice(0, LONG);
  const lowered = head.toLowerCase();
  const isCapital = (at: number): boolean => lowered[at] !== head[at];
  let bits = margin;
  // A number such as 509 speaks for a name, but hex is full of them, so only the first few digits count.
  let digitsInNumbers = 0;
  for (let at = 1; at < head.length; at++) {
    const odds = followers[lowered.charCodeAt(at - 1) - 97];
    const letter = lowered.charCodeAt(at) - 97;
    const isLetter = letter >= 0 && letter < 26;
    if (!odds) bits += isDigit(head[at - 1]) ? (isLetter ? -2 : Number(digitsInNumbers++ < 3)) : 0;
    else if (!isLetter) bits -= isDigit(head[at]) ? 2 : 0;
    else if (isCapital(at) && !isCapital(at - 1)) bits -= 2;
    else {
      // Names get the benefit of the doubt. Where case is mixed, most of their letters are small, and capitals stand alone.
      bits += Number(odds[letter]) - 5.6;
      if (lowered !== head && !isCapital(at)) bits += isCapital(at - 1) && isCapital(at - 2) ? -2.6 : 0.4;
    }
  }
  return bits < 0;
}

const UUID_OR_HEX = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{16}/i;

/** Whether a machine drew a stretch of it. */
export function looksRandom(value: string): boolean {
  const head = value.slice(0, LONG);
  return head.length >= 12 && (UUID_OR_HEX.test(head) || (head.match(/[A-Za-z0-9+]{10,}/g) ?? []).some(isScrambled));
}

const TECHNICAL_TERM =
  /^(?:(?:sha|aes|rsa|[hre]s|md|utf|base|argon|pbkdf|oauth|ed|x|v|u?int)-?[\d.]+[a-z]{0,2}|\d{1,4}(?:[+-][a-z]+|[a-z]{1,5}))(?:-[a-z\d]+)?$/i;

/** Whether it is no word of any language: it mixes letters with digits or symbols, or is a long number. */
export function looksInvented(value: string): boolean {
  if (value.length > LONG) return true;
  if (isStandIn(value) || /^https?:/.test(value) || isExpression(value)) return false;
  if (looksRandom(value) || /^\d{6,}$/.test(value)) return true;
  const word = value.replace(/^[*_(]+(?=\p{L}+[*_).,:]*$)|[*_).,:!?]+$/gu, "");
  if (value.length < 5 || (word.length < 12 && TECHNICAL_TERM.test(word.replace(/^\*+/, "")))) return false;
  if (!/\p{L}/u.test(word)) return /[!@#^&*]/.test(value) && new Set(value).size >= 5;
  return /[\d!@#$%^&*+~=;|()[\]{}<>]/.test(word) || (/[a-z][A-Z]/.test(word) && isScrambled(word));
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

let functionWords: Set<string> | undefined;
let qualities: Set<string> | undefined;

export function isFunctionWord(word: string): boolean {
  functionWords ??= wordSet(FUNCTION_WORDS);
  return functionWords.has(word.toLowerCase());
}

/** A word that describes a credential or gives its type: "wrong", "hashed", "case-sensitive", "string". */
export function describesCredential(value: string): boolean {
  const last = /^[*_(]*(?:(?:base64|[a-z]{1,20})[-/'’]){0,3}([a-z]{1,20}|base64)[!?*_)]*$/i
    .exec(value)?.[1]
    ?.toLowerCase();
  if (!last || (value.length >= 8 && /[a-z][A-Z]/.test(value) && isScrambled(value))) return false;
  qualities ??= wordSet(QUALITIES);
  return (
    /[aeiouy][a-z]*(?:ed|ing|ly|[ai]ble|less|ful|ous|ive)$/.test(last) || isFunctionWord(last) || qualities.has(last)
  );
}
