import { lookUpMemory } from "../../../app/curation/lookup.ts";
import { edit } from "../../../app/curation/rulings.ts";
import { reportWithEnforcement } from "../../../app/curation/why.ts";
import { renderBody } from "../../../domain/memory.ts";
import { LcmError } from "../../../lib/errors.ts";
import { oneLine } from "../../../lib/text.ts";
import { defineCommand, jsonOption, projectOption } from "../command.ts";
import { isInteractive, nextLine } from "../keyboard.ts";
import { printRuled } from "../memory-lines.ts";
import { print, printJson } from "../output.ts";
import { openChosenProject } from "../projects.ts";

export const command = defineCommand("edit", {
  group: "curate",
  summary: "reword a memory",
  examples: [
    ["lcm edit 3f2a", "change its text in place"],
    ['lcm edit 3f2a "Never push to main"', "give the new text"],
  ],
})
  .argument("<id>", "a memory's id, or its start")
  .argument("[text...]", "the new text")
  .addOption(projectOption())
  .addOption(jsonOption())
  .action(async (id, words, options) => {
    const found = lookUpMemory(openChosenProject(options).project, id);
    if (words.length === 0 && !isInteractive()) throw new LcmError(`Give the new text: lcm edit ${oneLine(id)} "…"`);
    const text = words.length ? words.join(" ") : await nextLine("> ", oneLine(renderBody(found.memory.body)));
    if (words.length === 0 && !text) return print("Not changed.");
    const edited = edit(found, text);
    printRuled(edited, options);
    if (options.json) printJson(reportWithEnforcement(edited.memory, edited.store));
  });
