import { type Invocation, parseShell } from "../shell/parse.ts";
import type { Span } from "../text.ts";
import { textAt } from "./formats/format.ts";
import { maskSensitivePaths, touchesSensitivePath } from "./sensitive-paths.ts";

const OMITTED = "[OMITTED]";
const MAX_PARSED_LENGTH = 1_000_000;
const MAX_NESTING = 4;
const MAX_SCRIPT_LENGTH = 200;
const MAX_ARGUMENT_LENGTH = 2000;

/** A short command without any of these holds no file's contents. */
const MAY_HOLD_CONTENTS = /<<|>(?!&| ?\/dev\/null)|\n|\b(?:tee|sponge|dd|sed)\b|write|append/i;
const PRINTERS = /^(?:echo|printf|print)$/;
const WRITERS = /^(?:tee|sponge|dd|patch|crontab)$/;
const INTERPRETERS =
  /^(?:python[\d.]*|node|deno|bun|tsx|ts-node|ruby|perl|php|lua|Rscript|osascript|pwsh|powershell|g?sed|[gm]?awk)$/;
/** Programs that take a command line as one argument. */
const SHELL_RUNNERS = /^(?:(?:ba|z|da|k|fi)?sh|eval|ssh|su|docker|podman|kubectl|find|xargs|watch|tmux|nix-shell)$/;
const WRITES_FILE = /\b(?:write(?:File|TextFile|_text|_bytes|lines)?|appendFile|file_put_contents)(?:Sync)?\(/;
/** The end of a group or loop whose whole output goes to a file. */
const REDIRECTED_GROUP = /(?:[;\s]\}|\)|\bdone|\bfi) {0,4}(?:>>? {0,4}(?!\/dev\/|[&> ])|\| {0,4}(?:sudo )?tee\b)/g;
const SHELL_WORD = /(?:\$?'[^']*'|"[^"\\]*(?:\\.[^"\\]*)*"|\\.|[^\s"'\\;&|<>()]+)+/sy;

interface Edit extends Span {
  text: string;
}

/** The command without the contents of files, and with each sensitive path masked. It is still valid shell. */
export function maskCommand(command: string): string {
  return maskSensitivePaths(withoutContents(command, 0));
}

function withoutContents(command: string, nesting: number): string {
  if (command.length <= MAX_SCRIPT_LENGTH && !MAY_HOLD_CONTENTS.test(command)) return command;
  if (command.length > MAX_PARSED_LENGTH || nesting > MAX_NESTING) return takeOpening(command);
  const script = parseShell(command);
  if (script.broken) return takeOpening(command);
  // What stands inside `bash -c "…"` has that whole argument as its span. The outer invocation sees to it.
  const invocations = script.invocations.filter(
    ({ span, argSpans }) => argSpans[0]?.start !== span.start || command[span.start] === "`",
  );
  const edits = [
    ...invocations.flatMap((invocation) => scriptArguments(command, invocation, nesting)),
    ...script.heredocs.map((body) => heredocEdit(command, body)),
    ...writtenText(command, invocations),
    ...assignedLines(command, invocations),
  ];
  const masked = applied(command, edits);
  return masked !== command && parseShell(masked).broken ? takeOpening(command) : masked;
}

/** Of a command that cannot be read, only the first plain words are known to be no file's contents. */
function takeOpening(command: string): string {
  const plain = /^(?:[\w./=-]{1,60}(?: |$)){0,4}/.exec(command.trimStart())?.[0] ?? "";
  return `${plain.replace(/\b(echo|printf) .*/, "$1 ").trimEnd()} ${OMITTED}`.trimStart();
}

function omit({ start, end }: Span): Edit {
  return { start, end, text: OMITTED };
}

