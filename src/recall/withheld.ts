import { listRequestCues } from "../checks/cues.ts";
import { dropCircumstances, listSteps } from "../checks/steps.ts";
import { findRules, judge } from "../checks/verdicts.ts";
import type { Memory } from "../domain/memory.ts";
import type { Project } from "../project/project.ts";
import type { StoredMemory } from "./recalled.ts";
import { createStalenessTest } from "./staleness.ts";

/** Returns a test for active memories that must not reach the model all the same: stale ones, and forbidden commands. */
export function createWithholdingTest(project: Project, worktree: string): (item: StoredMemory) => boolean {
  const findMissing = createStalenessTest(project, worktree);
  // Another store's memory is not about this project's files.
  return ({ memory, store }) =>
    (store === project && findMissing(memory) !== undefined) || isForbidden(project, memory);
}

/** The model may still look such a memory up. Returns a function that gives the warning to go with it. */
export function createWarner(project: Project, worktree = project.path): (item: StoredMemory) => string | undefined {
  const isWithheld = createWithholdingTest(project, worktree);
  return (item) => (isWithheld(item) ? "Do not act on it: what it names is gone, or a rule forbids it." : undefined);
}

/** Whether a memory advises a command that one of the user's active rules forbids. */
function isForbidden(project: Project, { body }: Memory): boolean {
  const command =
    "commands" in body ? body.commands.join("\n") : "command" in body && body.command.replace(" <path>", "");
  if (!command) return false;
  // Most fixes share no word with a checked rule, and need no parsing.
  const words = command.split(/[^\w./@:-]+/).map((word) => ({ text: word, key: word.replace(/3$/, "") }));
  if (findRules(project, listRequestCues(words)).length === 0) return false;

  const source = command.replaceAll("<project>", ".").replaceAll("<branch>", "$BRANCH");
  const steps = listSteps({ type: "command", command: source }, { cwd: project.path, roots: [project.path] });
  // A fix is for whichever branch is checked out when it is needed, and what only needs asking may still be advised.
  return judge(project, steps.map(dropCircumstances)).some(({ broken }) => broken && !broken.ask);
}
