import { importKnowledge } from "../../../app/exchange/import-knowledge.ts";
import { pluralize } from "../../../lib/text.ts";
import { defineCommand, jsonOption, projectOption } from "../command.ts";
import { printJson, say } from "../output.ts";
import { openChosenProject } from "../projects.ts";

export const command = defineCommand("import-knowledge", {
  group: "data",
  summary: "add the memories in an export, lcm's or its predecessor's",
  examples: [["lcm import-knowledge shop.json", "into this project; a second run adds nothing"]],
})
  .argument("<file>", "what `lcm export` printed")
  .option("--from <project>", "of an export of all projects, take this one (default: the one imported into)")
  .option("--global", "for every project")
  .addOption(projectOption())
  .addOption(jsonOption())
  .action((file, options) => {
    const { project } = openChosenProject(options);
    const result = importKnowledge(options.global ? project.global : project, file, options.from);
    if (options.json) return printJson(result);
    const { added, known, skipped } = result;
    say(`Added ${pluralize(added, "memory", "memories")}; ${known} already known, ${skipped} left out.`);
    if (added)
      say("An imported rule checks no action until you confirm it. `lcm review` goes through those that could.");
  });
