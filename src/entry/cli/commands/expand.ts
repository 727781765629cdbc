import { findNode, renderExpansion, renderHeading } from "../../../archive/nodes.ts";
import { printable } from "../../../lib/text.ts";
import { defineCommand, jsonOption, positiveInteger, projectOption } from "../command.ts";
import { print, printJson } from "../output.ts";
import { openChosenProject } from "../projects.ts";

export const command = defineCommand("expand", {
  group: "look",
  summary: "show a message in full, or the sources of a summary",
  examples: [
    ["lcm expand msg_b41c", "a message, word for word"],
    ["lcm expand sum_3fa9 --depth 9", "everything under a summary"],
  ],
})
  .argument("<id>", "the id of a summary, a message or a session")
  .option("--depth <n>", "how many levels of sources; the last level is messages", positiveInteger, 1)
  .addOption(projectOption())
  .addOption(jsonOption())
  .action((id, options) => {
    const reader = findNode(openChosenProject(options).project, id);
    if (options.json) return printJson(reader.expand(options.depth));
    print(`${renderHeading(reader.node)}:`, "");
    for (const piece of renderExpansion(reader, options.depth)) process.stdout.write(printable(piece));
    print("");
  });
