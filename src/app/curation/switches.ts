import { errorMessage, LcmError } from "../../lib/errors.ts";
import { oneLine } from "../../lib/text.ts";
import { pauseInForce, setPaused } from "../../project/pauses.ts";
import type { Project } from "../../project/project.ts";
import { knownProjects } from "../../project/registry.ts";
import { explainFault } from "../../store/database/database-fault.ts";

/** Stops capture and recall, here or everywhere. Returns what happened, in words. */
export function pause(project: Project, { all }: { all?: boolean }): string[] {
  try {
    // With a record, the pause follows a project that is moved.
    if (!all) project.claim();
    const state = setPaused(all ? project.home.pauses : project.files.pauses, true) ? "Paused" : "Already paused";
    const where = all ? "every project" : oneLine(project.path);
    return [`${state} in ${where}. \`lcm resume${all ? " --all" : ""}\` starts lcm again.`];
  } catch (error) {
    throw new LcmError(`lcm is not paused: ${errorMessage(explainFault(project.home.root, error))}`);
  }
}

/** Starts them again. `all` undoes only `pause` with `all`: a project that was paused by itself may be private. */
export function resume({ home, id, files, path }: Project, { all }: { all?: boolean }): string[] {
  if (!all && pauseInForce(home, id) === "everywhere") {
    throw new LcmError("lcm is paused in every project. `lcm resume --all` starts it again.");
  }
  const wasPaused = setPaused(all ? home.pauses : files.pauses, false);
  const paused = all ? knownProjects(home).filter((other) => pauseInForce(home, other.id)) : [];
  const where = all ? "every project" : oneLine(path);
  return [
    wasPaused
      ? `Resumed in ${where}${paused.length ? " that has no pause of its own" : ""}.`
      : `lcm was not paused in ${where}.`,
    ...paused.map((other) => `Still paused in ${oneLine(other.path)}. \`lcm resume\` there ends that.`),
  ];
}
