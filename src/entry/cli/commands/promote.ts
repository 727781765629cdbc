import { everyProject } from "../../../app/import/open-project.ts";
import { addCounts, noCounts, type Sweep, sweep } from "../../../app/import/sweep.ts";
import { claimFormerProjects } from "../../../app/predecessor/claim.ts";
import { Home } from "../../../lib/home.ts";
import { counted } from "../../../lib/text.ts";
import type { Project } from "../../../store/project/project.ts";
import { defineCommand, jsonOption, projectOption } from "../command.ts";
import { complain, print, printJson } from "../output.ts";
import { chosenProjectAsItIs, takeOverAloud } from "../projects.ts";

export const command = defineCommand("promote", {
  group: "health",
  summary: "promote queued events now",
  examples: [["lcm promote --all", "in every project"]],
})
  .option("--all", "in every project")
  .addOption(projectOption())
  .addOption(jsonOption())
  .action((options) => {
    const { failures, ...totals } = takeOverAndSweep(
      options.all ? oldAndNewProjects() : [chosenProjectAsItIs(options).project],
    );
    const { promoted, correlated, skipped, errors } = totals;
    if (options.json) printJson(totals);
    else {
      const fixes = counted(correlated, "fix", "fixes");
      print(
        `Promoted ${counted(promoted, "event")}, paired ${fixes}, skipped ${skipped}; ${counted(errors, "error")}.`,
      );
    }
    for (const failure of failures) complain(failure);
    if (failures.length) process.exitCode = 1;
  });

function oldAndNewProjects(): Iterable<Project> {
  const home = Home.fromEnvironment();
  for (const id of claimFormerProjects(home)) {
    const wait = "It is taken over when a session or an lcm command starts in its folder.";
    complain(`The folder of the predecessor's project ${id} is unknown. ${wait}`);
  }
  return everyProject(home);
}

function takeOverAndSweep(projects: Iterable<Project>): Sweep {
  const total: Sweep = { ...noCounts(), failures: [] };
  for (const project of projects) {
    const { promotions, problems } = takeOverAloud(project);
    const swept = sweep([project]);
    for (const part of [...promotions, swept]) addCounts(total, part);
    total.errors += problems.filter((problem) => !swept.failures.includes(problem)).length;
    total.failures.push(...swept.failures);
  }
  return total;
}
