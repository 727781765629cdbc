// A value that was redacted once is redacted wherever it recurs in its session, even without its label. Hooks are
// separate processes, so each session that has met a secret has a file: a random key, then the length and a short keyed
// hash of each value. A million guesses share each hash, so it cannot confirm a password.
import { randomInt } from "node:crypto";
import { appendFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { createPrivateFile, listFolder, readText } from "../lib/files.ts";
import type { Home } from "../lib/home.ts";
import { describesCredential, looksInvented } from "../lib/privacy/literals.ts";
import type { Redact } from "../lib/privacy/redact.ts";
import { findSecrets } from "../lib/privacy/secret-formats.ts";
import { REDACTED, redactSpans } from "../lib/privacy/spans.ts";
import { fingerprint, type Span } from "../lib/text.ts";

const STORED_BITS = 20;
const MIN_LENGTH = 6;
const MAX_LENGTH = 200;
/** Each value adds to the chance that a harmless word shares a hash. The newest are kept. */
const MAX_VALUES = 500;
const RECENT_SESSIONS = 20;
const KEPT_MS = 90 * 24 * 60 * 60 * 1000;

/** Passwords of examples and local services, which go on being ordinary words of the session. */
const STOCK_PASSWORD =
  /^(?:pass|secret|postgres|mysql|maria|mongo|redis|admin|example|test|change|docker|local|dev)[a-z]*$/i;
const ABOUT_LOGGING_IN = /\b(?:pass(?:word|phrase)|log(?:ged|ging)? ?in|sign(?:ed|ing)? in|credentials?|authenticat)/i;

/** `redact`, which also hides the values that it, or another process, has redacted in this session. */
export function createSessionRedactor(home: Home, sessionId: string, redact: Redact): Redact {
  const file = join(home.redacted, fingerprint(sessionId));
  let known = readValues(file);
  return followSecrets(
    redact,
    (text) => known?.find(text) ?? [],
    (secret) => {
      if (!known) {
        // Of two processes, the first to write chooses the key.
        createPrivateFile(file, `${drawKey()}\n`);
        known = new HashedValues(Number.parseInt(readText(file) ?? "", 10), STORED_BITS);
      }
      const entry = known.add(secret);
      if (entry) appendFileSync(file, `${entry}\n`, { mode: 0o600 });
    },
  );
}

/** For a note, which does not say what session it is from: it hides the values of the latest sessions that met any. */
export function createRecentRedactor(home: Home): Redact {
  const latest = listFiles(home).sort((a, b) => b.changedAt - a.changedAt);
  const known = latest.slice(0, RECENT_SESSIONS).flatMap(({ file }) => readValues(file) ?? []);
  return (text) =>
    redactSpans(
      text,
      known.flatMap((values) => values.find(text)),
    );
}

/** Follows values through one pass over stored text, with nothing written. Sessions mix there, so plain words are not followed. */
export function createStoreRedactor(redact: Redact): Redact {
  const known = new HashedValues(drawKey(), 32);
  return followSecrets(
    redact,
    (text) => known.find(text),
    (secret) => secret.length >= 8 && isDistinctive(secret) && known.add(secret),
  );
}

export function forgetSessionSecrets(home: Home, sessionId: string): void {
  rmSync(join(home.redacted, fingerprint(sessionId)), { force: true });
}

/** An upkeep chore. */
export function expireSessionSecrets({ home }: { home: Home }): boolean {
  for (const { file, changedAt } of listFiles(home))
    if (changedAt < Date.now() - KEPT_MS) rmSync(file, { force: true });
  return true;
}

function listFiles(home: Home): { file: string; changedAt: number }[] {
  const files = listFolder(home.redacted).map((name) => join(home.redacted, name));
  return files.map((file) => ({ file, changedAt: statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0 }));
}

function readValues(file: string): HashedValues | undefined {
  const [key, ...entries] = readText(file)?.trim().split("\n") ?? [];
  return key ? new HashedValues(Number(key), STORED_BITS, entries.slice(-MAX_VALUES)) : undefined;
}

function followSecrets(redact: Redact, findKnown: (text: string) => Span[], add: (secret: string) => void): Redact {
  const remember = (value: string): void => {
    // An older release may have redacted the start of the value, up to a symbol.
    const secret = value.includes(REDACTED) ? (value.split(REDACTED).at(-1) ?? "").slice(1) : value;
    if (secret.length < MIN_LENGTH || secret.length > MAX_LENGTH) return;
    if (STOCK_PASSWORD.test(secret) || describesCredential(secret)) return;
    add(secret);
    add(encodeURIComponent(secret.toWellFormed()));
  };
  const redactAll = (text: string): string => {
    const redacted = redact(text);
    if (redacted !== text) for (const { start, end } of findSecrets(text)) remember(text.slice(start, end));
    // Known values go first, because a format may take only a part of one.
    const spans = findKnown(text);
    return spans.length ? redact(redactSpans(text, spans)) : redacted;
  };
  return Object.assign(redactAll, { remember });
}

function isDistinctive(value: string): boolean {
  return looksInvented(value) || value.length >= 16 || /\p{Ll}\p{Lu}.*\p{Ll}\p{Lu}/u.test(value);
}

/** A password that is a plain word is hidden only where it is quoted, or in talk of logging in. */
function isUsedAsSecret(text: string, { start, end }: Span): boolean {
  if (isDistinctive(text.slice(start, end)) || /^(["'`])\1$/.test(text.charAt(start - 1) + text.charAt(end)))
    return true;
  return !/\s/.test(text.slice(start, end)) && ABOUT_LOGGING_IN.test(text.slice(Math.max(0, start - 50), end + 50));
}

/** Odd, so that multiplying by it loses no bits. */
function drawKey(): number {
  return randomInt(2 ** 24, 2 ** 31) | 1;
}

/** Values known only by length and polynomial hash, which rolls along a text in one step a character (Rabin-Karp). */
class HashedValues {
  private readonly hashesByLength = new Map<number, Set<number>>();

  constructor(
    private readonly key: number,
    private readonly bits: number,
    entries: string[] = [],
  ) {
    for (const [length = 0, hash = 0] of entries.map((entry) => entry.split(" ").map(Number)))
      this.insert(length, hash);
  }

  /** Returns the entry to store, if the value is new. */
  add(value: string): string | undefined {
    let sum = 0;
    for (let at = 0; at < value.length; at++) sum = Math.imul(sum + value.charCodeAt(at), this.key);
    const hash = this.shorten(sum);
    return this.insert(value.length, hash) ? `${value.length} ${hash}` : undefined;
  }

  find(text: string): Span[] {
    const spans: Span[] = [];
    for (const [length, hashes] of this.hashesByLength) {
      let weight = 1;
      for (let at = 0; at < length; at++) weight = Math.imul(weight, this.key);
      for (let end = 1, sum = 0; end <= text.length; end++) {
        const start = end - length;
        const leaving = start > 0 ? Math.imul(text.charCodeAt(start - 1), weight) : 0;
        sum = Math.imul(sum - leaving + text.charCodeAt(end - 1), this.key);
        if (start >= 0 && hashes.has(this.shorten(sum)) && isWhole(text, { start, end })) spans.push({ start, end });
      }
    }
    return spans.filter((span) => isUsedAsSecret(text, span));
  }

  private insert(length: number, hash: number): boolean {
    const hashes = this.hashesByLength.get(length) ?? new Set();
    if (!(length >= MIN_LENGTH && length <= 3 * MAX_LENGTH) || hashes.has(hash)) return false;
    this.hashesByLength.set(length, hashes.add(hash));
    return true;
  }

  private shorten(sum: number): number {
    return sum >> (32 - this.bits);
  }
}

/** Most chance matches of a short hash start or end inside a word. A value may follow `-p` or an escape such as `\n`. */
function isWhole(text: string, { start, end }: Span): boolean {
  const splitsWord = (at: number): boolean => /^[A-Za-z\d]{2}$/.test(text.charAt(at - 1) + text.charAt(at));
  return !splitsWord(end) && (!splitsWord(start) || /[-\\][A-Za-z]$/.test(text.slice(Math.max(0, start - 2), start)));
}
