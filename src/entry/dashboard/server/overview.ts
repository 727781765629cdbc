import { execFile } from "node:child_process";
import * as z from "zod";
import { AGENTS } from "../../../agents/index.ts";
import { pause, resume } from "../../../app/curation/switches.ts";
import type { DoctorCheck } from "../../../app/doctor/check.ts";
import { type Diagnosis, diagnose } from "../../../app/doctor/doctor.ts";
import { previewStart } from "../../../app/hooks/preview.ts";
import { getTeamStatus } from "../../../app/sync/sync-team.ts";
import type { MemoryOutcome } from "../../../domain/fact.ts";
import type { Kind } from "../../../domain/memory.ts";
import { loadConfig } from "../../../lib/config.ts";
import { LcmError } from "../../../lib/errors.ts";
import type { Home } from "../../../lib/home.ts";
import { launcherPath } from "../../../lib/installation.ts";
import { parseJson } from "../../../lib/json.ts";
import { Project } from "../../../project/project.ts";
import { GLOBAL } from "../../../project/registry.ts";
import { readSpending } from "../../../reflect/spending.ts";
import { mostOften } from "../../../store/memory/report.ts";
import { getSyncStatus } from "../../../sync/devices.ts";
import { sweepGently } from "../../daemon/sweeper.ts";
import { countByStatus, findMemories, showMemory } from "./memories.ts";
import { operation } from "./operation.ts";
import { getPageId, type ProjectSelection } from "./projects.ts";

const SHOWN = { lately: 10, leaders: 5 };
/** Commits and installs are so many that they would crowd these out. */
const LESSONS: Kind[] = ["rule", "role", "decision", "plan", "fix", "note", "finding"];
const DOCTOR_RUN_STANDS_MS = 10 * 60_000;

/** By the project's path. `state` is what the quick checks found at the time. */
const lastDoctorRuns = new Map<string, { state: string; checks: DoctorCheck[]; until: number }>();

export const OVERVIEW_OPERATIONS = {
  overview: operation({}, (scope) => {
    const findLatest = (kinds?: Kind[]) =>
      findMemories(scope, { statuses: ["active"], kinds }, { offset: 0, limit: SHOWN.lately });
    const lessons = findLatest(LESSONS);
    return {
      lately: (lessons.length ? lessons : findLatest()).map(showMemory),
      stored: countByStatus(scope),
      stopped: findLeaders(scope, "checked"),
      fixes: findLeaders(scope, "worked"),
      faults: [...scope.faults],
    };
  }),

  /** The agents, reflection, sync and teams. Nothing here touches the network. */
  setup: operation({}, async (scope) => {
    const { home } = scope;
    const sessions = scope.readEach(({ archive }) => archive.sessions());
    const folders = scope.isAll ? [] : [scope.one.folder];
    const agents = AGENTS.map(async ({ id, name, loadSetup }) => ({
      name,
      isInstalled: Boolean((await loadSetup()).diagnose(folders).installed),
      sessions: sessions.filter(({ agent }) => agent === id).length,
    }));
    const { enabled, dailyTokens } = loadConfig(home.config).config.reflection;
    return {
      agents: await Promise.all(agents),
      reflection: { enabled, dailyTokens, today: readSpending(home).tokens, month: readSpending(home, 30).tokens },
      teams: scope.readEach((store) => {
        const team = getTeamStatus(store);
        return team ? [{ project: getPageId(store), ...team }] : [];
      }),
    };
  }),

  /** Apart from `setup`, since it opens every project and so fails with any that is damaged. */
  devices: operation({}, ({ home }) => getSyncStatus(home)?.devices ?? []),

  /** The slow checks take seconds on a large store, so a `recent` run of them stands while the quick ones agree. */
  health: operation({ depth: z.enum(["quick", "recent", "full"]).default("quick") }, async (scope, { depth }) => {
    const here = scope.isAll ? scope.home.root : scope.one.project.path;
    const quick = (await diagnose(scope.home, here, { isQuick: true })).checks;
    if (depth === "quick") return quick;
    const state = quick.map(({ name, status }) => name + status).join();
    const last = lastDoctorRuns.get(here);
    if (depth === "recent" && last?.state === state && Date.now() < last.until) return last.checks;
    const checks = await runDoctor(scope.home, here);
    // A fault that only the slow checks see is looked for again, since the quick ones cannot tell when it is mended.
    const isReusable = countTroubles(checks) <= countTroubles(quick);
    lastDoctorRuns.set(here, { state, checks, until: isReusable ? Date.now() + DOCTOR_RUN_STANDS_MS : 0 });
    return checks;
  }),

  nextSession: operation({}, async ({ one: { project, place, folder } }) => {
    // A session's start first finishes what earlier ones left undone.
    if (project.exists) await sweepGently(project);
    const { context, shown } = previewStart(project, place, folder);
    return { context, folder, memories: shown.map(showMemory) };
  }),

  pause: switchOperation(pause),
  resume: switchOperation(resume),
};

function switchOperation(flip: typeof pause) {
  return operation({ all: z.boolean() }, (scope, { all }) => ({
    lines: flip(all ? new Project(scope.home, GLOBAL) : scope.one.project, { all }),
  }));
}

function findLeaders(scope: ProjectSelection, outcome: MemoryOutcome) {
  const boards = scope.readEach((store) => [
    { project: getPageId(store), ...mostOften(store.memories, outcome, SHOWN.leaders) },
  ]);
  const leaders = boards.flatMap(({ project, leaders }) => leaders.map((leader) => ({ ...leader, project })));
  return {
    total: boards.reduce((sum, { total }) => sum + total, 0),
    leaders: leaders.sort((a, b) => b.count - a.count || b.lastAt - a.lastAt).slice(0, SHOWN.leaders),
  };
}

function countTroubles(checks: DoctorCheck[]): number {
  return checks.filter(({ status }) => status !== "pass").length;
}

/** Doctor reads every page of every store, so it runs apart and the page's other requests do not wait for it. */
function runDoctor(home: Home, here: string): Promise<DoctorCheck[]> {
  const args = [launcherPath(), "doctor", "--json", `--project=${here}`];
  const options = { env: { ...process.env, LCM_HOME: home.root }, windowsHide: true };
  return new Promise((resolve, reject) => {
    // It exits with 1 when a check fails.
    execFile(process.execPath, args, options, (_error, stdout, stderr) => {
      const diagnosis = parseJson(stdout) as Diagnosis | undefined;
      if (diagnosis) resolve(diagnosis.checks);
      else reject(new LcmError(stderr.trim() || "The checks did not finish. Run `lcm doctor` to see why."));
    });
  });
}
