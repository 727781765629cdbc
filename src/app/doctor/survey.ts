import { listFolder } from "../../lib/files.ts";
import type { Home, ProjectFiles } from "../../lib/home.ts";
import { identify } from "../../project/identity.ts";
import { MAIN_MIGRATIONS } from "../../project/main-schema.ts";
import { knownProjects, readRecords } from "../../project/registry.ts";
import { Archive } from "../../store/archive/archive.ts";
import type { Database, Migration } from "../../store/database/database.ts";
import { DatabaseFault } from "../../store/database/database-fault.ts";
import { type DatabaseFile, getDatabaseFiles } from "../../store/database/database-file.ts";
import { inspect } from "../../store/database/inspect.ts";
import { isRecovered, setAsideCopies } from "../../store/database/set-aside.ts";
import { getLatestVersion } from "../../store/database/stored-database.ts";
import type { LoggedError } from "../../store/sidecar/error-log.ts";
import type { QueueCounts } from "../../store/sidecar/event-queue.ts";
import { SIDECAR_MIGRATIONS } from "../../store/sidecar/schema.ts";
import { Sidecar } from "../../store/sidecar/sidecar.ts";
import { spooledEvents } from "../../store/sidecar/spool.ts";

export const LATEST_ERRORS = 5;
/** The sidecar's versions that brought these tables. */
const SINCE = { errors: 2, sessions: 4 };

interface Capture extends QueueCounts {
  errors: number;
  latestErrors: LoggedError[];
  /** When a hook last ran, as far as the sidecar shows. */
  lastHookAt?: number;
}

export interface StoreSurvey extends Capture {
  id: string;
  /** Unknown for a sidecar of the predecessor's that has not been taken over. */
  path?: string;
  faults: DatabaseFault[];
  setAside: { file: string; isRecovered: boolean }[];
  /** Events that wait in files because the sidecar could not take them. They count as unprocessed. */
  spooled: number;
}

/** `here` is the current project's path, by which even a store without a record can be named. */
export function surveyStores(home: Home, here: string, isQuick = false): StoreSurvey[] {
  const sidecars = listFolder(home.events).flatMap((name) => /^([0-9a-f]{64})\.db$/.exec(name)?.[1] ?? []);
  const current = identify(home, here);
  const taken = new Set(readRecords(home).map(({ sidecar }) => sidecar));
  const unrecorded = sidecars.filter((id) => !taken.has(id)).map((id) => ({ id, sidecar: id, path: undefined }));
  return [...knownProjects(home), ...unrecorded].map(({ id, sidecar, path }) => ({
    path: id === current.id ? current.path : path,
    ...surveyStore(id, home.getFiles(id, sidecar), isQuick),
  }));
}

function surveyStore(id: string, files: ProjectFiles, isQuick: boolean): StoreSurvey {
  const { sidecar, main } = getDatabaseFiles(files);
  const faults: DatabaseFault[] = [];
  function read<T>(
    file: DatabaseFile,
    migrations: Migration[],
    look: (db: Database, version: number) => T,
  ): T | undefined {
    try {
      return inspect(
        file,
        getLatestVersion(migrations),
        (db, version) => (version ? look(db, version) : undefined),
        isQuick,
      );
    } catch (error) {
      if (!(error instanceof DatabaseFault)) throw error;
      faults.push(error);
      return undefined;
    }
  }

  const hasArchive = read(main, MAIN_MIGRATIONS, (db) => new Archive(db).counts().messages > 0);
  const capture = read(sidecar, SIDECAR_MIGRATIONS, (db, version) => readCapture(new Sidecar(db), version, hasArchive));
  const spooled = spooledEvents(files.spool).length;
  return {
    id,
    errors: 0,
    latestErrors: [],
    ...capture,
    captured: (capture?.captured ?? 0) + spooled,
    unprocessed: (capture?.unprocessed ?? 0) + spooled,
    spooled,
    faults,
    setAside: [sidecar, main].flatMap(setAsideCopies).map((file) => ({ file, isRecovered: isRecovered(file) })),
  };
}

function readCapture({ events, errors, sessions }: Sidecar, version: number, hasArchive = false): Capture {
  const counts = events.counts();
  const lastSessionAt = version >= SINCE.sessions ? sessions.lastSeenAt() : undefined;
  // Hooks always record their session. An archive without any recorded session came from an import, so its events do
  // not show that hooks ran.
  const isImported = hasArchive && lastSessionAt === undefined;
  const lastCaptureAt = counts.lastCaptureAt && !isImported ? Date.parse(counts.lastCaptureAt) : 0;
  return {
    ...counts,
    errors: version >= SINCE.errors ? errors.count() : 0,
    latestErrors: version >= SINCE.errors ? errors.latest(LATEST_ERRORS) : [],
    lastHookAt: Math.max(lastSessionAt ?? 0, lastCaptureAt) || undefined,
  };
}
