import { existsSync } from "node:fs";
import { resolve, sep } from "node:path";
import { claimFormerProjects, disownAll, findOldStores } from "../../agents/lossless-claude/stores.ts";
import { restoreBackup } from "../../archive/maintain.ts";
import { errorMessage, LcmError } from "../../lib/errors.ts";
import type { Home } from "../../lib/home.ts";
import { oneLine } from "../../lib/text.ts";
import type { Project } from "../../project/project.ts";
import { listForks } from "../../store/archive/forks.ts";
import { planImport } from "../import/import.ts";
import { recoverMissedSessions } from "../import/missed-sessions.ts";
import { everyProject } from "../import/open-project.ts";
import { listSessions, purge } from "./purge.ts";

interface PurgePlan {
  home: Home;
  projects: Project[];
  /** Set when only this session goes. */
  sessionId?: string;
  /** Set when everything goes: the ids of the predecessor's stores whose folder is unknown. */
  unplaced?: string[];
}

/** Of one project, or of the one session in it whose id starts with `session`. */
export function planPurge(project: Project, session?: string): PurgePlan {
  const { home } = project;
  if (session === undefined) return { home, projects: [project].filter(hasData) };
  if (project.exists) restoreBackup(project);
  return { home, projects: [project], sessionId: sessionToPurge(project, session) };
}

export function planPurgeOfAll(home: Home): PurgePlan {
  const unplaced = claimFormerProjects(home);
  return { home, projects: [...everyProject(home)], unplaced };
}

/** A folder that is not there belongs to the repository above it. For a purge it is more likely a typing slip. */
export function requireNamed(project: Project, folder: string): void {
  if (existsSync(folder) || !resolve(folder).startsWith(project.path + sep)) return;
  throw new LcmError(
    `${oneLine(folder)} does not exist. To erase the project above it, name ${oneLine(project.path)}.`,
  );
}

export function countStores({ projects, unplaced = [] }: PurgePlan): number {
  return projects.length + unplaced.length;
}

/** One locked store does not keep the others from being erased. */
export function carryOut(plan: PurgePlan): void {
  if (plan.unplaced && countStores(plan)) disownAll(plan.home, plan.unplaced);
  const failures: string[] = [];
  for (const project of plan.projects) {
    try {
      recoverMissedSessions(project);
      purge(project, plan.sessionId);
    } catch (error) {
      failures.push(errorMessage(error));
    } finally {
      project.close();
    }
  }
  if (failures.length)
    throw new LcmError(`Not everything was erased. Mend this and purge again:\n${failures.join("\n")}`);
}

/** Whether there is anything to purge: a store, or data of the predecessor's that has yet to be taken over. */
function hasData(project: Project): boolean {
  return project.exists || findOldStores(project).length > 0;
}

/** The one session of a project whose id starts with what was typed. */
function sessionToPurge(project: Project, typed: string): string {
  const known = hasData(project) ? listPurgeableSessions(project) : [];
  const matches = known.includes(typed) ? [typed] : known.filter((id) => typed && id.startsWith(typed));
  if (matches.length === 1) return matches[0] as string;
  const near = (matches.length ? matches : known).slice(0, 8).map((id) => `\n  ${oneLine(id)}`);
  const cause = matches.length ? "More than one session's id starts with" : "This project has no session";
  throw new LcmError(`${cause} ${JSON.stringify(oneLine(typed))}.${near.length ? " It has:" : ""}${near.join("")}`);
}

/** Besides those with data of their own, a session may be unread, or stored only as the opening of its fork. */
function listPurgeableSessions(project: Project): string[] {
  const transcripts = planImport(project.home).transcripts.filter((each) => each.project === project.path);
  const parents = listForks(project.archive).map(({ parent }) => parent);
  return [...new Set([...listSessions(project), ...transcripts.map(({ sessionId }) => sessionId), ...parents])];
}
