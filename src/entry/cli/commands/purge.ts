import { Option } from "@commander-js/extra-typings";
import { listCopies, othersCopies } from "../../../app/curation/purge.ts";
import { carryOut, countStores, planPurge, planPurgeOfAll, requireNamed } from "../../../app/curation/purge-plan.ts";
import { pullFromDevices } from "../../../app/sync/sync.ts";
import { LcmError } from "../../../lib/errors.ts";
import { oneLine, pluralize } from "../../../lib/text.ts";
import { suggestMerges } from "../../../project/identity.ts";
import { defineCommand, jsonOption, projectOption } from "../command.ts";
import { confirmed, isInteractive } from "../keyboard.ts";
import { complain, print, printJson, say } from "../output.ts";
import { openChosenProject } from "../projects.ts";
import { syncChange } from "../syncing.ts";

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
    const stores = countStores(plan);
    const whole = options.all
      ? `all of lcm's data (${pluralize(stores, "store")})`
      : `all data of ${oneLine(project.path)}`;
    const what = sessionId ? `session ${oneLine(sessionId)}` : whole;
    const copies = projects.flatMap(listCopies).length;
    const also = copies ? `, with ${pluralize(copies, "backup or damaged file")}` : "";

    if (!options.yes && stores) {
      if (!isInteractive()) throw new LcmError(`This erases ${what}${also} for good. Pass --yes to go ahead.`);
      if (!(await confirmed(`Erase ${what}${also}? This cannot be undone.`))) return say("Nothing was erased.");
    }
    carryOut(plan);
    await syncChange(projects, "Erased here, but elsewhere only once `lcm sync` succeeds.");
    for (const other of options.all ? [] : suggestMerges(project.home, project)) complain(`Not erased: ${other}`);

    const { transcripts, predecessor } = othersCopies(project.home, options.all ? undefined : projects);
    if (options.json)
      return printJson({
        projects: projects.map(({ path }) => path),
        sessionId,
        notErased: [...transcripts.map(({ location }) => location), ...predecessor],
      });
    say(stores ? `Erased ${what}${also}. No import will bring it back.` : "lcm has stored nothing here.");
    const global = !options.all && project.global.exists ? project.global.memories.find.count() : 0;
    if (global) say(`${pluralize(global, "memory", "memories")} for every project stayed: see \`lcm list --global\`.`);
    say("These copies are not lcm's, and are left as they are:");
    print(
      ...transcripts.map(({ agent, location }) => `  ${agent}'s transcripts: ${location}`),
      ...predecessor.map((file) => `  The predecessor's database: ${file}`),
    );
  });
