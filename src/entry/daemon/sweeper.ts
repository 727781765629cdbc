import { setImmediate as nextTurn } from "node:timers/promises";
import { compactRecent } from "../../app/summarise.ts";
import { addCounts, noCounts, type Sweep, sweep } from "../../app/upkeep/sweep.ts";
import { startDeadline } from "../../lib/clock.ts";
import type { Home } from "../../lib/home.ts";
import { everyProject } from "../../project/open.ts";
import type { Project } from "../../project/project.ts";
import { safeLogError } from "../../project/safe-log-error.ts";

/** SQLite blocks the thread, so work and waits for locks come in slices, with requests answered in between. */
const SLICE_MS = 250;

/** Catches up on a project and promotes its queue, then closes it. */
export async function sweepGently(project: Project): Promise<Omit<Sweep, "failures">> {
  const total = noCounts();
  try {
    for (let isDone = false; !isDone; await nextTurn()) {
      project.lockBudget.limitTo(SLICE_MS);
      project.refresh();
      const expired = startDeadline(SLICE_MS);
      const slice = sweep([project], expired);
      addCounts(total, slice);
      isDone = !expired() || slice.failures.length > 0;
    }
    return total;
  } finally {
    project.close();
  }
}

export async function sweepAll(home: Home): Promise<void> {
  for (const project of everyProject(home)) {
    await sweepGently(project).catch((error) => safeLogError(error, { home, project, origin: "sweep" }));
  }
}

/** Gets model summaries for a user who has opted in to them. A provider that fails is left alone until the next time. */
export async function summariseAll(home: Home): Promise<void> {
  for (const project of everyProject(home)) {
    project.lockBudget.limitTo(SLICE_MS);
    const log = (error: unknown): void => safeLogError(error, { home, project, origin: "summaries" });
    const report = await compactRecent(project).catch(log);
    if (report?.failure) return log(report.failure);
  }
}
