import type { ErrorSignature } from "../domain/event.ts";
import { isProbe, listWorkingCommands } from "../fixes/roles.ts";
import { memoize } from "../lib/memoize.ts";
import { parseShell } from "../lib/shell/parse.ts";
import { fingerprint, printable } from "../lib/text.ts";
import { ERROR_KINDS, type ErrorKind, findErrorKind } from "./error-kinds.ts";

/** Errors stand at one end of the output or the other. */
const END_CHARACTERS = 6000;
const LINE_CHARACTERS = 400;
const MAX_ERROR_LINES = 6;
const MAX_ENDING_LINES = 12;
const MAX_BLAMABLE_WORDS = 500;

const COMPILER_CODE = /(?<=error[ [])(?:TS|CS|E)\d{4,5}\b/;
const EXCEPTION_CLASS = /\b(?:[A-Z]{1,5}[a-z]{0,15}){1,5}(?:Error|Exception)(?=[:)]|$)/;
const NODE_CODE = /\bERR(?:_[A-Z]{2,15}){1,6}\b/;
const ERRNO = /(?<=\bcode:? '?|Error: )E(?!RROR)[A-Z]{3,20}\b/;
const SHELL_COMPLAINT = /^(?:\(eval\)|[\w/]{0,40}sh):/;
const COMPLAINT = /\b(?:error|fatal|failed|cannot|unable|invalid)\b/i;
/** Words in which programs give up, other than in a file's name or a count of none. */
const GIVING_UP =
  /(?<![\w/.-]|\b(?:0|no) )(?:\w{0,30}(?:error|exception)|[1-9]\d{0,5} (?:errors|failures|failing)|fatal|fail(?:ed|ure)?|cannot|can't|could(?: not|n't)|unable|invalid|denied|refus(?:ed|ing)|abort(?:ed|ing)|killed|panic|traceback|unsupported|not (?:found|supported|allowed|installed)|no such|segmentation fault)(?![\w/-]|\.\w|[:=]? ?0\b)/;
const GOOD_ENDING =
  /\b[1-9]\d* pass|^ok\b|\bsuccess|\b(?:built|done|finished|completed?) in\b|^added \d|\bup to date\b/;

interface NamedError {
  name: string;
  line: string;
}

/** Names a failure from a closed vocabulary, or by a strictly shaped identifier. Nothing else of the output is kept. */
export function makeErrorSignature(output: string, exitCode: number | undefined, command = ""): ErrorSignature {
  const { name, line } = diagnose(output, exitCode);
  const blamed = findBlamedWord(line, command);
  return { name, hash: fingerprint(name, normalise(line)), ...(blamed && { blamed: fingerprint(blamed) }) };
}

/** Tells whether two runs printed the same error. It is short, since a piped run may have printed something private. */
export function hashErrorLine(output: string): string {
  return makeErrorSignature(output, undefined).hash.slice(0, 4);
}

/** Whether output shows that this very line failed. Logs, files and passing tests are full of other errors. */
export function showsOwnFailure(output: string, command: string): boolean {
  const { name, line, lines } = diagnose(output, undefined);
  const { cause } = findErrorKind(name);
  if (["code", "guard", "network", "unknown"].includes(cause)) return false;
  const blamed = findBlamedWord(line, command);
  const commands = listWorkingCommands(command);
  if (cause === "program" && commands.some(({ invocation }) => invocation.words[0] === blamed)) return true;
  const opensOutput = line === lines[0] && blamed !== undefined;
  if (opensOutput && SHELL_COMPLAINT.test(line) && (cause === "syntax" || name === "no such directory")) return true;
  // Otherwise it must be all that one command had to say, and not something that it was asked to print.
  const [main, ...others] = commands.filter(({ upstream }) => !upstream);
  if (!main || others.length > 0) return false;
  if (isProbe(main)) return opensOutput && cause === "usage" && blamed.startsWith("-");
  return opensOutput || lines.length <= MAX_ERROR_LINES;
}

/**
 * Whether output suggests that the command could not do its job. That is too little to name an error by, but enough not
 * to count the run as a success. Failing tests and lint errors show that the command itself works.
 */
export function suggestsFailure(output: string, command: string): boolean {
  return endsInComplaint(output, command) && findErrorKind(diagnose(output, undefined).name).cause !== "code";
}

