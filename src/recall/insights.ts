import type { Kind, Memory } from "../domain/memory.ts";
import { worktreeCue } from "../learn/cues.ts";
import { DAY_MS, formatDay } from "../lib/clock.ts";
import type { Project } from "../project/project.ts";
import { Envelope } from "./envelope.ts";
import { isForbiddenFix } from "./forbidden-fix.ts";
import { withToldAlready } from "./instructions.ts";
import { type Recalled, type Recollection, recallFrom } from "./recalled.ts";

const BUDGET = 4000;
/** More of one kind than the budget can hold, with room for those that are left out. */
const CANDIDATES = 200;
const SHORTEST_LINE = "\n- Use uv\n".length;
const PREFACE = "From earlier sessions in this project. What the user says now comes first.";

interface Section {
  heading: string;
  kind: Kind;
  limit?: number;
  dated?: boolean;
}

/** In the order of their claim on the budget. */
const SECTIONS: Section[] = [
  { heading: "The user's rules (follow them):", kind: "rule" },
  { heading: "About the user:", kind: "role" },
  { heading: "Notes:", kind: "note" },
  { heading: "Decisions the user made:", kind: "decision", dated: true },
  { heading: "Fixes that worked:", kind: "fix" },
  { heading: "Past work, from plans approved then (not tasks for now):", kind: "plan", limit: 3, dated: true },
  { heading: "Environment:", kind: "env", limit: 5, dated: true },
  { heading: "Latest git work here:", kind: "git", limit: 1, dated: true },
];

/** The `<learned-insights>` block for a session in a worktree; nothing when there is nothing to say. */
export function insights(project: Project, worktree: string, readInstructions = () => ""): Recollection | undefined {
  return withToldAlready(project, readInstructions, (isTold) => buildBlock(project, worktree, isTold));
}

function buildBlock(project: Project, worktree: string, isTold: (memory: Memory) => boolean): Recollection | undefined {
  const since = Date.now() - project.config.compaction.promotionThresholds.insightsMaxAgeDays * DAY_MS;
  const envelope = new Envelope("learned-insights", PREFACE, BUDGET);
  const shown: Recalled[] = [];

  const fill = (
    { heading, limit = Number.POSITIVE_INFINITY, dated }: Omit<Section, "kind">,
    items: Recalled[],
  ): void => {
    let count = 0;
    for (const item of items) {
      if (count >= limit) return;
      if (item.memory.text.length > envelope.room) continue;
      const line = `- ${dated ? `${formatDay(item.memory.lastAt)}: ` : ""}${item.memory.text}`;
      const lines = count ? [line] : [heading, line];
      if (!envelope.fits(...lines) || isTold(item.memory) || isForbiddenFix(project, item.memory)) continue;
      envelope.add(...lines);
      shown.push(item);
      count++;
    }
  };

  fill(
    { heading: "Pinned by the user:" },
    recallFrom(project, ({ memories }) => memories.find.pinned()),
  );
  for (const section of SECTIONS) {
    if (envelope.room < section.heading.length + SHORTEST_LINE) continue;
    const lookUp = ({ memories }: Project): Memory[] =>
      section.kind === "git"
        ? memories.find.latest("git", worktreeCue(worktree), since)
        : memories.find.strongest(section.kind, since, CANDIDATES);
    const items = recallFrom(project, lookUp).filter(({ memory }) => !memory.pinned);
    fill(
      section,
      items.sort((a, b) => b.memory.confidence - a.memory.confidence || b.memory.lastAt - a.memory.lastAt),
    );
  }
  const text = envelope.seal();
  return text === undefined ? undefined : { text, shown };
}
