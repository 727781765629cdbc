import { resolve } from "node:path";
import type { Place } from "../domain/activity.ts";
import type { Home } from "../lib/home.ts";
import { DatabaseFault } from "../store/database/database-fault.ts";
import { locate } from "./locate.ts";
import { findPredecessorProjects } from "./predecessor-projects.ts";
import { Project } from "./project.ts";
import { knownProjects } from "./registry.ts";

export interface OpenProject {
  project: Project;
  place: Place;
}

/** The project that a folder belongs to, which every entry point opens this way. Nothing is created or moved. */
export function openProject(home: Home, folder: string): OpenProject {
  const place = locate(home, folder);
  const project = new Project(home, place.project);
  // The patterns that the predecessor kept for subfolders hold from the first write.
  if (!project.exists) findPredecessorProjects(home, project.path, [resolve(folder), place.worktree]);
  return { project, place };
}

/** Visits every project that has a store, the global one included, and closes each in turn. */
export function* everyProject(home: Home): Generator<Project> {
  for (const record of knownProjects(home)) {
    const project = new Project(home, record);
    try {
      yield project;
    } finally {
      project.close();
    }
  }
}

/** Gathers from every project that can be read. A damaged one is left out: `lcm doctor` reports it. */
export function readEveryProject<Item>(home: Home, read: (project: Project) => Item[]): Item[] {
  const items: Item[][] = [];
  for (const project of everyProject(home)) {
    try {
      if (project.exists) items.push(read(project));
    } catch (error) {
      if (!(error instanceof DatabaseFault)) throw error;
    }
  }
  return items.flat();
}
