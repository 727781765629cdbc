import { clip, fingerprint } from "../lib/text.ts";
import { type Attempt, changed, type Difference, folderOf } from "./difference.ts";
import type { FailedStep } from "./failed-step.ts";
import { differingPart, quoteStep, quoteText } from "./quote.ts";
import type { Step } from "./steps.ts";

/** Why the later attempt worked. `rewording` is a change elsewhere in the line, which the shell had misread. */
export type Reason =
  { by: "change"; difference: Difference } | { by: "setup"; steps: Step[] } | { by: "rewording" | "edits" | "retry" };

interface Story {
  failed: Attempt<FailedStep>;
  worked: Attempt;
  /** The error's name. */
  error: string;
  reason: Reason;
  worktree?: string;
}

const MAX_TEXT = 300;

export function lessonText(story: Story): string {
  const [attempt, cure] = clauses(story);
  return clip(`${attempt} (${story.error}); ${cure}.`.replaceAll("[OMITTED]", "…"), MAX_TEXT);
}

function clauses(story: Story): [attempt: string, cure: string] {
  const { failed, worked, reason, worktree } = story;
  const attempt = `${quoteStep(failed.step, { counterpart: worked.step, worktree })} failed`;
  switch (reason.by) {
    case "change":
      return changeClauses(story, reason.difference);
    case "setup":
      return [attempt, `it worked after ${reason.steps.map((step) => quoteStep(step, { worktree })).join(" and ")}`];
    case "rewording": {
      const [before, after] = [failed.step.source, worked.step.source];
      const part = (line: string, other: string): string => quoteText(differingPart(line, other), worktree);
      return [`${part(before, after)} failed`, `${part(after, before)} worked`];
    }
    case "edits":
      return [attempt, "it passed after edits"];
    case "retry":
      return [attempt, "it passed on a later try"];
  }
}

function changeClauses(story: Story, difference: Difference): [string, string] {
  const { failed, worked, worktree } = story;
  const { folder, cd, spelling, variables } = difference;
  const quote = (attempt: Attempt, other: Attempt): string =>
    quoteStep(attempt.step, { counterpart: other.step, withCd: cd, worktree });
  const place = (attempt: Attempt): string => {
    if (!folder || (cd && attempt.step.invocation.directory)) return "";
    const name = folderOf(attempt, worktree);
    return name === "." ? " in the project root" : ` in ${quoteText(name, worktree)}`;
  };
  const attempt = `${quote(failed, worked)} failed${place(failed)}`;
  if (difference.shell) {
    return [`${attempt} in ${shellOf(failed)}`, `${quote(worked, failed)} worked in ${shellOf(worked)}`];
  }
  if (dropsCd(story)) return [attempt, "it worked without the `cd`"];
  if (onlyDropsOperands(difference)) {
    return [attempt, `it worked without ${quoteText(difference.operands.removed.join(" "), worktree)}`];
  }
  const subject = spelling || cd || changed(variables) ? quote(worked, failed) : "it";
  return [attempt, `${subject} worked${place(worked)}`];
}

function shellOf({ call }: Attempt): string {
  return call.powershell ? "PowerShell" : "Bash";
}

/** The shell was in that folder already. */
function dropsCd({ failed, worked, error }: Story): boolean {
  const sameShell = failed.call.directory === worked.call.directory;
  return error === "no such directory" && sameShell && worked.step.invocation.directory === undefined;
}

function onlyDropsOperands({ launcher, folder, cd, variables, options, operands }: Difference): boolean {
  const others = launcher || folder || cd || changed(variables) || changed(options);
  return !others && operands.added.length === 0 && operands.removed.some((operand) => operand.includes("/"));
}

/** Leaves out what varies between two occasions of one lesson, such as the branch pushed or the file tested. */
export function lessonIdentity(story: Story): string {
  const { failed, worked, error, reason, worktree } = story;
  const { goal, launcher } = failed.step;
  if (reason.by === "rewording") return fingerprint(lessonText(story));
  if (reason.by === "setup") {
    return fingerprint(goal, error, ...reason.steps.map((step) => quoteStep(step, { worktree })));
  }
  if (reason.by !== "change") return fingerprint(goal, reason.by);
  const { difference } = reason;
  if (difference.shell) return fingerprint(error, shellOf(worked));
  if (dropsCd(story)) return fingerprint(error, failed.step.invocation.directory ?? "");
  if (difference.launcher) return fingerprint(launcher, error, worked.step.launcher);
  if (difference.folder || difference.cd) return fingerprint(goal, error, folderOf(worked, worktree));
  const { variables, options, operands } = difference;
  const { added, removed } = [variables, options].find(changed) ?? operands;
  return fingerprint(goal, error, worked.step.goal, ...added, "instead of", ...removed);
}
