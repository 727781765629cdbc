// All that a hook knows of sync: whether it is set up, and how to start it in a process of its own.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "../lib/home.ts";
import { startDetached } from "../lib/installation.ts";
import type { Project } from "../project/project.ts";

/** Where sync's own files lie. `credentials` holds the key, and by that name is a sensitive path. */
export function getSyncFile(home: Home, name: "credentials" | "last-sync" | "lock"): string {
  return join(home.sync, name === "lock" ? name : `${name}.json`);
}

/** It holds the password for the project's team. */
export function getTeamFile({ home, id }: Project): string {
  return join(home.sync, `team-${id}.credentials.json`);
}

export function isSyncing(project: Project): boolean {
  return existsSync(getSyncFile(project.home, "credentials")) || existsSync(getTeamFile(project));
}

export function startSync(project: Project): void {
  if (isSyncing(project)) startDetached(project.home, ["sync", "--background", "--project", project.path]);
}
