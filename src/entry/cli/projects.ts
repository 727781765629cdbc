// The projects that a command acts on.

import { everyProject, type OpenProject, openProject } from "../../app/import/open-project.ts";
import { claimFormerProjects } from "../../app/predecessor/claim.ts";
import { type Takeover, takeOver } from "../../app/predecessor/take-over.ts";
import { deadlineIn } from "../../lib/clock.ts";
import { Home } from "../../lib/home.ts";
import { oneLine } from "../../lib/text.ts";
import { findFormerProjects } from "../../store/project/former-projects.ts";
import { folderNamed } from "../../store/project/locate.ts";
import type { Project } from "../../store/project/project.ts";
import { complain } from "./output.ts";

/** A takeover that lasts longer says so. */
const QUIET_MS = 1500;

/** The project that a command acts on, with the predecessor's data taken over. */
export function chosenProject(options: { project?: string }): OpenProject {
  const opened = chosenProjectAsItIs(options);
  takeOverAloud(opened.project);
  return opened;
}

/** For a command that limits what is kept, and so must come before the takeover. It is closed when the process ends. */
export function chosenProjectAsItIs(options: { project?: string }): OpenProject {
  const home = Home.fromEnvironment();
  const folder = folderNamed(home, options.project ?? ".");
  const opened = openProject(home, folder);
  process.once("exit", () => {
    for (const notice of opened.project.takeNotices()) complain(notice);
    opened.project.close();
  });
  findFormerProjects(opened.project.home, opened.project.path, [folder, opened.place.worktree]);
  return opened;
}

/** Visits every project, the predecessor's included. */
export function* allProjects(): Generator<Project> {
  const home = Home.fromEnvironment();
  claimFormerProjects(home);
  for (const project of everyProject(home)) {
    takeOverAloud(project);
    yield project;
  }
}

/** Takes over all that the predecessor has of a project, and tells the user what stands in the way. */
export function takeOverAloud(project: Project): Takeover {
  const isSlow = deadlineIn(QUIET_MS);
  const takeover = takeOver(project, isSlow);
  if (isSlow()) {
    if (process.stderr.isTTY) process.stderr.write(`Reading the predecessor's data for ${oneLine(project.path)}…\n`);
    const rest = takeOver(project);
    takeover.promotions.push(...rest.promotions);
    takeover.problems = rest.problems;
  }
  for (const problem of takeover.problems) complain(problem);
  return takeover;
}
