import { Option } from "@commander-js/extra-typings";
import { othersCopies } from "../../../app/erase/purge.ts";
import {
  countStores,
  describePurge,
  erase,
  planPurge,
  planPurgeOfAll,
  requireNamed,
} from "../../../app/erase/purge-plan.ts";
import { pullFromDevices } from "../../../app/sync/sync.ts";
import { LcmError } from "../../../lib/errors.ts";
import { suggestMerges } from "../../../project/identity.ts";
import { defineCommand, jsonOption, projectOption } from "../command.ts";
import { confirmed, isInteractive } from "../keyboard.ts";
import { complain, print, printJson, say } from "../output.ts";
import { openChosenProject } from "../projects.ts";

export const command = defineCommand("purge", {
  group: "curate",
  summary: "erase this project's data, one session's, or everything",
  examples: [
    ["lcm purge --session 5f1c", "one session, and what was learned from it"],
    ["lcm purge", "this project, after asking"],
    ["lcm purge --all --yes", "every project and the global rules, without asking"],
  ],
})
  .option("--session <id>", "only this session")
  .addOption(new Option("--all", "every project, and the global rules").conflicts(["session", "project"]))
  .option("-y, --yes", "do not ask")
  .addOption(projectOption())
  .addOption(jsonOption())
  .action(async (options) => {
    const { project } = openChosenProject(options);
    if (options.project !== undefined) requireNamed(project, options.project);
    await pullFromDevices(project);
    const plan = options.all ? planPurgeOfAll(project.home) : planPurge(project, options.session);
    const { projects, sessionId } = plan;
    if (!options.yes && countStores(plan)) {
      const { what } = describePurge(plan);
      if (!isInteractive()) throw new LcmError(`This erases ${what} for good. Pass --yes to go ahead.`);
      if (!(await confirmed(`Erase ${what}? This cannot be undone.`))) return say("Nothing was erased.");
    }
    const { lines, caveats } = await erase(plan);
    for (const caveat of caveats) complain(caveat);
    for (const other of options.all ? [] : suggestMerges(project.home, project)) complain(`Not erased: ${other}`);
    if (!options.json) return print(...lines);
    const { transcripts, predecessor } = othersCopies(project.home, options.all ? undefined : projects);
    printJson({
      projects: projects.map(({ path }) => path),
      sessionId,
      notErased: [...transcripts.map(({ location }) => location), ...predecessor],
    });
  });
