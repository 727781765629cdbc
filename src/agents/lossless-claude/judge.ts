import { ORIGINAL_AGENT, type Place } from "../../domain/activity.ts";
import { NO_SESSION, type Trust } from "../../domain/fact.ts";
import type { Kind, Origin } from "../../domain/memory.ts";
import { bypassesGuard } from "../../fixes/guards.ts";
import { listWorkingCommands } from "../../fixes/roles.ts";
import { categoryTag, drawLesson, type Lesson } from "../../learn/lesson.ts";
import { guessKind } from "../../learn/note.ts";
import { maskCommand } from "../../lib/privacy/mask-command.ts";
import type { Redact } from "../../lib/privacy/redact.ts";
import { clip, fingerprint, oneLine, printable } from "../../lib/text.ts";
import { parsePrompt } from "../claude-code/prompts.ts";
import type { PredecessorMemory } from "./database.ts";
import { convertEvent, OLD_DECISION } from "./events.ts";

const PASSIVE = "source:passive-capture";
/** The tags that it gave a summary when it made a memory of one. */
const SUMMARY_SIGNS = ["decision", "fix", "architecture", "compressed"];
const FAILURE = "Bash error: ";
/** It looked this many events ahead for a failure's fix. */
const PAIRING_WINDOW = 20;
const MAX_QUOTE_LENGTH = 140;
/** The session of a passive memory that names none. */
const UNKNOWN_SESSION = "predecessor";

/** Judges the predecessor's memories again, those in its database and those in its export. */
export class Judge {
  /** `memories` are the oldest first. */
  constructor(
    private readonly memories: PredecessorMemory[],
    private readonly place: Place,
    private readonly redact: Redact,
  ) {}

  /** What the memory at an index teaches, redacted. Nothing for noise. */
  lessonsAt(index: number): Lesson[] {
    const memory = this.memories[index] as PredecessorMemory;
    if (!memory.text.trim()) return [];
    if (!memory.tags.includes(PASSIVE) || memory.byHand) return [this.note(memory)];
    if (isTagged(memory, "solution")) return this.fix(memory, index);
    const type = findEventType(memory);
    if (!type) return [];
    const hook = type === "user_decision" ? "UserPromptSubmit" : "PostToolUse";
    const context = { agent: ORIGINAL_AGENT, sessionId: memory.sessionId ?? UNKNOWN_SESSION, at: memory.at, hook };
    const events = convertEvent({ ...context, type, data: memory.text }, this.place, this.redact);
    const lessons = events.flatMap((event) => drawLesson(event) ?? []);
    if (lessons.length || type !== "user_decision") return lessons;
    // No rule by today's lights, but the user's words all the same, and perhaps their only copy.
    const prompt = parsePrompt(memory.text, context, false);
    const words = prompt?.kind === "prompt" ? prompt.text : "";
    return words ? [this.lesson(memory, "note", words, "user", "passing")] : [];
  }

  private note(memory: PredecessorMemory): Lesson {
    const { text, tags, sessionId, confidence, byHand } = memory;
    const hasSummaryTags = tags.length > 0 && tags.every((tag) => SUMMARY_SIGNS.includes(tag));
    const isSummary = !byHand && (sessionId !== undefined || (hasSummaryTags && confidence <= 0.5));
    // Its `lcm_store` was the model's too, so what was stored there is a note, and never a check.
    const [kind, origin] = byHand ? (["note", "user"] as const) : ([guessKind(text), "imported"] as const);
    const lesson = isSummary
      ? this.lesson(memory, "note", text, "model", "passing")
      : this.lesson({ ...memory, sessionId: NO_SESSION }, kind, text, origin, "firm");
    return { ...lesson, tags: [...lesson.tags, ...tags.map((tag) => this.redact(oneLine(tag)))] };
  }

  /** It kept three words of the failed command and nothing of the error, so a pair is only a candidate. */
  private fix(solution: PredecessorMemory, index: number): Lesson[] {
    const quote = (command: string): string => clip(oneLine(maskCommand(this.redact(command))), MAX_QUOTE_LENGTH);
    const failed = this.memories
      .slice(Math.max(0, index - PAIRING_WINDOW), index)
      .filter(({ text, sessionId }) => text.startsWith(FAILURE) && sessionId === solution.sessionId)
      .map(({ text }) => text.slice(FAILURE.length))
      .findLast((command) => solution.text.includes(command.split(" ", 2).join(" ")));
    const steps = listWorkingCommands(solution.text);
    if (steps.some(bypassesGuard) || solution.text.startsWith(FAILURE)) return [];
    const failure = failed ? `\`${quote(failed)}\` failed` : "A command failed";
    const lesson = this.lesson(
      solution,
      "fix",
      `${failure}; \`${quote(solution.text)}\` worked.`,
      "observed",
      "passing",
    );
    return [{ ...lesson, tags: [...lesson.tags, PASSIVE, "hook:PostToolUse"] }];
  }

  private lesson(
    { id, sessionId, at }: PredecessorMemory,
    kind: Kind,
    given: string,
    origin: Origin,
    trust: Trust,
  ): Lesson {
    const text = this.redact(printable(given)).trim();
    const source = { key: fingerprint("inherited", id), sessionId: sessionId ?? UNKNOWN_SESSION, at };
    return { ...source, body: { kind, text }, origin, trust, tags: [categoryTag(kind)] };
  }
}

/** The kind of event that a passive memory was promoted from, where that can teach anything. */
function findEventType(memory: PredecessorMemory): string | undefined {
  if (isTagged(memory, "preference")) return OLD_DECISION.test(memory.text) ? "decision" : "user_decision";
  if (isTagged(memory, "user-context")) return "user_decision";
  if (isTagged(memory, "workflow")) return "git_commit";
  return isTagged(memory, "environment") ? "env_install" : undefined;
}

/** Its version 0.9 writes `type:` for `category:`. */
function isTagged({ tags }: PredecessorMemory, name: string): boolean {
  return tags.includes(`category:${name}`) || tags.includes(`type:${name}`);
}
