import { DAY_MS } from "../../lib/clock.ts";
import { readText } from "../../lib/files.ts";
import type { Home } from "../../lib/home.ts";
import { asObject, asText, parseJson } from "../../lib/json.ts";
import { ERROR_LOG_DAYS, type LoggedError } from "../../store/queue/error-log.ts";

export interface ProjectError extends LoggedError {
  /** Missing for a fault that came before the project was known. */
  project?: string;
}

/** The recent errors that no sidecar could take. */
export function fallbackErrors(home: Home): ProjectError[] {
  const since = Date.now() - ERROR_LOG_DAYS * DAY_MS;
  return [home.olderFallbackLog, home.fallbackLog]
    .flatMap(linesIn)
    .map((line) => asObject(parseJson(line)))
    .filter(({ ts }) => Date.parse(String(ts)) >= since)
    .map(({ ts, hook, error, session_id: sessionId, cwd }) => ({
      at: String(ts),
      origin: String(hook),
      sessionId: asText(sessionId),
      message: String(error),
      project: asText(cwd),
    }));
}

function linesIn(file: string): string[] {
  try {
    return readText(file)?.split("\n") ?? [];
  } catch {
    return []; // A log that cannot be read must not end the search for the cause.
  }
}
