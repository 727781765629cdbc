import { type LoadedConfig, loadConfig } from "../../lib/config.ts";
import { messageOf } from "../../lib/errors.ts";
import { createRedactor, type Redact } from "../../lib/privacy/redact.ts";
import { readPatterns } from "../../lib/privacy/user-patterns.ts";

export interface Settings extends LoadedConfig {
  /** While `unreadable` is set it knows only the built-in formats, and is fit for error messages alone. */
  redact: Redact;
  /** For text that was redacted when it was stored, since when the user may have added a pattern. */
  redactAgain: Redact;
}

/** The user's configuration and redaction patterns, as they hold for one project. */
export function loadSettings(configFile: string, patternFiles: string[]): Settings {
  const loaded = loadConfig(configFile);
  try {
    const patterns = [...loaded.config.security.sensitivePatterns, ...patternFiles.flatMap(readPatterns)];
    return { ...loaded, ...redactorsFor(patterns) };
  } catch (error) {
    return { ...loaded, unreadable: loaded.unreadable ?? messageOf(error), ...redactorsFor([]) };
  }
}

function redactorsFor(patterns: string[]): Pick<Settings, "redact" | "redactAgain"> {
  const redact = createRedactor(patterns);
  return { redact, redactAgain: patterns.length ? redact : (text) => text };
}
