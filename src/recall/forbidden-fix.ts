import { cuesOfRequest } from "../checks/cues.ts";
import { stepsOf } from "../checks/steps.ts";
import type { Memory } from "../domain/memory.ts";
import type { Project } from "../store/project/project.ts";
import { judge, rulesUnder } from "./verdicts.ts";

/** Where a lesson quotes what to run: "…; `a` worked", "…; it worked after `a` and `b`". */
const CURE = /(?<=; |after |` and )`[^`]+`/g;
/** In "`a` failed (…); it worked in `web`", the command that failed is recommended too. */
const RETRIED = /^`[^`]+`(?=.*; it worked)/;

/** Whether a memory is a fix that one of the user's active rules forbids. */
export function isForbiddenFix(project: Project, { kind, text }: Memory): boolean {
  if (kind !== "fix") return false;
  const quoted = [...(text.match(CURE) ?? []), ...(text.match(RETRIED) ?? [])];
  const command = quoted.map((span) => span.slice(1, -1)).join("\n");
  // Most fixes share no word with a checked rule, and need no parsing.
  const words = command.split(/[^\w./@:-]+/).map((word) => ({ text: word, key: word.replace(/3$/, "") }));
  if (rulesUnder(project, cuesOfRequest(words)).length === 0) return false;

  const source = command.replaceAll("<project>", ".").replaceAll("<branch>", "$BRANCH");
  const steps = stepsOf({ type: "command", command: source }, { cwd: project.path, roots: [project.path] });
  // A fix is for whichever branch is checked out when it is needed.
  const anywhere = steps.map((step) => ({ ...step, branch: () => undefined }));
  return judge(project, undefined, anywhere).some(({ verdict }) => verdict === "breaks");
}
