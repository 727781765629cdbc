// A message is stored and indexed as passages, so that neither a search nor a snippet ever handles a huge text.
// A passage's place is its row id: the session's ref times SESSION_SPAN, plus its position in that session. So a
// session is one range of rows, and the index alone says which session a match is in and what lies next to it.

import type { Role } from "../../domain/message.ts";

export const SESSION_SPAN = 2 ** 24;
const PASSAGE_LENGTH = 1000;

/** A role is stored as its position here, in three bits, so this list only ever grows, and to eight at most. */
export const ROLES: readonly Role[] = ["user", "assistant", "tool", "output", "system", "compaction"];

/** Where to cut, best first. Each finds the last such spot in a text. */
const BREAKS = [/^.*\n/s, /^.*[.!?。] ?(?<=[ 。])/s, /^.*\s/s, /^.*[^\p{L}\p{M}\p{N}\p{Cs}]/su];

export function firstPlace(session: number): number {
  return session * SESSION_SPAN;
}

export function lastPlace(session: number): number {
  return firstPlace(session + 1) - 1;
}

export function sessionAt(place: number): number {
  return Math.floor(place / SESSION_SPAN);
}

/** Cuts text into pieces that join back to exactly that text. There is always at least one. */
export function* passagesOf(text: string): Generator<string> {
  let start = 0;
  while (text.length - start > PASSAGE_LENGTH) {
    const middle = start + PASSAGE_LENGTH / 2;
    const end = middle + lengthToBreak(text.slice(middle, start + PASSAGE_LENGTH));
    yield text.slice(start, end);
    start = end;
  }
  yield text.slice(start);
}

function lengthToBreak(text: string): number {
  for (const pattern of BREAKS) {
    const head = pattern.exec(text);
    if (head) return head[0].length;
  }
  return /[\ud800-\udbff]$/.test(text) ? text.length - 1 : text.length;
}
