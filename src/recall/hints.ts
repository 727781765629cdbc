// Memories that a prompt, a failure's output or a touched file brings to mind.
import type { Prompt, ToolCall } from "../domain/activity.ts";
import { type Event, observes } from "../domain/event.ts";
import { getFolder, type Kind, type Memory } from "../domain/memory.ts";
import { listPathCues } from "../learn/cues.ts";
import { formatDay } from "../lib/clock.ts";
import { clip } from "../lib/text.ts";
import type { Project } from "../project/project.ts";
import { Envelope } from "./envelope.ts";
import { formatOwnNoteTag, toldAlready } from "./instructions.ts";
import {
  formatMemory,
  noteReminded,
  type RecallText,
  recallFrom,
  type StoredMemory,
  wasReminded,
  wasShown,
} from "./recalled.ts";
import { listTellingWords, readSubject, scoreRelevance, scoreSymptom } from "./relevance.ts";
import { createWithholdingTest } from "./withheld.ts";

const BUDGET = 600;
const MAX_HINTS = 3;
const CANDIDATES = 12;
/** Longer than this, a memory could never be given whole, so its start is given with the way to the rest. */
const MAX_LENGTH = 400;
/** A failure says what went wrong at the start or the end of its output. */
const OUTPUT_LINES = 8;

/** The kinds that can be recalled, and how each is introduced. */
const LABELS = {
  rule: "The user's rule",
  role: "About the user",
  decision: "The user decided",
  note: "Note",
  finding: "An agent's finding",
  fix: "A fix",
  plan: "Past work",
} satisfies Partial<Record<Kind, string>>;
const KINDS = Object.keys(LABELS) as (keyof typeof LABELS)[];

/** What recall needs to know of a session's surroundings. */
interface Surroundings {
  agent: { id: string };
  project: Project;
  place: { worktree: string };
  readInstructions: () => string;
}

/** Up to three memories that clearly bear on a prompt and are new to its context. Usually nothing. */
export function recallForPrompt(here: Surroundings, prompt: Prompt): RecallText | undefined {
  const asked = readSubject(prompt.text);
  const relevant = findRelevant(here.project, listTellingWords(asked), KINDS, ({ body, text }) => {
    // A plan's summary and a decision's reason touch on much that they were not about.
    if ("title" in body) return scoreRelevance(asked, readSubject(body.title));
    if ("answer" in body) return scoreRelevance(asked, readSubject(`${body.question} ${body.answer}`));
    const isDiagnosis = body.kind === "note" || body.kind === "finding";
    return scoreRelevance(asked, readSubject(text)) || (isDiagnosis ? scoreSymptom(asked, text) : 0);
  });
  const unseen = relevant.filter(({ memory }) => !wasShown(here.project, prompt, memory));
  return formatHints(here, "From earlier sessions, and perhaps relevant:", unseen);
}

/** The rules, findings and notes about a file that was just touched, or about the error that a command just printed. */
export function recallForToolCall(here: Surroundings, call: ToolCall, events: Event[]): RecallText | undefined {
  const { project } = here;
  const paths = events.flatMap((event) => (observes(event, "file") ? event.observation.path : []));
  const hasFailed = call.outcome.status === "failed";
  const found =
    call.outcome.status === "failed" ? findForOutput(project, call.outcome.output) : findForPaths(project, paths);
  // The opening block may have listed it, but this is the moment when it matters.
  const news = found.filter((item) => !wasReminded(project, call, item.memory) && !isFromThisContext(item, call));
  if (news.length === 0) return undefined;
  const hints = formatHints(here, `From earlier sessions, about this ${hasFailed ? "error" : "file or folder"}:`, news);
  for (const { memory } of hints?.shown ?? []) noteReminded(project, call, memory);
  return hints;
}

function findForPaths(project: Project, paths: string[]): StoredMemory[] {
  return paths.flatMap((path) =>
    recallFrom(project, ({ memories }) =>
      memories.find.adviceByCues(listPathCues(path), CANDIDATES).filter(({ body }) => {
        const folder = getFolder(body);
        return !folder || `${path}/`.startsWith(`${folder}/`);
      }),
    ),
  );
}

function findForOutput(project: Project, output: string): StoredMemory[] {
  const lines = [
    ...output.slice(0, 2000).split("\n", OUTPUT_LINES),
    ...output.slice(-2000).split("\n").slice(-OUTPUT_LINES),
  ];
  const subjects = [...new Set(lines)].filter((line) => !line.startsWith("Exit code")).map(readSubject);
  const score = ({ text }: Memory): number => Math.max(0, ...subjects.map((line) => scoreSymptom(line, text, 2)));
  return findRelevant(project, [...new Set(subjects.flatMap(listTellingWords))], ["finding", "note"], score);
}

function isFromThisContext({ memory, store }: StoredMemory, { sessionId, subagentId }: ToolCall): boolean {
  return !subagentId && store.memories.facts.sources(memory.id).some(({ session }) => session === sessionId);
}

/** The memories near some words that get a score, the best first. */
function findRelevant(
  project: Project,
  words: string[],
  kinds: Kind[],
  score: (memory: Memory) => number,
): StoredMemory[] {
  const scores = new Map<string, number>();
  return recallFrom(project, ({ memories }) =>
    memories.find.near(words, { kinds, statuses: ["active"], limit: CANDIDATES }).filter((memory) => {
      scores.set(memory.id, score(memory));
      return scores.get(memory.id);
    }),
  ).sort((a, b) => (scores.get(b.memory.id) ?? 0) - (scores.get(a.memory.id) ?? 0));
}

function formatHints(here: Surroundings, preface: string, items: StoredMemory[]): RecallText | undefined {
  if (items.length === 0) return undefined;
  const isTold = toldAlready(here.readInstructions);
  const isWithheld = createWithholdingTest(here.project, here.place.worktree);
  const envelope = new Envelope("lcm-recall", preface, BUDGET);
  const shown: StoredMemory[] = [];
  for (const item of items) {
    if (shown.length === MAX_HINTS) break;
    if (item.memory.tags.includes(formatOwnNoteTag(here.agent.id))) continue;
    if (!isTold(item.memory) && !isWithheld(item) && envelope.add(formatLine(item.memory))) shown.push(item);
  }
  const text = envelope.seal();
  return text === undefined ? undefined : { text, shown };
}

function formatLine(memory: Memory): string {
  const { kind, origin, lastAt } = memory;
  const text = formatMemory(memory);
  const label =
    origin === "team"
      ? "Shared"
      : origin === "model" && kind !== "finding"
        ? "An agent's note"
        : origin === "imported" && kind === "rule"
          ? "An imported rule"
          : LABELS[kind as keyof typeof LABELS];
  // Half of a rule could say the opposite of the whole.
  const isLong = kind !== "rule" && text.length > MAX_LENGTH;
  return `- ${label}, ${formatDay(lastAt)}: ${isLong ? `${clip(text, MAX_LENGTH)} (lcm_search has the rest)` : text}`;
}
