// A message is stored and indexed as passages, so that neither a search nor a snippet ever handles a huge text.
// A passage's place is its row id: the session's ref times SESSION_SPAN, plus its position in that session. So a
// session is one range of rows, and the index alone says which session a match is in and what lies next to it.

import type { ActionType, Message, Role } from "../../domain/message.ts";
import type { Database } from "../database/database.ts";
import { MESSAGE_ID_SQL } from "./message-id.ts";
import { FIRST_FORMAT_ACTIONS } from "./schema.ts";

export const SESSION_SPAN = 2 ** 24;
export const PASSAGE_LENGTH = 1000;
/** Reading starts with a few rows, since often only one message is wanted. */
const PAGE_ROWS = { first: 8, later: 256 };

/** A role is stored as its position here, in three bits, so this list only ever grows, and to eight at most. */
export const ROLES: readonly Role[] = ["user", "assistant", "tool", "output", "system", "compaction"];

/** Where to cut, best first. Each finds the last such spot in a text. */
const BREAKS = [/^.*\n/s, /^.*[.!?。] ?(?<=[ 。])/s, /^.*\s/s, /^.*[^\p{L}\p{M}\p{N}\p{Cs}]/su];

export interface Passage extends Omit<Message, "key" | "agent" | "sessionId"> {
  place: number;
  /** The message's id, or null where the passage continues a message. */
  id: string | null;
}

/** The passages that an SQL clause picks, such as `WHERE … ORDER BY place`. The caller joins and masks them. */
export function selectPassages(db: Database, clause: string, ...values: (number | string)[]): Passage[] {
  // One JSON array crosses into JavaScript several times faster than as many rows.
  const json =
    db.value<string>(
      `SELECT json_group_array(json_array(place, ${MESSAGE_ID_SQL}, at, role, text, action, agent_id, states_nothing, abandoned, interrupts))
     FROM (SELECT * FROM passages ${clause})`,
      ...values,
    ) ?? "[]";
  type Row = [
    number,
    string | null,
    number,
    number,
    string,
    ActionType | null,
    string | null,
    ...flags: (number | null)[],
  ];
  return (JSON.parse(json) as Row[]).map(
    ([place, id, at, role, text, action, subagentId, statesNothing, abandoned, interrupts]) => {
      const passage: Passage = { place, id, at, role: ROLES[role] as Role, text };
      if (subagentId !== null) passage.subagentId = subagentId;
      if (statesNothing) passage.statesNothing = true;
      if (abandoned) passage.isAbandoned = true;
      if (interrupts) passage.isInterruption = true;
      if (id === null || passage.role !== "tool") return passage;
      const old = action ? undefined : FIRST_FORMAT_ACTIONS.find(([tools]) => tools.test(text));
      passage.action = action ?? old?.[1];
      if (old) passage.text = text.replace(old[0], "");
      return passage;
    },
  );
}

/** A session's passages from a place on, in order, read a page at a time. */
export function* readPassages(db: Database, from: number): Generator<Passage> {
  const to = lastPlace(sessionAt(from));
  // A session's places have no gaps.
  for (let next = from, limit = PAGE_ROWS.first; ; next += limit, limit = PAGE_ROWS.later) {
    const page = selectPassages(db, `WHERE place BETWEEN ? AND ? ORDER BY place LIMIT ${limit}`, next, to);
    yield* page;
    if (page.length < limit) return;
  }
}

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
export function* splitPassages(text: string): Generator<string> {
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
