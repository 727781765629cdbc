import { errorMessage, LcmError } from "../../lib/errors.ts";
import { listFolder } from "../../lib/files.ts";
import { pauseInForce, setPaused } from "../../project/pauses.ts";
import type { Project } from "../../project/project.ts";
import { explainFault } from "../../store/database/database-fault.ts";

/** Stops capture and recall, here or everywhere. False when they were stopped already. */
export function pause(project: Project, { all }: { all?: boolean }): boolean {
  try {
    // With a record, the pause follows a project that is moved.
    if (!all) project.claim();
    return setPaused(all ? project.home.pauses : project.files.pauses, true);
  } catch (error) {
    throw new LcmError(`lcm is not paused: ${errorMessage(explainFault(project.home.root, error))}`);
  }
}

/** Starts them again. With `all`, that ends each project's own pause too. False when there was none to end. */
export function resume({ home, id, files }: Project, { all }: { all?: boolean }): boolean {
  if (!all && pauseInForce(home, id) === "everywhere") {
    throw new LcmError("lcm is paused in every project. `lcm resume --all` starts it again.");
  }
  const everywhere = [home.pauses, ...listFolder(home.projects).map((name) => home.getFiles(name).pauses)];
  return (all ? everywhere : [files.pauses]).map((file) => setPaused(file, false)).includes(true);
}
