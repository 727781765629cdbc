// Objects to an action that breaks one of the user's rules, and counts what the agent then does.

import type { ToolCall } from "../domain/activity.ts";
import { getTeammate } from "../domain/fact.ts";
import type { Attempt, Reply } from "../domain/hook-event.ts";
import { NOTICE_PREFIX } from "../domain/injected.ts";
import { type Memory, shortId } from "../domain/memory.ts";
import { formatDay } from "../lib/clock.ts";
import { splitSentences } from "../lib/language/sentences.ts";
import { clip, fingerprint } from "../lib/text.ts";
import type { Project } from "../project/project.ts";
import { inert } from "../recall/envelope.ts";
import { countOutcome } from "../recall/recalled.ts";
import { parseChecks } from "./parse.ts";
import { hasHappened, noteAnswers, noteSteps, readConsent } from "./session.ts";
import { listSteps, type Step } from "./steps.ts";
import { type Judged, judge } from "./verdicts.ts";

type Roots = [string, ...string[]];

const MAX_REASON_LENGTH = 300;
const MAX_ADVICE_LENGTH = 120;
const MAX_HASHED_LENGTH = 4000;

/**
 * Marks the rules that have denied this very call to this agent. Only the same call again counts as insisting, since
 * another forbidden call may have been sent before the agent read the denial. Subagents have their own marks. The hash
 * is short, so that it cannot confirm a guess at a secret in a command.
 */
const nameToldMark = ({ subagentId = "", actions }: Attempt): string =>
  `denied:${subagentId}:${fingerprint(JSON.stringify(actions, abridge)).slice(0, 5)}`;
/** A long text is known by its length and its start, since hashing a whole file would double a denial's time. */
const abridge = (_key: string, value: unknown): unknown =>
  typeof value === "string" ? value.length + value.slice(0, MAX_HASHED_LENGTH) : value;
/**
 * Marks the calls that were denied, so that a hook that is delivered twice does not count as the agent trying again.
 */
const DENIED_CALL = "denied-call";

/** The rules that a call would break, those that deny it before those that only ask. */
export function findBreaches(
  project: Project,
  attempt: Pick<Attempt, "actions" | "cwd" | "sessionId">,
  roots: Roots,
): Judged[] {
  if (!project.config.checks.enabled) return [];
  const judged = judge(project, listCallSteps(project, attempt, roots, false), readConsent(project, attempt));
  return judged.filter(({ broken }) => broken).sort((a, b) => Number(a.broken?.ask ?? 0) - Number(b.broken?.ask ?? 0));
}

function listCallSteps(
  project: Project,
  call: Pick<Attempt, "actions" | "cwd" | "sessionId">,
  roots: Roots,
  hasRun: boolean,
): Step[] {
  const workspace = {
    cwd: call.cwd ?? roots[0],
    roots,
    hasHappened: (name: string) => hasHappened(project, call.sessionId, name),
  };
  return call.actions.flatMap((action) => listSteps(action, workspace, hasRun));
}

/** The first attempt is denied, so that the agent corrects itself. If it insists, or the rule says to ask, the user decides. */
export function writeObjection(
  project: Project,
  attempt: Attempt,
  breaches: Judged[],
  canAsk: boolean,
): Reply["objection"] {
  const untold = findUntold(project, attempt, breaches);
  const breach = untold ?? breaches[0];
  if (!breach) return undefined;
  const { memory, broken } = breach;
  const [id, day] = [shortId(memory.id), formatDay(memory.lastAt)];
  if (canAsk && !untold) {
    const lead = broken?.ask ? `your rule of ${day} says to ask you:` : `this goes against the user's rule of ${day}:`;
    return { verdict: "ask", reason: quoteRule(memory, lead, `To drop the rule: lcm forget ${id}`) };
  }
  const wayOut = canAsk ? "repeat it and the user will be asked" : "ask the user";
  const advice = broken?.advice && clip(inert(broken.advice), MAX_ADVICE_LENGTH);
  const closing = broken?.ask
    ? "Ask the user, and try again once they have agreed."
    : (advice ?? `Follow that rule. If the task cannot be done without this, ${wayOut}.`);
  const [teammate, ...others] = breach.store.memories.facts.sources(memory.id).map(getTeammate);
  const deed = teammate && others.length === 0 ? `confirmed this from teammate ${teammate}` : "said";
  return { verdict: "deny", reason: quoteRule(memory, `stopped by rule ${id}. On ${day} the user ${deed}:`, closing) };
}

export function noteObjection(project: Project, attempt: Attempt, breaches: Judged[]): void {
  const { sessionId, callId, at } = attempt;
  const { marks } = project.sidecar;
  if (findUntold(project, attempt, breaches)) marks.add(sessionId, DENIED_CALL, [callId]);
  const ids = breaches.map(({ memory }) => memory.id);
  marks.add(sessionId, nameToldMark(attempt), ids);
  if (!attempt.isPrivate) countOutcome(breaches, "checked", callId, at);
}

/** Notes a call that has run for later checks, and counts it as following or breaking each rule that bears on it. */
export function noteFinishedCall(project: Project, call: ToolCall, roots: Roots, isPrivate = false): void {
  const { status } = call.outcome;
  if (status === "refused" || status === "cancelled") return;
  noteAnswers(project, call);
  // Reads and MCP tools are not counted, so that the commonest hook need not open the main database.
  const actions = call.actions.filter(
    (one) => one.type === "command" || (one.type === "file" && /edit|write/.test(one.operation)),
  );
  const steps = listCallSteps(project, { ...call, actions }, roots, true);
  noteSteps(project, call, steps);
  if (isPrivate) return;
  // Of a line that failed, only the first command is known to have run.
  const ran = status === "failed" ? steps.filter(({ commands }) => commands[0]?.program !== "cd").slice(0, 1) : steps;
  for (const rule of judge(project, ran, readConsent(project, call))) {
    // An action that needs asking has only run because the user agreed.
    countOutcome([rule], rule.broken && !rule.broken.ask ? "broken" : "followed", call.id, call.at);
  }
}

function findUntold(project: Project, attempt: Attempt, breaches: Judged[]): Judged | undefined {
  const { marks } = project.sidecar;
  const denying = breaches.filter(({ broken }) => !broken?.ask);
  if (marks.has(attempt.sessionId, DENIED_CALL, attempt.callId)) return denying[0];
  const told = marks.all(attempt.sessionId, nameToldMark(attempt));
  return denying.find(({ memory }) => !told.includes(memory.id));
}

/** The user's words between a lead and a closing. Of a long rule, the sentences that are checked come first. */
function quoteRule({ text }: Memory, lead: string, closing: string): string {
  const surround = (words: string): string => `${NOTICE_PREFIX}${lead} "${words}" ${closing}`;
  const room = MAX_REASON_LENGTH - surround("").length;
  const checked = text.length > room ? splitSentences(text).filter((sentence) => parseChecks(sentence).length > 0) : [];
  return surround(clip(inert(checked.join(" ") || text), room));
}
