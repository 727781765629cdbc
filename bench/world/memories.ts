import type { Observation } from "../../src/domain/event.ts";
import { NO_SESSION } from "../../src/domain/fact.ts";
import { deduplicateAndInsert } from "../../src/learn/deduplicate.ts";
import { drawLesson, type Lesson } from "../../src/learn/lesson.ts";
import { writeMemories } from "../../src/learn/writer.ts";
import { DAY_MS } from "../../src/lib/clock.ts";
import type { Project } from "../../src/project/project.ts";
import { fill, question, remarks, styleRule } from "./prose.ts";
import type { Random } from "./random.ts";

const BATCH_SIZE = 500;

type Teach = (random: Random, project: Project) => Lesson | undefined;

/** Fixes are left to the imported sessions, where they are learned from failures. */
const MIX: [number, Teach][] = [
  [58, observed((random, worktree) => ({ type: "git", operation: "commit", subject: subject(random), worktree }))],
  [10, observed((random) => ({ type: "decision", ...question(random) }))],
  [16, observed((random) => ({ type: "plan", step: "approved", gist: `${subject(random)}: ${remarks(random, 2)}` }))],
  [8, note],
  [5, observed((random) => ({ type: "env", manager: "pnpm", packages: [fill(random, "{noun}-{noun}")] }))],
  [3, observed((random) => ({ type: "rule", text: styleRule(random), certain: true }))],
];

/** Teaches a project until it has so many memories. */
export function fillWithMemories(random: Random, project: Project, count: number): void {
  while (project.memories.find.everStored() < count) {
    writeMemories(project, (writer) => {
      for (const lesson of random.several(BATCH_SIZE, () => random.weighted(MIX)(random, project)))
        if (lesson) deduplicateAndInsert(writer, lesson);
    });
  }
}

function note(random: Random): Lesson {
  const body = { kind: "note", text: remarks(random, random.between(1, 3)) } as const;
  return { body, origin: "model", trust: "firm", tags: ["source:model"], key: random.hex(20), sessionId: NO_SESSION };
}

function subject(random: Random): string {
  return fill(random, "{verb} the {adjective} {noun} {noun}");
}

function observed(observe: (random: Random, worktree: string) => Observation): Teach {
  return (random, project) => {
    const occasion = { agent: "claude-code", key: random.hex(20), sessionId: random.uuid(), hook: "PostToolUse" };
    const at = Date.now() - random.between(DAY_MS, 730 * DAY_MS);
    return drawLesson({ ...occasion, at, observation: observe(random, project.path) });
  };
}
