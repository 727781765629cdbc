import {
  type Action,
  type Activity,
  findActions,
  type Outcome,
  type Place,
  type Prompt,
  type ToolCall,
} from "../domain/activity.ts";
import type { Call, Event, Observation } from "../domain/event.ts";
import { redactAnswer } from "../lib/privacy/answers.ts";
import { maskCommand } from "../lib/privacy/mask-command.ts";
import type { Redact } from "../lib/privacy/redact.ts";
import { parseShell } from "../lib/shell/parse.ts";
import { clip, fingerprint } from "../lib/text.ts";
import { hashErrorLine, showsOwnFailure, suggestsFailure } from "./error-signature.ts";
import type { Extractor } from "./extractor.ts";
import { relativeTo } from "./extractor.ts";
import { isOwnAction } from "./own-actions.ts";

/** A longer command is a program, not a step to repeat. */
const MAX_COMMAND_LENGTH = 2000;

/** A command that could not do its work says so briefly. Of longer output only the end is worth a hook's time. */
const MAX_PIPED_OUTPUT = 4000;

const EXTRACTORS = Object.values(import.meta.glob<{ extract: Extractor }>("./extractors/*.ts", { eager: true }));

/** The events that an activity yields, redacted and ready to be written. */
export function capture(activity: Activity, place: Place, redact: Redact): Event[] {
  if (activity.kind === "prompt") return capturePrompt({ ...activity, text: redact(activity.text) }, place);
  if (activity.actions.some(isOwnAction)) return [];
  const actions = activity.actions.map((action) => redactAction(action, redact));
  const outcome = revealFailure(activity, redact) ?? redactOutcome(activity.outcome, redact);
  return captureToolCall({ ...activity, actions, outcome }, place, redact);
}

/** `pytest | tail` succeeds even if there is no pytest, so the output of such a line is read for signs of failure. */
function revealFailure(toolCall: ToolCall, redact: Redact): Outcome | undefined {
  const { outcome } = toolCall;
  const [action] = findActions(toolCall, "command");
  if (outcome.status !== "succeeded" || !outcome.output) return undefined;
  if (!action || !parseShell(action.command).statusHidden) return undefined;
  // Nothing of longer output is kept, not even a hash, so it needs no redaction.
  const output = outcome.output.length > MAX_PIPED_OUTPUT ? undefined : redact(outcome.output);
  if (output && showsOwnFailure(output, action.command)) return { status: "failed", output };
  const isDoubtful = suggestsFailure(output ?? outcome.output.slice(-MAX_PIPED_OUTPUT), action.command);
  return { status: isDoubtful ? "unknown" : "succeeded", output };
}

function capturePrompt(prompt: Prompt, place: Place): Event[] {
  if (!prompt.text) return [];
  // Hooks carry no id for a prompt, so it is known by its words.
  const id = fingerprint(prompt.sessionId, prompt.text);
  return createEvents(prompt, id, observe(prompt, place), { headless: prompt.headless || undefined });
}

function captureToolCall(toolCall: ToolCall, place: Place, redact: Redact): Event[] {
  const { id, outcome, cwd } = toolCall;
  const action = toolCall.actions.find((candidate) => candidate.type === "command");
  const call: Call = { id, outcome: outcome.status };
  const observations = observe(toolCall, place);
  if (action) {
    call.command = clip(maskCommand(action.command), MAX_COMMAND_LENGTH);
    if (action.powershell) call.powershell = true;
    call.directory = cwd && redact(relativeTo(place, cwd));
    if (outcome.status === "succeeded" && parseShell(action.command).statusHidden) {
      call.outcome = "unknown";
      call.piped = true;
    }
    if ("output" in outcome && outcome.output) call.errorLine = hashErrorLine(outcome.output);
    if (observations.every(({ type }) => type === "objection")) observations.unshift({ type: "command" });
  }
  return createEvents(toolCall, id, observations, { call });
}

function observe(activity: Activity, place: Place): Observation[] {
  const observations: Observation[] = [];
  for (const { extract } of EXTRACTORS) observations.push(...extract(activity, place));
  return observations;
}

function createEvents(activity: Activity, id: string, observations: Observation[], extra: Partial<Event>): Event[] {
  const { agent, sessionId, subagentId, at, hook } = activity;
  return observations.map((observation, index) => ({
    key: fingerprint(id, index),
    agent,
    sessionId,
    subagentId,
    at,
    hook,
    ...extra,
    observation,
  }));
}

// Redaction comes before extraction: once text is split or shortened, a secret may no longer look like one.
function redactAction(action: Action, redact: Redact): Action {
  switch (action.type) {
    case "command":
      return { ...action, command: redact(action.command), branch: action.branch && redact(action.branch) };
    case "file":
      return { ...action, path: redact(action.path) };
    case "question": {
      const answers = action.answers.map(({ question, answer, options, note }) => ({
        question: redact(question),
        answer: redactAnswer(question, answer, redact),
        options: options?.map(({ label, description }) => ({
          label: redact(label),
          description: description && redact(description),
        })),
        note: note && redactAnswer(question, note, redact),
      }));
      return { ...action, answers };
    }
    case "propose-plan":
      return { ...action, plan: redact(action.plan) };
    case "mcp":
    case "skill":
      return { ...action, name: redact(action.name) };
    default:
      return action;
  }
}

function redactOutcome(outcome: Outcome, redact: Redact): Outcome {
  if (outcome.status === "failed") return { ...outcome, output: redact(outcome.output) };
  if (outcome.status === "refused") return { ...outcome, feedback: outcome.feedback && redact(outcome.feedback) };
  return { status: outcome.status };
}
