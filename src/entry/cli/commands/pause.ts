import type { Command } from "@commander-js/extra-typings";
import { pause, resume } from "../../../app/curation/switches.ts";
import { defineCommand, projectOption } from "../command.ts";
import { say } from "../output.ts";
import { openChosenProject } from "../projects.ts";

function offSwitch(name: string, summary: string): Command<[], { all?: true; project?: string }> {
  const examples: [string, string][] = [
    [`lcm ${name}`, "in this project"],
    [
      `lcm ${name} --all`,
      name === "pause" ? "in every project" : "undo `lcm pause --all`; a project's own pause stays",
    ],
  ];
  return defineCommand(name, { group: "curate", summary, examples })
    .option("--all", "every project")
    .addOption(projectOption());
}

export const pauseCommand = offSwitch("pause", "stop capture and recall; what is said meanwhile is never kept").action(
  (options) => say(...pause(openChosenProject(options).project, options)),
);

export const resumeCommand = offSwitch("resume", "start capture and recall again").action((options) =>
  say(...resume(openChosenProject(options).project, options)),
);
