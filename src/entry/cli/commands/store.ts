import { addByHand } from "../../../app/curation/rulings.ts";
import { reportMemory } from "../../../store/memory/report.ts";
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
    if (options.json) return printJson(reportMemory(memory, store));
    print(doneLine(`Stored ${options.global ? "global " : ""}${memory.kind}`, memory), ...consequenceLines(others));
  });
