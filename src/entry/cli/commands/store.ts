import { addByHand } from "../../../app/curation/rulings.ts";
import { reportWithEnforcement } from "../../../app/curation/why.ts";
import { defineCommand, jsonOption, projectOption, repeatable } from "../command.ts";
import { printRuled } from "../memory-lines.ts";
import { printJson } from "../output.ts";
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
    const stored = addByHand(store, words.join(" "), options.tag);
    printRuled(stored, options);
    if (options.json) printJson(reportWithEnforcement(stored.memory, store));
  });
