import { appendFileSync, renameSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf } from "../../lib/errors.ts";
import { ifPresent, makePrivateFolder } from "../../lib/files.ts";
import type { Home } from "../../lib/home.ts";
import { createRedactor } from "../../lib/privacy/redact.ts";
import { clip, oneLine } from "../../lib/text.ts";
import { MAX_ERROR_LENGTH } from "../queue/error-log.ts";
import type { Project } from "./project.ts";

const MAX_LOG_BYTES = 512 * 1024;

interface FaultSite {
  home: Home;
  /** Missing when the fault came before the project was known. */
  project?: Project;
  /** The hook or command that was running. */
  origin: string;
  sessionId?: string;
}

/** Logs a fault to the sidecar; failing that to `logs/events.log`; failing that nowhere. It never throws or prints. */
export function safeLogError(error: unknown, { home, project, origin, sessionId }: FaultSite): void {
  try {
    const redact = project?.settings.redact ?? createRedactor([]);
    const message = clip(oneLine(redact(messageOf(error))), MAX_ERROR_LENGTH);
    if (project && loggedInSidecar(project, origin, message, sessionId)) return;
    const entry = {
      ts: new Date().toISOString(),
      hook: origin,
      error: message,
      session_id: sessionId,
      cwd: project?.path,
    };
    appendToFallbackLog(home, `${JSON.stringify(entry)}\n`);
  } catch {
    // There is nowhere left to say it that would not disturb the session.
  }
}

function loggedInSidecar(project: Project, origin: string, message: string, sessionId?: string): boolean {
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
