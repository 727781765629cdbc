import * as z from "zod";
import { pause, resume } from "../../../app/curation/switches.ts";
import { previewStart } from "../../../app/hooks/preview.ts";
import { learnedByDay, mostOften } from "../../../store/memory/report.ts";
import { sweepGently } from "../../daemon/sweeper.ts";
import { healthOf } from "./health.ts";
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

  health: operation({}, ({ project }) => healthOf(project)),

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
