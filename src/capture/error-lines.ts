// Recognises the same error in a command's output and in a paste, from hashes alone.
import type { Activity } from "../domain/activity.ts";
import type { Event } from "../domain/event.ts";
import { STOP_WORDS } from "../lib/language/stop-words.ts";
import type { Redact } from "../lib/privacy/redact.ts";
import { touchesSensitivePath } from "../lib/privacy/sensitive-paths.ts";
import { fingerprint, printable } from "../lib/text.ts";

/** Errors stand at one end of a text or the other. */
const END_CHARACTERS = 6000;
const MOST = { errors: 8, words: 24, lineCharacters: 1000 };
/** Where an error's message starts: at a label, at a code, or at one of the stock phrases of shells and compilers. */
const ERROR_START =
  /\b\w{0,40}(?:[Ee]rror|Exception|[Ff]atal|panic)(?:\[\w{1,40}\]| \[?[A-Z][A-Z_\d]{2,40}\]?)?:|\b(?:ERROR|FATAL|ERR!|ERR_\w|E(?:ACCES|ADDR|CONN|NO[ETS]|PERM|RESOLVE|MFILE|BUSY))|(?<!\S)\S{1,80}: (?:command not found|No such file|Permission denied)|\b(?:Cannot|Could not|Unable to|Failed to|undefined reference|command not found:) /g;
/** Words that any failure may have. An error needs two others to be told from the rest. */
const COMMONPLACE =
  /^(?:errors?|err|fatal|fail(?:ed|ures?|ing)?|command|exit(?:ed)?|code|status|process|script|tests?|build|run|npm|found|previous|due|compile|assert\w*|expected|received|true|false|equal|null|undefined|log|complete|lint|fix|typecheck|such|file|directory)$/;

/** What a command printed, if it failed or a pipe may have hidden that it did. `events` are those of the same call. */
export function readErrorOutput(activity: Activity | undefined, events: Event[]): string {
  const mayHaveFailed = events.some(({ call }) => call?.command && call.outcome !== "succeeded");
  if (!mayHaveFailed || activity?.kind !== "tool" || !("output" in activity.outcome)) return "";
  const isSensitive = activity.actions.some(
    (action) => action.type === "command" && touchesSensitivePath(action.command),
  );
  return isSensitive ? "" : (activity.outcome.output ?? "");
}

/** The words of each error in a text, without what differs between two runs: folders, numbers and ids. */
export function findErrorWords(text: string, redact: Redact): string[][] {
  const ends =
    text.length > 2 * END_CHARACTERS ? `${text.slice(0, END_CHARACTERS)}\n${text.slice(-END_CHARACTERS)}` : text;
  const errors = new Map<string, string[]>();
  for (const raw of printable(ends).split("\n")) {
    if (raw.search(ERROR_START) < 0) continue;
    const line = redact(raw).slice(0, MOST.lineCharacters);
    for (const { index } of line.matchAll(ERROR_START)) {
      const names = line
        .slice(index)
        .toLowerCase()
        .split(/\s+/)
        .map((token) => token.replace(/^.*[/\\](?=.)/, ""));
      const words = (names.join(" ").match(/[\p{L}\d_]+/gu) ?? []).filter((word) => !/^\d|^[\da-f]{7,}$/.test(word));
      if (words.filter(isDistinctive).length >= 2) errors.set(words.join(" "), words.slice(0, MOST.words));
      if (errors.size === MOST.errors) return [...errors.values()];
    }
  }
  return [...errors.values()];
}

export function isDistinctive(word: string): boolean {
  return word.length > 1 && !STOP_WORDS.has(word) && !COMMONPLACE.test(word);
}

export function hashWords(words: string[]): string {
  return fingerprint(words.join(" ")).slice(0, 12);
}

export function hashErrors(text: string, redact: Redact): string[] {
  return text ? findErrorWords(text, redact).map(hashWords) : [];
}
