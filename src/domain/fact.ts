// Facts are the truth about memories, and everything else is an index of them. A fact is never changed, except that
// erasing it removes its words. The same facts give the same memories, in any order and however often they arrive.
// src/sync/fact-schema.ts repeats these types, to validate the facts that arrive from other machines.
import { memoize } from "../lib/memoize.ts";
import { fingerprint } from "../lib/text.ts";
import type { Body, Origin } from "./memory.ts";

/** The author of what was recorded in this data folder. */
export const SELF = "self";
/** How the author begins if it is another of the user's own machines, or a teammate. An id or a name follows. */
export const DEVICE = "device:";
export const MEMBER = "member:";
/** The session of what was stored by hand or read from a file. */
export const NO_SESSION = "manual";

export type Fact = Said | Ruled | Linked | Counted | Erased;

interface Stamp {
  id: string;
  /** The id of the memory that it is about. */
  memory: string;
  author: string;
  /** The coding agent in whose session it happened. */
  agent?: string;
  /** Milliseconds since the epoch, by the author's wall clock. This is the time that people see. */
  at: number;
  /** A hybrid logical clock, which orders facts even when a wall clock was wrong. It is normally equal to `at`. */
  clock: number;
}

/** Something was said or seen. Once erased, it has no `session` and no `content`. */
export interface Said extends Stamp {
  type: "said";
  /** The key of the event that it came from. */
  key: string;
  session?: string;
  content?: Saying;
}

export interface Saying {
  body: Body;
  origin: Origin;
  trust: Trust;
  tags: string[];
  /** The words as they were typed, of which the body is a wording. */
  quote?: string;
  /** A model worded the body. A check that only this wording supports waits for the user. */
  isParaphrase?: boolean;
  /** From a session without a terminal that had only one prompt, so the words may be a script's. */
  scripted?: boolean;
  toolUseId?: string;
  /** The tool calls of a fix, in order. */
  steps?: FixStep[];
  /** Hashed lookup keys that do not follow from the words, such as the failure that a fix is for. */
  cues?: string[];
}

/** A cue is a key by which memories are looked up. It is stored as a hash, so that it holds nothing to erase. */
export const hashCue = memoize((cue) => fingerprint(cue).slice(0, 16), 1000);

/**
 * `firm` is active at once; `unsure` once it recurs in another session; `retracting` if it contradicts something said
 * earlier; `passing` only if the user confirms it. `tentative` is a retraction that waits for the user too.
 */
export type Trust = "firm" | "unsure" | "retracting" | "passing" | "tentative";

export interface FixStep {
  step: "failed" | "via" | "fixed";
  at: number;
  toolUseId?: string;
}

export const RULINGS = [
  "confirm",
  "pin",
  "unpin",
  "edit",
  "forget",
  "withdraw",
  "restore",
  "lift",
  "share",
  "unshare",
  "decline",
] as const;

/**
 * The user decided something. `withdraw` forgets a memory as a mistake, so that what it replaced holds again.
 * `restore` undoes either way of forgetting, and `decline` says no to a suggestion.
 */
export interface Ruled extends Stamp {
  type: "ruled";
  ruling: (typeof RULINGS)[number];
  /** The id of the team, for `share` and `unshare`. What was suggested, for `decline`. */
  key?: string;
  /** The new wording, for an edit. */
  content?: { body: Body };
}

/** Two memories were compared. The latest judgement holds, except that memories judged the same stay merged. */
interface Linked extends Stamp {
  type: "linked";
  target: string;
  relation: "same" | "conflict" | "unrelated";
}

/** `checked` means that a check stopped an action. */
export const OUTCOMES = ["shown", "checked", "followed", "broken", "worked", "failed"] as const;
export type MemoryOutcome = (typeof OUTCOMES)[number];

/** A memory had an outcome. It counts once for each `key`, such as a tool call's id. */
interface Counted extends Stamp {
  type: "counted";
  outcome: MemoryOutcome;
  key: string;
}

/** Deletes the text of the fact `target` from every copy of the log. Its id stays. */
export interface Erased extends Stamp {
  type: "erased";
  target: string;
}

/** A `said` fact that has not been erased. */
export type Source = Said & Required<Pick<Said, "session" | "content">>;

export function isSource(fact: Fact): fact is Source {
  return fact.type === "said" && fact.content !== undefined;
}

/** The name of the teammate who shared it, if one did. */
export function getTeammate({ author }: Fact): string | undefined {
  return author.startsWith(MEMBER) ? author.slice(MEMBER.length) : undefined;
}

type WithoutStamp<Each> = Each extends Fact ? Omit<Each, "id" | "author" | "at" | "clock"> : never;

/** A fact that is about to be recorded. Without `at`, it is happening now. */
export type NewFact = WithoutStamp<Fact> & Partial<Pick<Stamp, "at" | "clock">>;
