// When reflection runs. This is the only part of it that hooks load, and it never waits for a model.
import { join } from "node:path";
import type { Boundary } from "../domain/hook-event.ts";
import { readText, writePrivateFile } from "../lib/files.ts";
import type { Home } from "../lib/home.ts";
import { launcherPath } from "../lib/installation.ts";
import type { Project } from "../project/project.ts";

/** Turns wait for a full batch, unless the session is over or has been silent for this long. */
export const IDLE_MS = 5 * 60_000;
export const REQUEST_TIMEOUT_MS = 60_000;

const MARK = ["reflection", "on"] as const;

/** Called when a turn or a session has ended. Only the sessions that pass through here are sent without asking. */
export function scheduleReflection(project: Project, { sessionId, agent, cause }: Boundary): void {
  const { home } = project;
  project.sidecar.marks.add(sessionId, MARK[0], [MARK[1]]);
  const program = JSON.stringify([process.execPath, launcherPath()]);
  if (readText(locateProgramFile(home)) !== program) writePrivateFile(locateProgramFile(home), program);
  if (cause === "stop") writePrivateFile(locateHeartbeat(home, agent, "ended"), "");
}

export function isMarkedForReflection(project: Project, sessionId: string): boolean {
  return project.sidecar.marks.has(sessionId, ...MARK);
}

/** What was said before reflection was switched on is not sent without asking, even if its session goes on. */
export function noteSwitchedOn(home: Home): void {
  writePrivateFile(join(home.reflection, "since"), String(Date.now()));
}

export function readSwitchedOnTime(home: Home): number {
  return Number(readText(join(home.reflection, "since"))) || 0;
}

/** Names the lcm that runs the hooks, for a mod to run too. An upgrade of Node, lcm or its plugin may move it. */
export function locateProgramFile(home: Home): string {
  return join(home.reflection, "program.json");
}

/** Its time of change is when a turn last ended in an agent, or when its mod last asked for work. */
export function locateHeartbeat(home: Home, agent: string, beat: "ended" | "asked"): string {
  return join(home.reflection, `${agent}.${beat}`);
}
