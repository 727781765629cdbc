import { Option } from "@commander-js/extra-typings";
import { pruneMessages } from "../../../app/erase/prune.ts";
import { requireNamed } from "../../../app/erase/purge-plan.ts";
import { formatDay, formatIso } from "../../../lib/clock.ts";
import { LcmError } from "../../../lib/errors.ts";
import { oneLine, pluralize } from "../../../lib/text.ts";
import type { Project } from "../../../project/project.ts";
import { parseTimeBound } from "../../../search/time-bounds.ts";
import { defineCommand, jsonOption, projectOption } from "../command.ts";
import { confirmed, isInteractive } from "../keyboard.ts";
import { complain, printJson, say } from "../output.ts";
import { allProjects, openChosenProject } from "../projects.ts";

export const command = defineCommand("prune", {
  group: "health",
  summary: "erase old messages for good, and keep what was learned from them",
  examples: [
    ["lcm prune --before 180d", "in this project, after asking"],
    ["lcm prune --before 2026-01-01 --all-projects --yes", "everywhere, without asking"],
  ],
})
  .requiredOption("--before <time>", "an age or a date: 180d, 26w, 2026-01-01")
  .option("-y, --yes", "do not ask")
  .addOption(new Option("--all-projects", "in every project").conflicts("project"))
  .addOption(projectOption())
  .addOption(jsonOption())
  .action(async (options) => {
    const before = parseTimeBound(options.before, "start");
    if (before > Date.now()) throw new LcmError(`${formatDay(before)} is in the future. Give an age, such as 180d.`);
    const { project } = openChosenProject(options);
    if (options.project !== undefined) requireNamed(project, options.project);
    const visit = <T>(work: (store: Project, before: number) => T): T[] =>
      Array.from(options.allProjects ? allProjects() : project.exists ? [project] : [], (store) => work(store, before));
    const where = options.allProjects ? "every project" : oneLine(project.path);
    const describe = (count: number): string =>
      `${pluralize(count, "message")} from before ${formatDay(before)} in ${where}`;
    const sum = (counts: number[]): number => counts.reduce((a, b) => a + b, 0);

    if (!options.yes) {
      const what = describe(sum(visit(({ archive }) => archive.countBefore(before))));
      const effect = `This erases ${what} for good, and no later import reads anything that old.`;
      if (!isInteractive()) throw new LcmError(`${effect} Pass --yes to go ahead.`);
      if (!(await confirmed(`${effect} Go ahead?`))) return say("Nothing was erased.");
    }
    const results = visit(pruneMessages);
    const messages = sum(results.map((result) => result.messages));
    const notErased = results.flatMap((result) => result.notErased);
    for (const file of notErased)
      complain(`Not erased: ${file} may hold memories. Run \`lcm doctor --fix\`, then prune again.`);
    if (options.json) return printJson({ before: formatIso(before), messages, notErased });
    say(`Erased ${describe(messages)}. What was learned stays, and no import brings them back.`);
    say("The agents' own transcripts and your backups are left as they are.");
  });
