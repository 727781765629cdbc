import type { Event, Observed } from "../domain/event.ts";
import { type FixStep, hashCue, type Saying, type Trust } from "../domain/fact.ts";
import type { Body, Kind, Origin } from "../domain/memory.ts";
import type { Fix } from "../fixes/find-fix.ts";
import { approvesTaskInHand } from "../rules/meaning/answers.ts";

/** Something worth remembering, on its way to becoming a memory or another source of one. */
export interface Lesson extends Omit<Saying, "scripted"> {
  /** Of the event that it came from. */
  key: string;
  sessionId: string;
  agent?: string;
  /** Missing for what is being said right now. */
  at?: number;
  /** From a prompt in a session without a terminal. */
  headless?: boolean;
  /** Equal for lessons that are the same thing, however they are worded. By default, the text. */
  identity?: string;
}

const CATEGORIES: Record<Kind, string> = {
  rule: "preference",
  decision: "decision",
  plan: "decision",
  fix: "solution",
  role: "user-context",
  git: "workflow",
  env: "environment",
  note: "note",
  finding: "finding",
  command: "workflow",
};

export function categoryTag(kind: Kind): string {
  return `category:${CATEGORIES[kind]}`;
}

/** What an event teaches by itself. An error teaches nothing until its fix is known, and rules are left to `learnStatedRule`. */
export function drawLesson(event: Event): Lesson | undefined {
  const { observation: seen } = event;
  switch (seen.type) {
    case "rule":
      return drawRuleLesson({ ...event, observation: seen }, seen.folder);
    case "role":
      return makeLesson(event, { kind: "role", text: seen.text }, "user");
    case "decision": {
      const { question, answer, reason } = seen;
      const trust = approvesTaskInHand(question, answer) ? "passing" : "firm";
      return makeLesson(event, { kind: "decision", question, answer, reason }, "user", trust);
    }
    case "plan": {
      const { step, gist, title } = seen;
      if (step !== "approved" || !gist) return undefined;
      const body: Body = title
        ? { kind: "plan", title, summary: gist.slice(title.length + 2) }
        : { kind: "plan", text: gist };
      return makeLesson(event, body, "observed");
    }
    case "git": {
      const { operation, branch, subject } = seen;
      if (!branch && !subject) return undefined;
      return makeLesson(event, { kind: "git", operation, branch, subject }, "observed");
    }
    case "env": {
      const { type: kind, ...change } = seen;
      return makeLesson(event, { kind, ...change }, "observed");
    }
    default:
      return undefined;
  }
}

/** `folder` is the project's real folder that the rule is for. */
export function drawRuleLesson(event: Event<Observed<"rule">>, folder: string | undefined): Lesson {
  const { text, quote, certain, retracts, tentative, mayBePasted } = event.observation;
  const doubt = mayBePasted ? "passing" : "unsure";
  const trust = retracts ? (tentative ? "tentative" : "retracting") : certain ? "firm" : doubt;
  return { ...makeLesson(event, { kind: "rule", text, folder }, "user", trust), quote };
}

export function drawFixLesson(failure: Event, fix: Fix): Lesson {
  const { fixed, via, reusable, mayBeChance, body, identity, cues } = fix;
  const describe = ({ at, call }: Event, step: FixStep["step"]): FixStep => ({ step, at, toolUseId: call?.id });
  return {
    ...makeLesson(fixed, body, "observed", reusable ? (mayBeChance ? "unsure" : "firm") : "passing"),
    key: failure.key,
    toolUseId: undefined,
    steps: [describe(failure, "failed"), ...via.map((event) => describe(event, "via")), describe(fixed, "fixed")],
    identity,
    cues: cues.map(hashCue),
  };
}

export function makeLesson(event: Event, body: Body, origin: Origin, trust: Trust = "firm"): Lesson {
  const { key, sessionId, agent, at, headless, hook, call } = event;
  const tags = ["source:passive-capture", `hook:${hook}`, categoryTag(body.kind)];
  return { body, origin, trust, tags, key, sessionId, agent, at, headless, toolUseId: call?.id };
}
