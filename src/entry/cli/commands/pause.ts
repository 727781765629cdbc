import type { Command } from "@commander-js/extra-typings";
import { pause, resume } from "../../../app/curation/switches.ts";
import { oneLine } from "../../../lib/text.ts";
import { defineCommand, projectOption } from "../command.ts";
import { say } from "../output.ts";
import { openChosenProject } from "../projects.ts";

function offSwitch(name: string, summary: string): Command<[], { all?: true; project?: string }> {
  const examples: [string, string][] = [
    [`lcm ${name}`, "in this project"],
    [`lcm ${name} --all`, "in every project"],
  ];
  return defineCommand(name, { group: "curate", summary, examples })
    .option("--all", "every project")
    .addOption(projectOption());
}

export const pauseCommand = offSwitch("pause", "stop capture and recall; what is said meanwhile is never kept").action(
  (options) => {
    const { project } = openChosenProject(options);
    const where = options.all ? "every project" : oneLine(project.path);
    const state = pause(project, options) ? "Paused" : "Already paused";
    say(`${state} in ${where}. \`lcm resume${options.all ? " --all" : ""}\` starts lcm again.`);
  },
);

export const resumeCommand = offSwitch("resume", "start capture and recall again").action((options) => {
  const { project } = openChosenProject(options);
  const where = options.all ? "every project" : oneLine(project.path);
  say(resume(project, options) ? `Resumed in ${where}.` : `lcm was not paused in ${where}.`);
});
