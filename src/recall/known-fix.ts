// A fix is given when its failure happens again, or beforehand if the command has failed every time.
import { findActions, type ToolCall } from "../domain/activity.ts";
import { type Event, observes } from "../domain/event.ts";
import { isSource } from "../domain/fact.ts";
import type { Attempt, Reply } from "../domain/hook-event.ts";
import { NOTICE_PREFIX } from "../domain/injected.ts";
import type { Memory } from "../domain/memory.ts";
import { listAttemptCues, listFailureCues } from "../fixes/cues.ts";
import { DAY_MS, formatDay } from "../lib/clock.ts";
import { readCommands } from "../lib/shell/command.ts";
import type { Project } from "../project/project.ts";
import { Envelope, inert } from "./envelope.ts";
import { countOutcome, noteReminded, type RecallText, wasReminded } from "./recalled.ts";
import { createWithholdingTest } from "./withheld.ts";

const BUDGET = 400;
const CANDIDATES = 20;
/** One failure may have been an accident, which is no reason to stop a command. */
const FAILURES_TO_STOP = 2;

/** The fix for the failure among these events, if one is known and this context has not had it with a failure yet. */
export function recallFix(project: Project, events: Event[], worktree: string): RecallText | undefined {
  const failure = events.find((event) => observes(event, "error"));
  if (!failure?.call?.command) return undefined;
  const [memory] = findFixes(project, listFailureCues(failure.call.command, failure.observation.signature), worktree);
  if (!memory || wasReminded(project, failure, memory)) return undefined;
  noteReminded(project, failure, memory);
  const envelope = new Envelope(
    "lcm-recall",
    `This failure was fixed before, last on ${formatDay(memory.lastAt)}:`,
    BUDGET,
  );
  envelope.add(memory.text);
  const text = envelope.seal();
  return text === undefined ? undefined : { text, shown: [{ memory, store: project }] };
}

/**
 * Stops a command that has failed every time, once in a context, and gives its fix. Merely adding context would be too
 * late, because the model reads that only after the command has run.
 */
export function objectToFailingCommand(project: Project, attempt: Attempt, worktree: string): Reply["objection"] {
  const action = attempt.actions.find((each) => each.type === "command");
  if (!action || !project.exists || !project.config.checks.enabled) return undefined;
  const since = attempt.at - project.config.compaction.promotionThresholds.insightsMaxAgeDays * DAY_MS;
  const memory = findFixes(project, listCuesOfLine(action), worktree).find(
    (fix) => fix.lastAt >= since && countFailuresInARow(project, fix) >= FAILURES_TO_STOP,
  );
  if (!memory || wasReminded(project, attempt, memory)) return undefined;
  noteReminded(project, attempt, memory);
  const reason = `${NOTICE_PREFIX}not run, as it has failed here every time: ${inert(memory.text)} To run it anyway, repeat it.`;
  return { verdict: "deny", reason };
}

/** When a command that used to fail works as it is, that counts against its fix, and it is no longer stopped. */
export function countNeedlessFixes(project: Project, call: ToolCall, events: Event[]): void {
  const [action] = findActions(call, "command");
  const seen = events[0]?.call;
  if (!action || !(seen?.outcome === "succeeded" || seen?.piped)) return;
  const fixes = findFixes(project, listCuesOfLine(action)).map((memory) => ({ memory, store: project }));
  countOutcome(fixes, "failed", call.id, call.at);
}

/** Only a line's first command counts, since an earlier one may install or activate what the next needs. */
function listCuesOfLine({ command, powershell }: { command: string; powershell?: true }): string[] {
  const first = readCommands(command).find(({ program }) => program !== "cd");
  return first ? listAttemptCues(first, powershell) : [];
}

function countFailuresInARow(project: Project, { id }: Memory): number {
  const facts = project.memories.facts.about(id);
  return facts.slice(facts.findLastIndex(({ type }) => type === "counted") + 1).filter(isSource).length;
}

/** The active fixes under each cue in turn. Under one cue, what worked most recently comes first. */
function findFixes(project: Project, cues: string[], worktree = project.path): Memory[] {
  const fixes = cues.flatMap((cue) =>
    project.memories.find
      .byCue(cue, CANDIDATES)
      .filter(({ status }) => status === "active")
      .sort((a, b) => b.lastAt - a.lastAt),
  );
  if (fixes.length === 0) return [];
  const isWithheld = createWithholdingTest(project, worktree);
  return fixes.filter((memory) => !isWithheld({ memory, store: project }));
}
