// Objects to an action that breaks one of the user's rules, and counts what the agent then does.

import type { ToolCall } from "../domain/activity.ts";
import type { Attempt, Reply } from "../domain/hook-event.ts";
import { NOTICE_PREFIX } from "../domain/injected.ts";
import { type Memory, shortId } from "../domain/memory.ts";
import { formatDay } from "../lib/clock.ts";
import { splitSentences } from "../lib/language/sentences.ts";
import { clip } from "../lib/text.ts";
import type { Project } from "../project/project.ts";
import { inert } from "../recall/envelope.ts";
import { countOutcome, type Recalled } from "../recall/recalled.ts";
import { listRuleCues } from "./compile.ts";
import { listSteps } from "./steps.ts";
import { judge } from "./verdicts.ts";

type Roots = [string, ...string[]];

const BUDGET = 300;

/** Marks the rules that an agent has been stopped by. A subagent has not seen what another was told. */
const toldMark = ({ subagentId = "" }: Attempt): string => `denied:${subagentId}`;
/** Marks the calls that were denied, so that one delivered twice is not taken for insisting. */
const DENIED_CALL = "denied-call";

export function breachesBy(project: Project, { actions, cwd, sessionId }: Attempt, roots: Roots): Recalled[] {
  if (!project.config.checks.enabled) return [];
  const steps = actions.flatMap((action) => listSteps(action, { cwd: cwd ?? roots[0], roots }));
  return judge(project, sessionId, steps).filter(({ verdict }) => verdict === "breaks");
}

/** The first attempt is denied, so that the agent corrects itself. If it insists, the user decides. */
export function objectionTo(
  project: Project,
  attempt: Attempt,
  breaches: Recalled[],
  canAsk: boolean,
): Reply["objection"] {
  const untold = firstUntold(project, attempt, breaches);
  const memory = (untold ?? breaches[0])?.memory;
  if (!memory) return undefined;
  const day = formatDay(memory.lastAt);
  if (untold || !canAsk) {
    const wayOut = canAsk ? "repeat it and the user will be asked" : "ask the user";
    const advice = `Follow that rule. If the task cannot be done without this, ${wayOut}.`;
    return { verdict: "deny", reason: quoting(memory, `stopped. On ${day} the user said:`, advice) };
  }
  const undo = `To drop the rule: lcm forget ${shortId(memory.id)}`;
  return { verdict: "ask", reason: quoting(memory, `this goes against the user's rule of ${day}:`, undo) };
}

export function noteObjection(project: Project, attempt: Attempt, breaches: Recalled[]): void {
  const { sessionId, callId, at } = attempt;
  const { marks } = project.sidecar;
  if (firstUntold(project, attempt, breaches)) marks.add(sessionId, DENIED_CALL, [callId]);
  const ids = breaches.map(({ memory }) => memory.id);
  marks.add(sessionId, toldMark(attempt), ids);
  if (!attempt.isPrivate) countOutcome(breaches, "checked", callId, at);
}

/** Counts a call that ran as following or breaking each rule that bears on it. */
export function countCompliance(project: Project, call: ToolCall, roots: Roots): void {
  const { status } = call.outcome;
  if (status === "refused" || status === "cancelled") return;
  const steps = call.actions.flatMap((action) => listSteps(action, { cwd: call.cwd ?? roots[0], roots }, true));
  // Of a line that failed, only the first command is known to have run.
  const ran = status === "failed" ? steps.filter(({ commands }) => commands[0]?.program !== "cd").slice(0, 1) : steps;
  for (const rule of judge(project, call.sessionId, ran)) {
    countOutcome([rule], rule.verdict === "breaks" ? "broken" : "followed", call.id, call.at);
  }
}

function firstUntold(project: Project, attempt: Attempt, breaches: Recalled[]): Recalled | undefined {
  const { marks } = project.sidecar;
  if (marks.has(attempt.sessionId, DENIED_CALL, attempt.callId)) return breaches[0];
  return breaches.find(({ memory }) => !marks.has(attempt.sessionId, toldMark(attempt), memory.id));
}

/** The user's words between a lead and a closing. Of a long rule, the sentences that are checked come first. */
function quoting({ text }: Memory, lead: string, closing: string): string {
  const around = (words: string): string => `${NOTICE_PREFIX}${lead} "${words}" ${closing}`;
  const room = BUDGET - around("").length;
  const checked =
    text.length > room ? splitSentences(text).filter((sentence) => listRuleCues(sentence).length > 0) : [];
  return around(clip(inert(checked.join(" ") || text), room));
}
