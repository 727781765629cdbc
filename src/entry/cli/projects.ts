// The projects that a command acts on.

import { claimPredecessorProjects } from "../../agents/lossless-claude/stores.ts";
import { type Takeover, takeOver } from "../../app/take-over/take-over.ts";
import { Home } from "../../lib/home.ts";
import { resolveTypedFolder } from "../../project/locate.ts";
import { everyProject, type OpenProject, openProject } from "../../project/open.ts";
import { findPredecessorProjects } from "../../project/predecessor-projects.ts";
import type { Project } from "../../project/project.ts";
import { DatabaseFault } from "../../store/database/database-fault.ts";
import { complain } from "./output.ts";

/** The project that a command acts on. It is closed when the process ends. */
export function openChosenProject(options: { project?: string }): OpenProject {
  const home = Home.fromEnvironment();
  const folder = resolveTypedFolder(home, options.project ?? ".");
  const opened = openProject(home, folder);
  process.once("exit", () => {
    for (const notice of opened.project.takeNotices()) complain(notice);
    opened.project.close();
  });
  findPredecessorProjects(opened.project.home, opened.project.path, [folder, opened.place.worktree]);
  return opened;
}

export function allProjects(): Iterable<Project> {
  return everyProject(Home.fromEnvironment());
}

/** Takes over the predecessor's data of one project or of all, and tells the user what stands in the way. */
export function takeOverProjects(only?: Project): Takeover[] {
  const wait = "It is taken over when a session starts in its folder, or by `lcm import` there.";
  for (const id of only ? [] : claimPredecessorProjects(Home.fromEnvironment())) {
    complain(`The folder of the predecessor's project ${id} is unknown. ${wait}`);
  }
  return Array.from(only ? [only] : allProjects(), (project) => {
    try {
      const takeover = takeOver(project);
      for (const notice of project.takeNotices()) complain(notice);
      return takeover;
    } catch (error) {
      // A store of lcm's own that cannot be used is reported by whatever needs it, and must not hold up the others.
      if (error instanceof DatabaseFault) return { promotions: [], problems: [], isFinished: false };
      throw error;
    }
  });
}
