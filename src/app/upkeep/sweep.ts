import { type Promotion, promote } from "../../learn/promote.ts";
import { type Deadline, NO_DEADLINE } from "../../lib/clock.ts";
import { LcmError } from "../../lib/errors.ts";
import type { Project } from "../../project/project.ts";
import { DatabaseFault } from "../../store/database/database-fault.ts";
import { catchUpOnOthers } from "../import/catch-up.ts";
import { runUpkeep } from "./chores.ts";

const COUNTS = ["promoted", "skipped", "correlated", "errors"] as const;

export interface Sweep extends Counts {
  /** Why some projects could not be swept. */
  failures: string[];
}

type Counts = Pick<Promotion, (typeof COUNTS)[number]>;

export function noCounts(): Counts {
  return { promoted: 0, skipped: 0, correlated: 0, errors: 0 };
}

export function addCounts(total: Counts, part: Counts): void {
  for (const count of COUNTS) total[count] += part[count];
}

/** Catches up on each project's sessions and promotes its queue. One unusable database does not stop the rest. */
export function sweep(projects: Iterable<Project>, expired: Deadline = NO_DEADLINE): Sweep {
  const total: Sweep = { ...noCounts(), failures: [] };
  for (const project of projects) {
    if (!project.exists) continue;
    try {
      if (!project.settings.unreadable) catchUpOnOthers(project, undefined, expired);
      runUpkeep(project, expired);
      addCounts(total, promote(project, expired));
    } catch (error) {
      if (!(error instanceof DatabaseFault)) throw error;
      total.errors++;
      total.failures.push(error.message);
    }
  }
  return total;
}

/** Sweeps before work that must miss nothing, and throws if that fails. `lead` opens the error's message. */
export function requireSwept(projects: Project[], lead = ""): void {
  const [failure] = sweep(projects).failures;
  if (failure) throw new LcmError(lead + failure);
}
