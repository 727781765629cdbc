// What checks remember of a session: the consent of this turn, and its earlier steps. Only hashes are kept.

import { endsInComplaint } from "../capture/error-signature.ts";
import { type Activity, findActions, type ToolCall } from "../domain/activity.ts";
import { parseShell } from "../lib/shell/parse.ts";
import { fingerprint } from "../lib/text.ts";
import type { Project } from "../project/project.ts";
import type { Context, StoredMemory } from "../recall/recalled.ts";
import { type CompiledCheck, compileRule } from "./compile.ts";
import { isPlumbing, listRunNames, nameWrite } from "./history.ts";
import { ANY_ACTION } from "./matcher.ts";
import {
  isYes,
  type Request,
  readChoices,
  readQuestion,
  readRequest,
  spellAnswer,
  spellSlashCommand,
} from "./request.ts";
import type { Step, TouchedFile } from "./steps.ts";
import { findRules, type HasConsent } from "./verdicts.ts";

/** The kinds of mark: what the user has asked for, what a yes would ask for, what has passed, and what was written. */
const REQUESTED = "requested";
const OFFERED = "offered";
const PASSED = "passed";
const WRITTEN = "written";

const nameCheck = ({ memory }: StoredMemory, { description }: CompiledCheck): string =>
  fingerprint(memory.id, description);
/** The hash is short, so that it cannot confirm a guess at a secret that stood among a request's words. */
const nameConsent = (check: string, word: string): string => `${check} ${fingerprint(check, word).slice(0, 5)}`;
/** An offered consent is filed under the answer that accepts it. */
const nameAnswer = (answer: string): string => `${fingerprint(answer).slice(0, 5)}:`;
const ANY_YES = "any yes";
/** Put before a consent whose turn has ended. */
const ENDED = "ended:";

function listChecks(project: Project, request: Request): [name: string, CompiledCheck][] {
  return findRules(project, request.cues).flatMap((rule) =>
    compileRule(rule.memory.body).map((check): [string, CompiledCheck] => [nameCheck(rule, check), check]),
  );
}

function listConsents(project: Project, request: Request | undefined): string[] {
  if (!request) return [];
  return listChecks(project, request).flatMap(([name, check]) =>
    request.findConsent(check).map((word) => nameConsent(name, word)),
  );
}

/** Consent lasts for one turn. A turn that no person began has none. */
export function noteTurn(project: Project, sessionId: string, turn?: Activity): void {
  const { marks } = project.sidecar;
  marks.clear(sessionId, REQUESTED);
  if (turn?.kind !== "prompt") return;
  const offered = marks.take(sessionId, OFFERED);
  const request = readRequest(turn.command ? spellSlashCommand(turn.command) : turn.text);
  const answer = offered.length > 0 && (isYes(turn.text) ? ANY_YES : spellAnswer(turn.text));
  const prefix = answer && nameAnswer(answer);
  const accepted = prefix
    ? offered.filter((mark) => mark.startsWith(prefix)).map((mark) => mark.slice(prefix.length))
    : [];
  // "Yes, commit, but don't push"
  const refused = accepted.length > 0 ? listChecks(project, request).filter(([, check]) => request.forbids(check)) : [];
  const kept = accepted.filter((consent) => !refused.some(([name]) => consent.startsWith(name)));
  marks.add(sessionId, REQUESTED, [...kept, ...listConsents(project, request)]);
}

/**
 * Ends the main agent's consent, since its next turn may begin with no prompt, as when a background task finishes.
 * Subagents that are still at work keep it until the next prompt.
 */
export function endConsent({ sidecar: { marks } }: Project, sessionId: string): void {
  const ended = marks.take(sessionId, REQUESTED).map((mark) => ENDED + mark.replace(ENDED, ""));
  marks.add(sessionId, REQUESTED, ended);
}

/** Notes what each answer to the agent's last words would consent to. */
export function noteQuestion(project: Project, sessionId: string, reply: string): void {
  const { marks } = project.sidecar;
  marks.clear(sessionId, OFFERED);
  const choices = [{ request: readQuestion(reply), answers: [ANY_YES] }, ...readChoices(reply)];
  const offers = choices.flatMap(({ request, answers }) =>
    listConsents(project, request).flatMap((consent) => answers.map((answer) => nameAnswer(answer) + consent)),
  );
  marks.add(sessionId, OFFERED, offers);
}

/** The user's answers to the agent's question tool are requests too. */
export function noteAnswers(project: Project, call: ToolCall): void {
  const answers = findActions(call, "question").flatMap((action) => action.answers);
  const requests = answers.flatMap(({ question, answer }) => [
    readRequest(answer),
    isYes(answer) ? readQuestion(question) : undefined,
  ]);
  project.sidecar.marks.add(
    call.sessionId,
    REQUESTED,
    requests.flatMap((request) => listConsents(project, request)),
  );
}

export function readConsent(project: Project, { sessionId, subagentId }: Context): HasConsent {
  return (rule, check, step) => {
    const name = nameCheck(rule, check);
    const marks = project.sidecar.marks
      .all(sessionId, REQUESTED)
      .map((mark) => (subagentId ? mark.replace(ENDED, "") : mark));
    const given = new Set(marks.filter((mark) => mark.startsWith(name)));
    const isGiven = (word: string): boolean => given.has(nameConsent(name, word));
    if (given.size === 0) return false;
    return isGiven(ANY_ACTION) || (check.listNeeds?.(step) ?? [[]]).every((words) => words.some(isGiven));
  };
}

/** Prose and logs are not what tests and linters are run for, and a redirection mostly saves a command's output. */
function isEdit({ access, within, absolute, edits }: TouchedFile, { commands }: Step): boolean {
  const isRedirected =
    !edits && commands.some(({ invocation, program }) => invocation.writes.length > 0 || program === "tee");
  return access === "edit" && within !== undefined && !isRedirected && !/\.(?:md|txt|log)$|\/\.git\//i.test(absolute);
}

/** `pytest | tail` succeeds whether or not the tests pass. */
function hidesFailure(call: ToolCall): boolean {
  const [action] = findActions(call, "command");
  const output = call.outcome.status === "succeeded" && call.outcome.output;
  return !!output && !!action && parseShell(action.command).statusHidden && endsInComplaint(output, action.command);
}

/** Notes the steps of a call that has run. An edit undoes every pass before it. */
export function noteSteps(project: Project, call: ToolCall, steps: Step[]): void {
  const { marks } = project.sidecar;
  const hasFailed = call.outcome.status === "failed";
  const edited = hasFailed ? -1 : steps.findLastIndex((step) => step.files.some((file) => isEdit(file, step)));
  if (edited >= 0) marks.clear(call.sessionId, PASSED);
  const commands = steps
    .slice(edited + 1)
    .flatMap((step) => step.commands.slice(-1))
    .filter((one) => !isPlumbing(one));
  // Of a line that failed, any command but the last may have passed.
  const passed = (hasFailed || hidesFailure(call) ? commands.slice(0, -1) : commands).flatMap(listRunNames);
  marks.add(
    call.sessionId,
    PASSED,
    passed.map((name) => fingerprint(name)),
  );
  if (!findActions(call, "file").some(({ operation }) => operation === "write")) return;
  marks.add(
    call.sessionId,
    WRITTEN,
    steps.flatMap(({ files }) => files.map(({ absolute }) => fingerprint(nameWrite(absolute)))),
  );
}

export function hasHappened({ sidecar }: Project, sessionId: string, name: string): boolean {
  return [PASSED, WRITTEN].some((kind) => sidecar.marks.has(sessionId, kind, fingerprint(name)));
}
