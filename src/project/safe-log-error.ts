import { appendFileSync, renameSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { DAY_MS } from "../lib/clock.ts";
import { errorMessage } from "../lib/errors.ts";
import { ifPresent, makePrivateFolder, readText } from "../lib/files.ts";
import type { Home } from "../lib/home.ts";
import { asObject, asText, parseJson } from "../lib/json.ts";
import { createRedactor } from "../lib/privacy/redact.ts";
import { clip, oneLine } from "../lib/text.ts";
import { ERROR_LOG_DAYS, type LoggedError, MAX_ERROR_LENGTH } from "../store/sidecar/error-log.ts";
import type { Project } from "./project.ts";

const MAX_LOG_BYTES = 512 * 1024;

interface ErrorContext {
  home: Home;
  /** Missing when the fault came before the project was known. */
  project?: Project;
  /** The hook or command that was running. */
  origin: string;
  sessionId?: string;
}

/** Logs a fault to the sidecar; failing that to `logs/events.log`; failing that nowhere. It never throws or prints. */
export function safeLogError(error: unknown, { home, project, origin, sessionId }: ErrorContext): void {
  try {
    const redact = project?.settings.redact ?? createRedactor([]);
    const message = clip(oneLine(redact(errorMessage(error))), MAX_ERROR_LENGTH);
    if (project && tryLogToSidecar(project, origin, message, sessionId)) return;
    const entry = {
      ts: new Date().toISOString(),
      hook: origin,
      error: message,
      session_id: sessionId,
      cwd: project?.path,
    };
    appendToFallbackLog(home, `${JSON.stringify(entry)}\n`);
  } catch {
    // Printing it would disturb the session.
  }
}

function tryLogToSidecar(project: Project, origin: string, message: string, sessionId?: string): boolean {
  try {
    project.sidecar.errors.add(origin, message, sessionId);
    return true;
  } catch {
    return false;
  }
}

function appendToFallbackLog({ fallbackLog: file, olderFallbackLog }: Home, line: string): void {
  makePrivateFolder(dirname(file));
  ifPresent(file, () => statSync(file).size > MAX_LOG_BYTES && renameSync(file, olderFallbackLog));
  appendFileSync(file, line, { mode: 0o600 });
}

export interface ProjectError extends LoggedError {
  /** Missing for a fault that came before the project was known. */
  project?: string;
}

/** The recent errors that no sidecar could take. */
export function fallbackErrors(home: Home): ProjectError[] {
  const since = Date.now() - ERROR_LOG_DAYS * DAY_MS;
  return [home.olderFallbackLog, home.fallbackLog]
    .flatMap(readLines)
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

function readLines(file: string): string[] {
  try {
    return readText(file)?.split("\n") ?? [];
  } catch {
    return []; // A log that cannot be read must not end the search for the cause.
  }
}
