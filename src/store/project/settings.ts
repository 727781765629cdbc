import { type LoadedConfig, loadConfig } from "../../lib/config.ts";
import { messageOf } from "../../lib/errors.ts";
import { compileCutPattern, compilePattern } from "../../lib/privacy/compile-pattern.ts";
import { createRedactor, type Redact } from "../../lib/privacy/redact.ts";
import { redactSpans } from "../../lib/privacy/spans.ts";
import { readPatterns } from "../../lib/privacy/user-patterns.ts";

export interface Settings extends LoadedConfig {
  /** While `unreadable` is set it may lack some of the user's patterns, and is fit for error messages alone. */
  redact: Redact;
  /** For text that was redacted when it was stored, since when the user may have added a pattern. */
  redactAgain: Redact;
  /** Hides what the user's patterns match in stored text, as it is read. Missing when there are no patterns. */
  mask?: Redact;
}

/** The user's configuration and redaction patterns, as they hold for one project. */
export function loadSettings(configFile: string, patternFiles: string[]): Settings {
  const loaded = loadConfig(configFile);
  // One bad file or pattern stops capture, but the others must go on hiding what is already stored.
  const attempt = <T>(work: () => T[]): T[] => {
    try {
      return work();
    } catch (error) {
      loaded.unreadable ??= messageOf(error);
      return [];
    }
  };
  const inFiles = patternFiles.flatMap((file) => attempt(() => readPatterns(file)));
  const usable = [...loaded.config.security.sensitivePatterns, ...inFiles].flatMap((pattern) =>
    attempt(() => [{ pattern, finders: [compilePattern(pattern), compileCutPattern(pattern)] }]),
  );
  const redact = createRedactor(usable.map(({ pattern }) => pattern));
  if (usable.length === 0) return { ...loaded, redact, redactAgain: (text) => text };

  const finders = usable.flatMap((entry) => entry.finders);
  const mask: Redact = (text) => {
    const spans = finders.flatMap((find) => find(text));
    return redactSpans(text, spans);
  };
  return { ...loaded, redact, redactAgain: redact, mask };
}
