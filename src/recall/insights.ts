// The block that a session starts with. Whatever is not in it stays searchable, and a prompt or tool call can recall it.

import type { Kind, Memory } from "../domain/memory.ts";
import { DAY_MS, formatDay } from "../lib/clock.ts";
import { TASK_CALL } from "../lib/shell/programs.ts";
import { pluralize } from "../lib/text.ts";
import type { Project } from "../project/project.ts";
import type { MemoryStore } from "../store/memory/memory-store.ts";
import { Envelope } from "./envelope.ts";
import { withToldAlready } from "./instructions.ts";
import { formatMemory, type RecallText, recallFrom, type StoredMemory } from "./recalled.ts";
import { createWithholdingTest } from "./withheld.ts";

const BUDGET = 4000;
/** More rules than the budget can hold, with room for those that are left out. */
const CANDIDATES = 200;
const PREFACE = "From earlier sessions in this project. What the user says now comes first.";
const PLAN_DAYS = 7;
const COMMANDS_PER_JOB = 2;
/** These failures come from how the project or machine is set up, so the next session would meet them too. */
const LASTING_FAILURE =
  /\((?:command not found|missing script|no project here|ModuleNotFoundError|ERESOLVE)\)|; it worked after /;

interface Section {
  heading: string;
  /** `since` is the oldest that a memory may be, if it is of a kind that ages. */
  find(store: Project, since: number): Memory[];
  limit?: number;
  dated?: boolean;
}

const findStrongest =
  (kind: Kind, limit = CANDIDATES): Section["find"] =>
  ({ memories }, since) =>
    memories.find.strongest(kind, since, limit);

/** The user's own words are looked up apart, so that no number of imported ones can crowd them out. */
const findOwn =
  (kind: Kind): Section["find"] =>
  ({ memories }) =>
    memories.find.strongest(kind, 0, CANDIDATES, "user");

/** In the order of their claim on the budget. */
const SECTIONS: Section[] = [
  { heading: "The user's rules (follow them):", find: findOwn("rule") },
  {
    heading: "About the user:",
    find: (store, since) => [
      ...findOwn("role")(store, 0),
      ...store.memories.find.strongest("role", since, 5, "imported"),
    ],
  },
  {
    heading: "Imported rules:",
    find: ({ memories }, since) => memories.find.strongest("rule", since, CANDIDATES, "imported"),
  },
  { heading: "Commands that have worked here:", find: findStrongest("command", 40), limit: 8 },
  { heading: "Notes:", find: findStrongest("note") },
  { heading: "Decisions the user made:", find: findStrongest("decision", 30), limit: 8, dated: true },
  {
    heading: "What an agent found out (not the user's word):",
    find: ({ memories }, since) => memories.find.all({ kinds: ["finding"], statuses: ["active"], since, limit: 20 }),
    limit: 6,
    dated: true,
  },
  {
    heading: "Fixes that worked:",
    find: (store, since) => findStrongest("fix", 30)(store, since).filter((fix) => isLikelyToRecur(store, fix)),
    limit: 5,
  },
  {
    heading: "The last plan that the user approved (not a task for now):",
    find: ({ memories }, since) =>
      memories.find
        .all({
          kinds: ["plan"],
          statuses: ["active"],
          since: Math.max(since, Date.now() - PLAN_DAYS * DAY_MS),
          limit: 1,
        })
        .filter(({ body }) => "summary" in body && body.summary)
        .filter((plan) => !isCarriedOut(memories, plan)),
    limit: 1,
    dated: true,
  },
  {
    heading: "Shared by teammates (not the user's word):",
    find: ({ memories }) =>
      memories.find.all({ kinds: ["rule", "decision", "note"], statuses: ["active"], origin: "team", limit: 100 }),
  },
];

/** The `<learned-insights>` block for a session in a worktree; nothing when there is nothing to say. */
export function buildInsights(project: Project, worktree: string, readInstructions = () => ""): RecallText | undefined {
  return withToldAlready(project, readInstructions, (isTold) => buildBlock(project, worktree, isTold));
}

