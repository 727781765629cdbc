import { existsSync } from "node:fs";
import { resolve, sep } from "node:path";
import { claimPredecessorProjects, disownAll, findPredecessorStores } from "../../agents/lossless-claude/stores.ts";
import { restoreFromMessageCopy } from "../../archive/maintain.ts";
import { errorMessage, LcmError } from "../../lib/errors.ts";
import type { Home } from "../../lib/home.ts";
import { oneLine, pluralize } from "../../lib/text.ts";
import { everyProject, readEveryProject } from "../../project/open.ts";
import type { Project } from "../../project/project.ts";
import { GLOBAL } from "../../project/registry.ts";
import { listForks } from "../../store/archive/forks.ts";
import { planImport } from "../import/import.ts";
import { recoverMissedSessions } from "../import/missed-sessions.ts";
import { pushChange } from "../sync/sync.ts";
import { listCopies, listSessionIds, othersCopies, purge } from "./purge.ts";

interface PurgePlan {
  home: Home;
  projects: Project[];
  /** The project that was named, unless everything goes. */
  path?: string;
  /** Set when only this session goes. */
  sessionId?: string;
  /** Set when everything goes: the ids of the predecessor's stores whose folder is unknown. */
  unplaced?: string[];
}

/** Of one project, or of the one session in it whose id starts with `session`. */
export function planPurge(project: Project, session?: string): PurgePlan {
  const { home, path } = project;
  if (session === undefined) return { home, path, projects: [project].filter(hasData) };
  if (project.exists) restoreFromMessageCopy(project);
  return { home, path, projects: [project], sessionId: sessionToPurge(project, session) };
}

export function planPurgeOfAll(home: Home): PurgePlan {
  const unplaced = claimPredecessorProjects(home);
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

/** In words: what a purge erases, and what it leaves that the user may expect to go. */
export function describePurge(plan: PurgePlan, { isDone = false } = {}): { what: string; spared: string[] } {
  const { home, projects, sessionId, unplaced: isAll } = plan;
  const whole = isAll
    ? `all of lcm's data (${pluralize(countStores(plan), "store")})`
    : `all data of ${oneLine(plan.path ?? "")}`;
  const copies = projects.flatMap(listCopies).length;
  const also = copies ? `, with ${pluralize(copies, "backup or damaged file")}` : "";
  const globals = readEveryProject(home, (store) => (store.path === GLOBAL ? [store.memories.find.count()] : []));
  const [global = 0] = isAll || plan.path === GLOBAL ? [] : globals;
  const { transcripts, predecessor } = othersCopies(home, isAll ? undefined : projects);
  // The count is known only afterwards, since a purge takes the global rules that its sessions stated.
  const stays = isDone
    ? `${pluralize(global, "memory", "memories")} for every project stayed`
    : "What was said here goes even if it holds in every project, or was lifted. Other memories for every project stay";
  return {
    what: (sessionId ? `session ${oneLine(sessionId)}` : whole) + also,
    spared: [
      ...(global ? [`${stays}: see \`lcm list --global\`.`] : []),
      "These copies are not lcm's, and are left as they are:",
      ...transcripts.map(({ agent, location }) => `  ${agent}'s transcripts: ${location}`),
      ...predecessor.map((file) => `  The predecessor's database: ${file}`),
    ],
  };
}

/** Carries a plan out, here and wherever the projects are synced to, and says what happened. */
export async function erase(plan: PurgePlan): Promise<{ lines: string[]; caveats: string[] }> {
  const { what } = describePurge(plan);
  carryOut(plan);
  const caveats = await pushChange(plan.projects, "Erased here, but elsewhere only once `lcm sync` succeeds.");
  const done = countStores(plan)
    ? `Erased ${what}. \`lcm import\` will not bring it back.`
    : "lcm has stored nothing here.";
  return { lines: [done, ...describePurge(plan, { isDone: true }).spared], caveats };
}

/** One locked store does not keep the others from being erased. */
function carryOut(plan: PurgePlan): void {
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
  return project.exists || findPredecessorStores(project).length > 0;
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
  return [...new Set([...listSessionIds(project), ...transcripts.map(({ sessionId }) => sessionId), ...parents])];
}
