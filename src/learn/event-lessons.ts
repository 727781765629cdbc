import type { Event, Observed } from "../domain/event.ts";
import type { Kind, Trust, Voice } from "../domain/memory.ts";
import type { Fix } from "../fixes/find-fix.ts";
import { approvesTaskInHand } from "../rules/meaning/answers.ts";
import { decisionText } from "./decisions.ts";
import { type Lesson, passiveTags } from "./lesson.ts";

export function worktreeCue(worktree: string): string {
  return `worktree:${worktree}`;
}

/** What an event of tier 1 or 2 teaches by itself. An error teaches nothing until its fix is known. */
export function lessonOf(event: Event): Lesson | undefined {
  const { observation: seen } = event;
  switch (seen.type) {
    case "rule":
      if (seen.retracts) return lesson(event, "rule", seen.text, "user", "retracting");
      return lesson(event, "rule", seen.text, "user", seen.certain ? "firm" : "unsure");
    case "role":
      return lesson(event, "role", seen.text, "user");
    case "decision": {
      const trust = approvesTaskInHand(seen.question, seen.answer) ? "passing" : "firm";
      return lesson(event, "decision", decisionText(seen), "user", trust);
    }
    case "plan":
      return seen.step === "approved" && seen.gist ? lesson(event, "plan", seen.gist, "observed") : undefined;
    case "git":
      if (!seen.branch && !seen.subject) return undefined;
      return { ...lesson(event, "git", gitText(seen), "observed"), cues: [worktreeCue(seen.worktree)] };
    case "env": {
      const what = seen.packages.length ? seen.packages.join(", ") : "dependencies";
      return lesson(event, "env", `Installed ${what} with ${seen.manager}`, "observed");
    }
    default:
      return undefined;
  }
}

export function lessonOfFix(failure: Event, { fixed, via, reusable, text, identity, cues }: Fix): Lesson {
  const steps = [
    { event: failure, step: "failed" as const },
    ...via.map((event) => ({ event, step: "via" as const })),
    { event: fixed, step: "fixed" as const },
  ];
  const sources = steps.map(({ event, step }) => ({
    ...sourceOf(event, text, "observed", reusable ? "firm" : "passing"),
    key: failure.key,
    step,
  }));
  return { kind: "fix", text, identity, cues, sources, tags: passiveTags("fix", fixed.hook) };
}

function lesson(event: Event, kind: Kind, text: string, voice: Voice, trust: Trust = "firm"): Lesson {
  return { kind, text, tags: passiveTags(kind, event.hook), sources: [sourceOf(event, text, voice, trust)] };
}

function sourceOf(event: Event, text: string, voice: Voice, trust: Trust): Lesson["sources"][number] {
  const { key, sessionId, at, headless } = event;
  return { key, sessionId, at, headless, text, voice, trust, toolUseId: event.call?.id };
}

function gitText({ operation, branch, subject }: Observed<"git">): string {
  const [verb, preposition] = {
    commit: ["Committed", " on "],
    merge: ["Merged", " "],
    rebase: ["Rebased", " onto "],
    switch: ["Switched", " to branch "],
  }[operation];
  return `${verb}${branch ? preposition + branch : ""}${subject ? `: ${subject}` : ""}`;
}
