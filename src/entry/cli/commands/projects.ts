import { existsSync } from "node:fs";
import { findStore, mergeProjects } from "../../../app/curation/merge.ts";
import { oneLine } from "../../../lib/text.ts";
import { isInPlace, suggestMerges } from "../../../project/identity.ts";
import { pauseInForce } from "../../../project/pauses.ts";
import { Project } from "../../../project/project.ts";
import { followMerges, GLOBAL, knownProjects, type ProjectRecord, SHORT_ID_LENGTH } from "../../../project/registry.ts";
import { getDatabaseFiles } from "../../../store/database/database-file.ts";
import { defineCommand, jsonOption, projectOption } from "../command.ts";
import { confirmed, isInteractive } from "../keyboard.ts";
import { complain, paint, print, printJson, say } from "../output.ts";
import { openChosenProject } from "../projects.ts";

interface Listed extends Pick<ProjectRecord, "id" | "path" | "remote" | "rootCommit"> {
  current: boolean;
  missing: boolean;
  paused: boolean;
  bytes: number;
}

export const command = defineCommand("projects", {
  group: "data",
  summary: "list the projects that have a memory, or join two",
  examples: [
    ["lcm projects", "every store, with its id and folder"],
    ["lcm projects merge 5f1c09ab", "move that store's memory into this project"],
    ["lcm projects merge ~/old/shop", "the same, by its folder, even one that is gone"],
  ],
}).helpCommand(false);

command
  .command("list", { isDefault: true })
  .description("show every store; this is the default")
  .addOption(projectOption())
  .addOption(jsonOption())
  .action((options) => {
    const { project } = openChosenProject(options);
    const stores = knownProjects(project.home).map((record) => describeStore(record, project));
    if (options.json) return printJson(stores);
    if (stores.length === 0) say("lcm has stored nothing yet.");
    for (const { id, path, remote, current, missing, paused, bytes } of stores) {
      const notes = [remote, current && "this project", missing && "no longer there", paused && "paused"];
      const size = `${(bytes / 1e6).toFixed(1)} MB`.padStart(9);
      const line = `${id.slice(0, SHORT_ID_LENGTH)} ${size}  ${oneLine(path)}  ${paint("dim", oneLine(notes.filter(Boolean).join(", ")))}`;
      print(line.trimEnd());
    }
    for (const suggestion of suggestMerges(project.home, project)) complain(suggestion);
  });

command
  .command("merge")
  .description("move another store's memories, archive, pauses, patterns and purges into this project")
  .argument("<from>", "its id or folder")
  .argument("[into]", "the id or folder of the project to keep, if not this one")
  .option("-y, --yes", "do not ask")
  .addOption(projectOption())
  .addOption(jsonOption())
  .action(async (from, into, options) => {
    const { project: here } = openChosenProject(options);
    const source = findStore(here, from);
    const project = into === undefined ? here : openTarget(here, into);
    const what = `${oneLine(source.path)} (${source.id.slice(0, SHORT_ID_LENGTH)}) into ${oneLine(project.path)}`;
    if (!options.yes && isInteractive() && !(await confirmed(`Merge ${what}? This cannot be undone.`))) {
      return say("Nothing was merged.");
    }
    const notes = mergeProjects(source, project);
    if (options.json)
      return printJson({ from: source.id, into: project.id, path: project.path, paused: project.isPaused, notes });
    say(`Merged ${what}.${project.isPaused ? " lcm is paused there: `lcm resume` starts it again." : ""}`, ...notes);
  });

/** A folder need not have a store yet. */
function openTarget(here: Project, typed: string): Project {
  if (existsSync(typed)) return openChosenProject({ project: typed }).project;
  const project = new Project(here.home, followMerges(here.home, findStore(here, typed)));
  process.once("exit", () => project.close());
  return project;
}

function describeStore(record: ProjectRecord, here: Project): Listed {
  const { id, path, sidecar, remote, rootCommit } = record;
  const current = id === here.id;
  const files = Object.values(getDatabaseFiles(here.home.getFiles(id, sidecar)));
  return {
    id,
    path: current ? here.path : path,
    remote,
    rootCommit,
    current,
    missing: path !== GLOBAL && !isInPlace(current ? { ...record, path: here.path } : record),
    paused: pauseInForce(here.home, id) !== undefined,
    bytes: files.reduce((sum, file) => sum + file.bytes(), 0),
  };
}