/** The kind of quotes stays, since changing it is how a mangled script gets fixed. */
function insideQuotes(command: string, { start, end }: Span): Span {
  const quoted = /["']/.test(command[start] ?? "") && command[end - 1] === command[start];
  return quoted ? { start: start + 1, end: end - 1 } : { start, end };
}

function heredocEdit(command: string, body: Span): Edit {
  return { ...body, text: command[body.end - 1] === "\n" ? `${OMITTED}\n` : OMITTED };
}

/** Inline programs that are long or write a file, and the contents within a nested command line. */
function scriptArguments(command: string, { program, args, argSpans }: Invocation, nesting: number): Edit[] {
  const editsSensitiveFile = /sed$|^perl$/.test(program) && args.some(touchesSensitivePath);
  return argSpans.flatMap((at, index) => {
    const arg = args[index] ?? "";
    if (SHELL_RUNNERS.test(program) && /\s/.test(arg)) {
      const inner = withoutContents(arg, nesting + 1);
      return inner === arg && !arg.includes("<<") ? [] : [{ ...at, text: `'${inner.replaceAll("'", "'\\''")}'` }];
    }
    const isProgram = arg.length > MAX_SCRIPT_LENGTH || arg.trim().includes("\n") || WRITES_FILE.test(arg);
    const isContents = INTERPRETERS.test(program) && (isProgram || (editsSensitiveFile && /^s\W/.test(arg)));
    return isContents || arg.length > MAX_ARGUMENT_LENGTH ? [omit(insideQuotes(command, at))] : [];
  });
}

/** What `echo`, `printf` and here-strings send to a file, directly or down a pipe. */
function writtenText(command: string, invocations: Invocation[]): Edit[] {
  const groupEnd = [...command.matchAll(REDIRECTED_GROUP)].at(-1)?.index ?? -1;
  const edits: Edit[] = [];
  let nextReachesFile = false;
  for (const invocation of invocations.toReversed()) {
    const { program, writes, pipedTo, span, argSpans } = invocation;
    const reachesFile: boolean =
      WRITERS.test(program) ||
      writes.some((path) => !path.startsWith("/dev/")) ||
      (pipedTo !== undefined && nextReachesFile) ||
      span.end <= groupEnd;
    if (!invocation.substituted) nextReachesFile = reachesFile;
    if (!reachesFile) continue;
    if (PRINTERS.test(program)) edits.push(...joined(command, argSpans).map(omit));
    if (invocation.stdin !== undefined) edits.push(...hereStrings(command, span).map(omit));
  }
  return edits;
}

/** Words with only spaces between them, as one span. */
function joined(command: string, words: Span[]): Span[] {
  const runs: Span[] = [];
  for (const { start, end } of words) {
    const last = runs.at(-1);
    if (last && command.slice(last.end, start).trim() === "") last.end = end;
    else runs.push({ start, end });
  }
  return runs;
}

function hereStrings(command: string, within: Span): Span[] {
  return wordsAfter(/<<<[ \t]*/g, command, within);
}

/** `BODY='…'` over several lines is a file on its way somewhere. */
function assignedLines(command: string, invocations: Invocation[]): Edit[] {
  return invocations
    .filter(({ env }) => Object.values(env).some((value) => value.includes("\n")))
    .flatMap(({ span }) => wordsAfter(/^\w+=(?=\$?["'])/g, command, span))
    .filter(({ start, end }) => /^(?!"\$\().*\n/.test(command.slice(start, end)))
    .map(omit);
}

function wordsAfter(lead: RegExp, command: string, { start, end }: Span): Span[] {
  return [...command.slice(start, end).matchAll(lead)].flatMap((match) => {
    const from = start + match.index + match[0].length;
    const word = textAt(SHELL_WORD, command, from);
    return word ? [{ start: from, end: from + word.length }] : [];
  });
}

/** Of edits that overlap, the outermost wins, and of equal ones the first. */
function applied(command: string, edits: Edit[]): string {
  let result = "";
  let done = 0;
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (start >= done) result += command.slice(done, start) + text;
    done = Math.max(done, end);
  }
  return result + command.slice(done);
}
