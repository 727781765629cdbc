import { collectStats, statsLines } from "../../../app/doctor/stats.ts";
import { defineCommand, jsonOption, projectOption } from "../command.ts";
import { print, printJson } from "../output.ts";
import { allProjects, openChosenProject } from "../projects.ts";

export const command = defineCommand("stats", {
  group: "health",
  summary: "count memories, events and messages",
  examples: [["lcm stats --all", "every project's, added up"]],
})
  .option("--all", "in every project")
  .addOption(projectOption())
  .addOption(jsonOption())
  .action((options) => {
    const stats = collectStats(options.all ? allProjects() : [openChosenProject(options).project]);
    if (options.json) printJson(stats);
    else print(...statsLines(stats));
  });
