import { type CompactReport, compact } from "../../../app/summarise.ts";
import { LcmError } from "../../../lib/errors.ts";
import { oneLine, pluralize } from "../../../lib/text.ts";
import { defineCommand, jsonOption, projectOption } from "../command.ts";
import { complain, print, printJson } from "../output.ts";
import { allProjects, openChosenProject } from "../projects.ts";

export const command = defineCommand("compact", {
  group: "health",
  summary: "bring summaries up to date, with your model if llm.provider names one",
  examples: [
    ["lcm compact", "this project's sessions"],
    ["lcm compact --session 7c1e04b2", "one session"],
    ["lcm compact --all", "every project's"],
  ],
})
  .option("--all", "in every project")
  .option("--session <id>", "only this session; the start of its id will do")
  .addOption(projectOption())
  .addOption(jsonOption())
  .action(async (options) => {
    const { session } = options;
    const projects = options.all ? allProjects() : [openChosenProject(options).project];
    const report = await compact(projects, { session, onProgress });
    for (const fault of new Set(report.faults)) complain(fault);
    if (report.faults.length) process.exitCode = 1;
    else if (session !== undefined && report.sessions === 0) {
      throw new LcmError(`No session "${oneLine(session)}" is archived. \`lcm import\` reads past sessions.`);
    }
    if (options.json) printJson(report);
    else if (report.sessions || !report.faults.length) print(...describeReport(report));
  });

function onProgress(done: number, total: number): void {
  if (process.stderr.isTTY) process.stderr.write(done < total ? `Summarising: ${done} of ${total}\r` : "\x1b[K");
}

function describeReport({ sessions, summaries, rewritten, keptLocal, failure }: CompactReport): string[] {
  if (sessions === 0) return ["Nothing is archived yet. `lcm import` reads past sessions."];
  const lines = [`Up to date: ${pluralize(summaries, "summary", "summaries")} of ${pluralize(sessions, "session")}.`];
  if (rewritten) lines.push(`The model wrote ${pluralize(rewritten, "summary", "summaries")}.`);
  if (keptLocal) {
    const why = failure ?? "The model's answers were empty, unfinished or no shorter than their sources.";
    lines.push(
      `Kept ${pluralize(keptLocal, "local summary", "local summaries")}. ${why} Another run tries those again.`,
    );
  }
  return lines;
}
