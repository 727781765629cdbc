import { basename, dirname, join, resolve } from "node:path";
import { Option } from "@commander-js/extra-typings";
import { AGENTS } from "../../../agents/index.ts";
import { BEGIN, exportToAgentsMd } from "../../../app/exchange/agents-md.ts";
import { exportEveryProject, exportKnowledge } from "../../../app/exchange/export.ts";
import { oneLine, pluralize } from "../../../lib/text.ts";
import { defineCommand, jsonOption, projectOption } from "../command.ts";
import { complain, printJson, say } from "../output.ts";
import { allProjects, openChosenProject } from "../projects.ts";

export const command = defineCommand("export", {
  group: "data",
  summary: "print memories as JSON, or keep the rules in a section of AGENTS.md",
  examples: [
    ["lcm export > shop.json", "for `lcm import-knowledge`"],
    ["lcm export --agents-md", "rules that a team can commit, and any agent can read"],
  ],
})
  .option("--agents-md [file]", "update one marked section of this file (default: AGENTS.md at the root)")
  .option("--global", "the memories for every project")
  .addOption(
    new Option("--all-projects", "every project's, and the global ones").conflicts(["agentsMd", "global", "project"]),
  )
  .addOption(projectOption())
  .addOption(jsonOption())
  .action((options) => {
    if (options.allProjects) return printJson(exportEveryProject(allProjects()));
    const { project, place } = openChosenProject(options);
    const store = options.global ? project.global : project;
    if (!options.agentsMd) return printJson(exportKnowledge(store));
    const file = options.agentsMd === true ? join(place.worktree, "AGENTS.md") : resolve(options.agentsMd);
    const result = exportToAgentsMd(store, file, place.worktree);
    const { rules, kept, changed } = result;
    const others = kept ? `, and keeps ${kept} from others` : "";
    if (options.json) printJson({ file, ...result });
    else say(`${oneLine(file)} ${changed ? "now holds" : "already holds"} ${pluralize(rules, "rule")}${others}.`);
    for (const agent of basename(file) === "AGENTS.md" ? AGENTS : []) {
      if (agent.agentsMdAdvice && !agent.instructions([dirname(file)]).includes(BEGIN)) complain(agent.agentsMdAdvice);
    }
  });
