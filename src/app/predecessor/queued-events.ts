import { existsSync } from "node:fs";
import { type Promotion, promote } from "../../learn/promote.ts";
import { backupOf, OldRows } from "../../store/queue/old-rows.ts";
import type { Sidecar } from "../../store/queue/sidecar.ts";
import type { Inheritance } from "./inheritance.ts";
import { eventsOf } from "./old-events.ts";
import { stampOf } from "./untouched.ts";

const BATCH_SIZE = 200;

/** Whether a sidecar may hold rows of the predecessor's, without opening it. */
export function hasOldSidecar({ project, isRoot, files }: Inheritance): boolean {
  if (!existsSync(files.sidecar)) return false;
  if (!isRoot || !existsSync(project.sidecarFile.witness)) return true;
  return existsSync(backupOf(files.sidecar)) || existsSync(files.formerDatabase);
}

/** Runs `work` on a former project's sidecar, migrated. That of the project's root is the one that lcm writes to. */
export function withSidecar<T>({ project, former, isRoot }: Inheritance, work: (sidecar: Sidecar) => T): T {
  if (isRoot) return work(project.sidecar);
  const sidecar = project.openSidecarOf(former.id);
  try {
    return work(sidecar);
  } finally {
    sidecar.db.close();
  }
}

/** Promotes the predecessor's queue, adding to `promotions`, and erases its secrets. True if it got to the end. */
export function takeOverQueue(inheritance: Inheritance, promotions: Promotion[]): boolean {
  const { project, isRoot, files } = inheritance;
  if (!isRoot && inheritance.mark("sidecar") === stampOf(files.sidecar)) return true;
  const isDone = withSidecar(inheritance, ({ db }) => {
    const rows = new OldRows(db);
    const lastId = rows.lastId();
    if (lastId === undefined || String(lastId) === inheritance.mark("events")) return true;
    if (!promoteQueued(inheritance, rows, promotions)) return false;
    // Nothing else prunes a subfolder's sidecar.
    if (!isRoot) rows.deleteProcessed();
    rows.erase(project.redact);
    inheritance.setMark("events", String(lastId));
    return true;
  });
  if (isDone && !isRoot) inheritance.setMark("sidecar", stampOf(files.sidecar));
  return isDone;
}

function promoteQueued(inheritance: Inheritance, rows: OldRows, promotions: Promotion[]): boolean {
  const { project, place, expired } = inheritance;
  for (let batch = rows.queued(BATCH_SIZE); batch.length; batch = rows.queued(BATCH_SIZE)) {
    const yields = batch.map((row, index) => {
      // A date in the future would outrank whatever the user says next.
      return eventsOf({ ...row, at: Math.min(row.at, Date.now() - index) }, place, project.redact);
    });
    inheritance.transaction(() => {
      const kept = yields.flat().filter(({ sessionId, at }) => !inheritance.isOffTheRecord(sessionId, at));
      project.sidecar.events.add(kept);
    });
    promotions.push(promote(project, expired));
    // A kill before this line only means that the keys turn the batch away next time.
    rows.delete(batch.filter((_, index) => yields[index]?.length));
    rows.markProcessed(batch);
    if (batch.length === BATCH_SIZE && expired()) return false;
  }
  return true;
}
