import { collectGarbageEarly } from "../../../app/import/heap.ts";
import { type ImportPlan, importHistory, planImport } from "../../../app/import/import.ts";
import type { ImportReport } from "../../../app/import/project-import.ts";
import { Home } from "../../../lib/home.ts";
import { oneLine, pluralize } from "../../../lib/text.ts";
import { defineCommand, jsonOption, projectOption } from "../command.ts";
import { print, printJson } from "../output.ts";
import { showProgress } from "../progress.ts";
import { openChosenProject, takeOverProjects } from "../projects.ts";

const MAX_FAULTS_NAMED = 10;

export const command = defineCommand("import", {
  group: "setUp",
  summary: "learn from existing transcripts, and archive them",
  examples: [
    ["lcm import", "this project's past sessions"],
    ["lcm import --all", "every project's"],
    ["lcm import ~/backup/projects", "transcripts kept elsewhere; each goes to its own project"],
  ],
})
  .argument("[paths...]", "transcripts, or folders that hold some")
  .option("--all", "every project's transcripts")
  .addOption(projectOption())
  .addOption(jsonOption())
  .action(async (paths, options) => {
    collectGarbageEarly();
    const home = Home.fromEnvironment();
    const plan = planImport(home, paths.length ? paths : undefined);
    const isForOneProject = !options.all && (paths.length === 0 || options.project !== undefined);
    const onlyProject = isForOneProject ? openChosenProject(options).project : undefined;
    const only = onlyProject?.path;
    const chosen = plan.transcripts.filter(({ project }) => only === undefined || project === only);

    const progress = showProgress(
      "Importing",
      chosen.reduce((sum, { bytes }) => sum + bytes, 0),
    );
    const report = await importHistory(home, chosen, progress.update);
    progress.end();
    // The transcripts go first, since only they tell which sessions were scripts.
    if (paths.length === 0) takeOverProjects(onlyProject);
    if (plan.unreadable.length) process.exitCode = 1;
    if (options.json) return printJson({ ...report, empty: plan.empty.length, unreadable: plan.unreadable });
    print(...(chosen.length ? summary(report, only) : nothingFound(plan, only)), ...faults(plan, report, only));
  });

function summary(report: ImportReport, only: string | undefined): string[] {
  const { files, projects, sessions, messages, events, learned, candidates } = report;
  const read = `Read ${pluralize(files, "transcript")} of ${pluralize(projects.length, "project")}`;
  if (messages + events === 0) return [`${read}: nothing new.`];
  return [
    `${read}: archived ${pluralize(messages, "message")} from ${pluralize(sessions, "session")}.`,
    `Learned ${pluralize(learned, "memory", "memories")} and ${pluralize(candidates, "candidate")}.`,
    `See them with: lcm list${only ? "" : " --all-projects"}`,
  ];
}

function nothingFound({ transcripts }: ImportPlan, only: string | undefined): string[] {
  if (transcripts.length === 0) return ["No transcripts found."];
  const others = pluralize(transcripts.length, "transcript");
  return [
    `No transcripts of ${oneLine(only ?? "")} found. \`lcm import --all\` reads the ${others} of other projects.`,
  ];
}

function faults({ empty, unreadable }: ImportPlan, { badLines }: ImportReport, only: string | undefined): string[] {
  const named = [
    ...unreadable.map(({ file, reason }) => (reason.includes(file) ? reason : `${file}: ${reason}`)),
    ...badLines.map(({ file, offset, fault }) => `${file}, at byte ${offset}: ${fault}`),
  ];
  const skipped = [
    !only && empty.length && `${pluralize(empty.length, "file")} with no conversation`,
    unreadable.length && pluralize(unreadable.length, "unreadable file"),
    badLines.length && pluralize(badLines.length, "bad line"),
  ].filter(Boolean);
  if (skipped.length === 0) return [];
  const more = named.length > MAX_FAULTS_NAMED ? [`  and ${named.length - MAX_FAULTS_NAMED} more`] : [];
  return [
    `Skipped ${skipped.join(", ")}.`,
    ...named.slice(0, MAX_FAULTS_NAMED).map((line) => `  ${oneLine(line)}`),
    ...more,
  ];
}
