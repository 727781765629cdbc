export const KINDS = ["rule", "role", "decision", "plan", "fix", "git", "env", "note"] as const;
export type Kind = (typeof KINDS)[number];

/** A forgotten memory is kept out of every listing. Its row stays so that older sayings cannot bring it back. */
export type Status = "active" | "candidate" | "superseded" | "forgotten";

/** Whose word it is: the user's own, something lcm saw happen, a file's, or the model's. Strongest first. */
export const VOICES = ["user", "observed", "imported", "model"] as const;
export type Voice = (typeof VOICES)[number];

/**
 * `firm` is active at once; `unsure` once it recurs in another session; `retracting` if it contradicts something said
 * earlier; `passing` only if the user confirms it.
 */
export type Trust = "firm" | "unsure" | "retracting" | "passing";

type FixStep = "failed" | "via" | "fixed";

export interface Memory {
  /** Its row in this database. */
  ref: number;
  /** Unique everywhere. */
  id: string;
  kind: Kind;
  text: string;
  status: Status;
  confidence: number;
  tags: string[];
  voice: Voice;
  pinned: boolean;
  firstAt: number;
  /** When it was last said or confirmed. */
  lastAt: number;
  supersededBy?: string;
}

/** One occasion on which a memory was said or seen. */
export interface Source {
  /** Of the event that it came from. The steps of a fix share their failure's. */
  key: string;
  sessionId: string;
  at: number;
  /** The words as they were said. */
  text: string;
  trust: Trust;
  voice: Voice;
  /** From a prompt in a session without a terminal. */
  headless?: boolean;
  toolUseId?: string;
  step?: FixStep;
}

/** What the user, or experience, has ruled about a memory. Times are when. */
export interface Rulings {
  pinnedAt?: number;
  confirmedAt?: number;
  editedAt?: number;
  forgottenAt?: number;
  /** Forgotten as a mistake, so that it overrules nothing. */
  withdrawnAt?: number;
  retiredAt?: number;
}

const SHORT_ID_LENGTH = 8;

export function shortId(id: string): string {
  return id.slice(0, SHORT_ID_LENGTH);
}
