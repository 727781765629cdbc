import { addCounts, sweep } from "../../../app/upkeep/sweep.ts";
import { pluralize } from "../../../lib/text.ts";
import { defineCommand, jsonOption, projectOption } from "../command.ts";
import { complain, print, printJson } from "../output.ts";
import { allProjects, openChosenProject, takeOverProjects } from "../projects.ts";

export const command = defineCommand("promote", {
  group: "health",
  summary: "promote queued events now",
  examples: [["lcm promote --all", "in every project"]],
})
  .option("--all", "in every project")
  .addOption(projectOption())
  .addOption(jsonOption())
  .action((options) => {
    const only = options.all ? undefined : openChosenProject(options).project;
    const takeovers = takeOverProjects(only);
    const { failures, ...totals } = sweep(only ? [only] : allProjects());
    for (const { promotions, problems } of takeovers) {
      for (const promotion of promotions) addCounts(totals, promotion);
      totals.errors += problems.length;
    }
    const { promoted, correlated, skipped, errors } = totals;
    if (options.json) printJson(totals);
    else {
      const fixes = pluralize(correlated, "fix", "fixes");
      print(
        `Promoted ${pluralize(promoted, "event")}, paired ${fixes}, skipped ${skipped}; ${pluralize(errors, "error")}.`,
      );
    }
    for (const failure of failures) complain(failure);
    if (failures.length) process.exitCode = 1;
  });
