import { lookUpMemory, requireStatus } from "../../../app/curation/lookup.ts";
import { why } from "../../../app/curation/why.ts";
import { defineCommand, jsonOption, projectOption } from "../command.ts";
import { provenanceLines } from "../memory-lines.ts";
import { print, printJson } from "../output.ts";
import { openChosenProject } from "../projects.ts";

export const command = defineCommand("why", {
  group: "look",
  summary: "show a memory's sources, history and outcomes",
  examples: [["lcm why 3f2a", "the start of an id is enough"]],
})
  .argument("<id>", "a memory's id, or its start")
  .addOption(projectOption())
  .addOption(jsonOption())
  .action((id, options) => {
    const { project } = openChosenProject(options);
    const found = lookUpMemory(project, id);
    requireStatus(found.memory, ["active", "candidate", "superseded"]);
    if (options.json) printJson(why(found, project));
    else print(...provenanceLines(why(found, project)));
  });
