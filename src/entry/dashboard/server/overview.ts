import { execFile } from "node:child_process";
import * as z from "zod";
import { pause, resume } from "../../../app/curation/switches.ts";
import type { Check } from "../../../app/doctor/check.ts";
import type { Diagnosis } from "../../../app/doctor/doctor.ts";
import { previewStart } from "../../../app/hooks/preview.ts";
import { LcmError } from "../../../lib/errors.ts";
import { launcherPath } from "../../../lib/installation.ts";
import { parseJson } from "../../../lib/json.ts";
import type { Project } from "../../../project/project.ts";
import { learnedByDay, mostOften } from "../../../store/memory/report.ts";
import { sweepGently } from "../../daemon/sweeper.ts";
import { operation } from "./operation.ts";

const LEADERS = 5;

export const OVERVIEW_OPERATIONS = {
  /** Null for a project that has stored nothing. */
  overview: operation({}, ({ project }) => {
    if (!project.exists) return null;
    const { memories, archive } = project;
    return {
      active: memories.find.count({ statuses: ["active"] }),
      archive: archive.counts(),
      learned: learnedByDay(memories),
      checks: mostOften(memories, "checked", LEADERS),
      fixes: mostOften(memories, "worked", LEADERS),
    };
  }),

  health: operation({}, ({ project }) => runDoctor(project)),

  candidates: operation({}, ({ project }) =>
    project.stores.reduce((sum, { memories }) => sum + memories.find.count({ statuses: ["candidate"] }), 0),
  ),

  nextSession: operation({}, async ({ project, place, folder }) => {
    // A session's start first finishes what earlier ones left undone.
    if (project.exists) await sweepGently(project);
    const { context, shown } = previewStart(project, place, folder);
    return { context, folder, memories: shown.map(({ memory }) => memory) };
  }),

  pause: operation({ all: z.boolean() }, ({ project }, scope) => pause(project, scope)),
  resume: operation({ all: z.boolean() }, ({ project }, scope) => resume(project, scope)),
};

/** Doctor reads every page of every store, so it runs apart and the page's other requests do not wait for it. */
function runDoctor({ home, path }: Project): Promise<Check[]> {
  const args = [launcherPath(), "doctor", "--json", `--project=${path}`];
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
