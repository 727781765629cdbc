/** Words that open a phrase saying where, when or how a rule holds. */
export type Link = "in" | "to" | "from" | "with" | "before" | "after" | "without" | "when" | "unless" | "directly";

/** What a word or set phrase does in a rule. Any other word is a `term`: it says what the rule is about. */
export type WordRole =
  | Link
  /** Changes nothing: "please", "from now on", "in this repo". */
  | "filler"
  /** A filler when it stands apart, and otherwise a term: "wait", "well". */
  | "interjection"
  /** Changes nothing in prose, but may be a word of a command: "the", "all". */
  | "article"
  | "always"
  | "never"
  /** "you may" */
  | "may"
  /** "no need to" */
  | "needless"
  /** "forget the rule about" */
  | "withdraw"
  | "use"
  | "run"
  /** "we moved to" */
  | "adopt"
  /** "we moved from", "replace" */
  | "abandon"
  /** Rejects what follows: "instead of". */
  | "insteadOf"
  /** Rejects what came before, as "ではなく" does. */
  | "ratherThat"
  /** Marks its clause as the replacement: "use pnpm instead". */
  | "instead"
  | "and"
  | "or"
  | "but"
  | "because";

export interface Phrasebook {
  /** For each role, its phrases between commas. */
  roles: Partial<Record<WordRole, string>>;
  /** For a term, the other ways to say it, between commas. */
  synonyms: Record<string, string>;
  /** The verb may follow its object, so "use" and "run" are not terms there either. */
  verbLast?: boolean;
}
