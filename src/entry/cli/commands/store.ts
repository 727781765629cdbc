import { addByHand } from "../../../app/curation/rulings.ts";
import { reportWithEnforcement } from "../../../app/curation/why.ts";
import { defineCommand, jsonOption, projectOption, repeatable } from "../command.ts";
import { consequenceLines, doneLine } from "../memory-lines.ts";
import { print, printJson } from "../output.ts";
import { openChosenProject } from "../projects.ts";

export const command = defineCommand("store", {
  group: "curate",
  summary: "add a memory yourself",
  examples: [
    ['lcm store "Never push to main"', "a rule for this project"],
    ['lcm store --global "Always answer in Spanish"', "a rule for every project"],
  ],
})
  .argument("<text...>", "what to remember")
  .option("--global", "for every project")
  .option("--tag <tag>", "tag it (repeatable)", repeatable)
  .addOption(projectOption())
  .addOption(jsonOption())
  .action((words, options) => {
    const { project } = openChosenProject(options);
    const store = options.global ? project.global : project;
    const { memory, others } = addByHand(store, words.join(" "), options.tag);
    const report = reportWithEnforcement(memory, store);
    if (options.json) return printJson(report);
    print(doneLine(`Stored ${options.global ? "global " : ""}${memory.kind}`, report), ...consequenceLines(others));
  });