function buildBlock(project: Project, worktree: string, isTold: (memory: Memory) => boolean): RecallText | undefined {
  const since = Date.now() - project.config.compaction.promotionThresholds.insightsMaxAgeDays * DAY_MS;
  const isWithheld = createWithholdingTest(project, worktree);
  const envelope = new Envelope("learned-insights", PREFACE, BUDGET);
  const shown: StoredMemory[] = [];
  let rulesLeftOut = 0;
  const reserved = describeOverflow(1_000_000).length + 1;
  envelope.room -= reserved;

  const fill = ({ heading, limit = Infinity, dated }: Omit<Section, "find">, items: StoredMemory[]): void => {
    let count = 0;
    for (const item of items) {
      if (count >= limit) return;
      const { memory } = item;
      const line = `- ${dated ? `${formatDay(memory.lastAt)}: ` : ""}${formatMemory(memory)}`;
      const lines = count ? [line] : [heading, line];
      if (line.length > envelope.room || !envelope.fits(...lines)) {
        if (memory.kind === "rule") rulesLeftOut++;
      } else if (!isTold(memory) && !repeatsCommands(memory, shown) && !isWithheld(item)) {
        envelope.add(...lines);
        shown.push(item);
        count++;
      }
    }
  };

  const pinned = recallFrom(project, ({ memories }) => memories.find.pinned());
  fill({ heading: "Pinned by the user:" }, pinned);
  for (const section of SECTIONS) {
    const found = recallFrom(project, (store) => {
      const memories = section.find(store, since);
      const [first] = memories;
      if (first?.kind === "rule" && memories.length === CANDIDATES) {
        const filter = { kinds: ["rule"], statuses: ["active"], origin: first.origin } as const;
        rulesLeftOut +=
          store.memories.find.count({ ...filter, since: first.origin === "user" ? 0 : since }) - CANDIDATES;
      }
      return memories;
    })
      .filter(({ memory }) => !memory.pinned)
      .sort((a, b) => b.memory.confidence - a.memory.confidence || b.memory.lastAt - a.memory.lastAt);
    const areCommands = found[0]?.memory.kind === "command";
    fill(
      section,
      areCommands
        ? pickCurrentCommands(found.filter((item) => !isWithheld(item) && !isMisplaced(project, item, found)))
        : found,
    );
  }
  envelope.room += reserved;
  if (rulesLeftOut > 0) envelope.add(describeOverflow(rulesLeftOut));
  const text = envelope.seal();
  return text === undefined ? undefined : { text, shown };
}

function describeOverflow(count: number): string {
  return `${pluralize(count, "more rule")} did not fit. lcm recalls them when they are relevant.`;
}

/** A plan is assumed to be done once work has been committed after it and its day is over. */
function isCarriedOut({ find }: MemoryStore, { lastAt }: Memory): boolean {
  const isCommit = ({ body }: Memory): boolean => "operation" in body && body.operation === "commit";
  return Date.now() - lastAt >= DAY_MS && find.all({ kinds: ["git"], since: lastAt, limit: 20 }).some(isCommit);
}

/** A fix says nothing new once the commands that it advises are listed. It still comes with its failure. */
function repeatsCommands({ body, pinned }: Memory, shown: StoredMemory[]): boolean {
  if (pinned || !("commands" in body) || body.commands.length === 0) return false;
  const listed = shown.flatMap(({ memory }) => ("command" in memory.body ? memory.body.command.split(" && ") : []));
  return body.commands.every((command) => listed.includes(command));
}

/** A fix from the last day is listed, since that work may go on. Any other is given when its failure happens. */
function isLikelyToRecur(store: Project, { text, origin, confidence, lastAt }: Memory): boolean {
  const { eventConfidence, reinforcementBoost } = store.config.compaction.promotionThresholds;
  const hasRecurred = confidence + 1e-6 >= eventConfidence.errorFix + reinforcementBoost;
  return hasRecurred || Date.now() - lastAt < DAY_MS || origin !== "observed" || LASTING_FAILURE.test(text);
}

/** On Windows a transcript may give the root as the shell's folder after a `cd`, so a known subfolder is trusted more. */
function isMisplaced(project: Project, { memory }: StoredMemory, all: StoredMemory[]): boolean {
  return /^[a-z]:/i.test(project.path) && all.some((other) => other.memory.text.startsWith(`${memory.text} in `));
}

/** For each purpose and folder, the commands in use now. One that was not used after its successor appeared is dropped. */
function pickCurrentCommands(items: StoredMemory[]): StoredMemory[] {
  const jobs = new Map<string, (StoredMemory & { command: string })[]>();
  for (const item of items) {
    const { body, text } = item.memory;
    const [job, command] = "command" in body ? [`${body.folder} ${body.purpose}`, body.command] : [text, text];
    jobs.set(job, [...(jobs.get(job) ?? []), { ...item, command }]);
  }
  return [...jobs.values()].flatMap((all) => {
    // The project's own task carries the options that a tool needs here, so it is preferred to the bare tool.
    const isTask = ({ command }: { command: string }): boolean => command.search(TASK_CALL) === 0;
    const isReplaced = (old: (typeof all)[number]): boolean =>
      all.some(
        (other) =>
          other.memory.firstAt > old.memory.lastAt &&
          other.command.split(" ")[0] !== old.command.split(" ")[0] &&
          (isTask(other) || !isTask(old)),
      );
    const current = all.filter((each) => !isReplaced(each));
    return current.sort((a, b) => Number(isTask(b)) - Number(isTask(a))).slice(0, COMMANDS_PER_JOB);
  });
}
