import { cuesOfRequest } from "../checks/cues.ts";
import { listSteps } from "../checks/steps.ts";
import { judge, rulesUnder } from "../checks/verdicts.ts";
import type { Memory } from "../domain/memory.ts";
import type { Project } from "../project/project.ts";

/** Whether a memory is a fix that one of the user's active rules forbids. */
export function isForbiddenFix(project: Project, { body }: Memory): boolean {
  if (!("commands" in body)) return false;
  const command = body.commands.join("\n");
  // Most fixes share no word with a checked rule, and need no parsing.
  const words = command.split(/[^\w./@:-]+/).map((word) => ({ text: word, key: word.replace(/3$/, "") }));
  if (rulesUnder(project, cuesOfRequest(words)).length === 0) return false;

  const source = command.replaceAll("<project>", ".").replaceAll("<branch>", "$BRANCH");
  const steps = listSteps({ type: "command", command: source }, { cwd: project.path, roots: [project.path] });
  // A fix is for whichever branch is checked out when it is needed.
  const anywhere = steps.map((step) => ({ ...step, branch: () => undefined }));
  return judge(project, undefined, anywhere).some(({ verdict }) => verdict === "breaks");
}