/** Whether output ends as if the line had failed, for whatever reason. */
export function endsInComplaint(output: string, command: string): boolean {
  const main = listWorkingCommands(command).findLast(({ upstream }) => !upstream);
  const lines = printable(output.slice(-END_CHARACTERS)).toLowerCase().split("\n");
  const said = lines.map((line) => line.trim().slice(0, LINE_CHARACTERS)).filter(Boolean);
  // What a probe was asked to print may say anything.
  if (!main || isProbe(main)) return /^(?:error|fatal)\b/.test(said[0] ?? "") && main?.goal.includes(" ") === true;
  const typed = command.toLowerCase();
  const isComplaint = (line: string): boolean => {
    const word = GIVING_UP.exec(line)?.[0];
    return word !== undefined && !typed.includes(word) && !/^.{0,12}warn/.test(line);
  };
  const verdict = said.slice(-MAX_ENDING_LINES).findLast((line) => GOOD_ENDING.test(line) || isComplaint(line));
  return verdict !== undefined && isComplaint(verdict);
}

function keepEnds(output: string): string {
  const isLong = output.length > 2 * END_CHARACTERS;
  return isLong ? `${output.slice(0, END_CHARACTERS)}\n${output.slice(-END_CHARACTERS)}` : output;
}

/** It keeps its last answer, since one call's output is asked about up to three times. */
const readEnds = memoize((ends) => {
  const lines = printable(ends)
    .split("\n")
    .map((line) => line.trim().slice(0, LINE_CHARACTERS))
    .filter(Boolean);
  return { lines, named: findNamedError(lines) };
}, 1);

function diagnose(output: string, exitCode: number | undefined): NamedError & { lines: string[] } {
  const { lines, named } = readEnds(keepEnds(output));
  if (named) return { ...named, lines };
  const line = lines.find((text) => COMPLAINT.test(text)) ?? lines.at(-1) ?? "";
  if (exitCode === 127) return { name: "command not found", line, lines };
  return { name: exitCode === undefined ? "error" : `exit code ${exitCode}`, line, lines };
}

function findNamedError(lines: string[]): NamedError | undefined {
  const lowered = lines.map((line) => line.toLowerCase());
  const whole = lowered.join("\n");
  for (const kind of ERROR_KINDS) {
    // One search of the whole output rules a kind out sooner than one of each line.
    const line = shows(whole, kind.signs) && lines[lowered.findIndex((text) => shows(text, kind.signs))];
    if (line) return { name: (kind.name === "compile error" && COMPILER_CODE.exec(line)?.[0]) || kind.name, line };
  }
  for (const shape of [NODE_CODE, ERRNO, EXCEPTION_CLASS]) {
    for (const line of lines) {
      const name = shape.exec(line)?.[0];
      if (name) return { name, line };
    }
  }
  return undefined;
}

function shows(line: string, signs: ErrorKind["signs"]): boolean {
  return signs.some((sign) => (typeof sign === "string" ? line.includes(sign) : sign.test(line)));
}

/** Drops what differs between two runs of one failure: paths, positions, counts, timings and ids. */
function normalise(line: string): string {
  const words = line.split(/\s+/).filter((word) => !/[/\\]|\.\w{1,4}[:(]\d/.test(word));
  return words
    .join(" ")
    .replace(/\b[\da-f]{7,}\b/g, "")
    .replace(/(?<![a-z\d])\d[\d.]*(?:ms|s)?/gi, "");
}

/** The word of the command that the line complains of. A line may also open with the name of whoever complains. */
function findBlamedWord(line: string, command: string): string | undefined {
  const named = line.split(/[\s'"`‘’,]+/).map((word) => word.replace(/(?<=\w)[:.]$/, ""));
  const { invocations } = parseShell(command);
  const words = invocations.flatMap((invocation) => invocation.words).slice(0, MAX_BLAMABLE_WORDS);
  const mentioned = words.filter((word) => word.length > 1 && named.some((name) => refersTo(name, word)));
  const isArgument = (word: string): boolean => invocations.every((invocation) => invocation.words[0] !== word);
  const isMarked = (word: string): boolean => /^-|[/.*]/.test(word) || line.includes(`'${word}'`);
  return mentioned.find(isMarked) ?? mentioned.findLast(isArgument) ?? mentioned[0];
}

function refersTo(name: string, word: string): boolean {
  return name === word || name.endsWith(`/${word.replace(/^\.\//, "")}`) || word.startsWith(`${name}=`);
}
