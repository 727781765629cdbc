import { compilePattern } from "./compile-pattern.ts";
import { findSecrets } from "./secret-formats.ts";
import { REDACTED, redactSpans } from "./spans.ts";

export interface Redact {
  (text: string): string;
  /** Of a session's redactor: hides this value too from now on. */
  remember?: (secret: string) => void;
}

/** Raise this when the formats find secrets that they used to miss. */
export const REDACTION_VERSION = 3;

/** Ordinary text takes two passes: one that redacts, and one that finds nothing more. */
const MAX_PASSES = 6;

/** Throws an `LcmError` when one of the user's patterns will not compile. */
export function createRedactor(userPatterns: string[]): Redact {
  // Wrapped, so that a hook with nothing to redact does not load the formats.
  const finders = [(text: string) => findSecrets(text), ...userPatterns.map(compilePattern)];
  return (given) => {
    let text = given.toWellFormed();
    // A mark changes what stands around it, so passes are repeated until the text stops changing.
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      const spans = finders.flatMap((find) => find(text));
      const redacted = spans.length === 0 ? text : redactSpans(text, spans).toWellFormed();
      if (redacted === text) return text;
      text = redacted;
    }
    return REDACTED;
  };
}
