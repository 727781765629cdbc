import type { Prompt } from "../domain/activity.ts";
import type { Kind, Memory } from "../domain/memory.ts";
import { formatDay } from "../lib/clock.ts";
import { clip } from "../lib/text.ts";
import type { Project } from "../project/project.ts";
import { Envelope } from "./envelope.ts";
import { isForbiddenFix } from "./forbidden-fix.ts";
import { formatOwnNoteTag, toldAlready } from "./instructions.ts";
import { type Recalled, type Recollection, recallFrom, wasShown } from "./recalled.ts";
import { relevance, subjectOf, tellingWords } from "./relevance.ts";

const BUDGET = 600;
const MAX_HINTS = 3;
const CANDIDATES = 12;
/** Longer than this, a note could never be given whole, so its start is given with the way to the rest. */
const MAX_NOTE_LENGTH = 400;

/** The kinds that a prompt can recall, and how each is introduced. */
const LABELS = {
  rule: "The user's rule",
  role: "About the user",
  decision: "The user decided",
  note: "Note",
  fix: "A fix",
  plan: "Past work",
} satisfies Partial<Record<Kind, string>>;
const KINDS = Object.keys(LABELS) as (keyof typeof LABELS)[];

/** Up to three memories that clearly bear on a prompt and are new to its context. Usually nothing. */
export function hints(project: Project, prompt: Prompt, readInstructions: () => string): Recollection | undefined {
  const asked = subjectOf(prompt.text);
  const scores = new Map<string, number>();
  const relevant = recallFrom(project, ({ memories }) =>
    memories.find
      .near(tellingWords(asked), { kinds: KINDS, statuses: ["active"], limit: CANDIDATES })
      .filter((memory) => {
        if (memory.tags.includes(formatOwnNoteTag(prompt.agent))) return false;
        // A plan's gist touches on much that the plan was not about.
        const about = "title" in memory.body ? memory.body.title : memory.text;
        scores.set(memory.id, relevance(asked, subjectOf(about)));
        return scores.get(memory.id);
      }),
  ).sort((a, b) => (scores.get(b.memory.id) ?? 0) - (scores.get(a.memory.id) ?? 0));

  const isTold = toldAlready(readInstructions);
  const envelope = new Envelope("lcm-recall", "From earlier sessions, and perhaps relevant:", BUDGET);
  const shown: Recalled[] = [];
  for (const item of relevant) {
    if (shown.length === MAX_HINTS) break;
    const isNews = !wasShown(project, prompt, item.memory) && !isTold(item.memory);
    if (isNews && !isForbiddenFix(project, item.memory) && envelope.add(formatLine(item.memory))) shown.push(item);
  }
  const text = envelope.seal();
  return text === undefined ? undefined : { text, shown };
}

function formatLine({ kind, origin, lastAt, text }: Memory): string {
  const label = origin === "model" ? "An agent's note" : LABELS[kind as keyof typeof LABELS];
  const isLong = kind === "note" && text.length > MAX_NOTE_LENGTH;
  return `- ${label}, ${formatDay(lastAt)}: ${isLong ? `${clip(text, MAX_NOTE_LENGTH)} (lcm_search has the rest)` : text}`;
}
