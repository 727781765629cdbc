import { findNode, renderDescription } from "../../../archive/nodes.ts";
import { printable } from "../../../lib/text.ts";
import { defineCommand, jsonOption, projectOption } from "../command.ts";
import { print, printJson } from "../output.ts";
import { openChosenProject } from "../projects.ts";

export const command = defineCommand("describe", {
  group: "look",
  summary: "show a summary or message, and what lies above and below it",
  examples: [
    ["lcm describe sum_3fa9", "a summary; the start of an id will do"],
    ["lcm describe 7c1e04b2", "the summary of a whole session"],
  ],
})
  .argument("<id>", "the id of a summary, a message or a session")
  .addOption(projectOption())
  .addOption(jsonOption())
  .action((id, options) => {
    const description = findNode(openChosenProject(options).project, id).describe();
    if (options.json) printJson(description);
    else print(printable(renderDescription(description)));
  });
