import { compileRule } from "../../checks/compile.ts";
import { describeCheck, type Enforcement, findEnforcement, previewProposal } from "../../checks/enforcement.ts";
import type { Fact, MemoryOutcome, Ruled } from "../../domain/fact.ts";
import { type Memory, renderBody } from "../../domain/memory.ts";
import { type DerivedMemory, deriveMemory } from "../../learn/derive.ts";
import { findConflicts } from "../../learn/writer.ts";
import { formatIso } from "../../lib/clock.ts";
import type { Project } from "../../project/project.ts";
import type { StoredMemory } from "../../recall/recalled.ts";
import { type MemoryReport, reportMemory, reportSource, type SourceReport } from "../../store/memory/report.ts";

/** A memory's report, which for an active rule says whether it is enforced. */
export interface RuleReport extends MemoryReport {
  enforcement?: Enforcement;
}

export function reportWithEnforcement(memory: Memory, store: Project): RuleReport {
  return { ...reportMemory(memory, store), enforcement: findEnforcement(memory, store) };
}

/** Why a memory is there: the words as they were said, what has happened to it, and what came of it. */
export interface Provenance extends RuleReport {
  sources: (SourceReport & { text: string; scripted: boolean })[];
  /** `detail` is the memory that superseded it, or its text before an edit. */
  history: { at: string; change: string; detail?: string }[];
  outcomes: Record<MemoryOutcome, number>;
  /** The memories that it has superseded. */
  supersedes: { id: string; text: string }[];
  /** The text of the memory that `supersededBy` names. */
  replacement?: string;
  /** Whether actions are checked against it. */
  checked: boolean;
  /** What each of its checks does. */
  checks: string[];
  /** What a model has proposed to check, and what that would have stopped. */
  proposedChecks?: string;
}

/** The others show as a change of status. */
const RULING_WORDS: Partial<Record<Ruled["ruling"], string>> = {
  confirm: "confirmed",
  pin: "pinned",
  unpin: "unpinned",
  edit: "edited",
  lift: "lifted",
};
/** Of a memory that was said very often, the history looks at only so many of the first and of the last sayings. */
const SAYINGS_TRACED = 50;

/** `project` has the history on which a proposed check is tried. */
export function why({ memory, store }: StoredMemory, project = store): Provenance {
  const { facts } = store.memories;
  const { id } = memory;
  const conflicts = findConflicts(store.memories, id);
  const known = conflicts.filter((other) => other.status !== "forgotten");
  const report = reportWithEnforcement(memory, store);
  const checked = report.enforcement === "enforced";
  return {
    ...report,
    sources: facts.sources(id).flatMap((source) => {
      const { body, quote, scripted = false } = source.content;
      return reportSource(source).map((step) => ({ ...step, text: quote ?? renderBody(body), scripted }));
    }),
    history: traceHistory(store, id, conflicts),
    outcomes: facts.outcomes(id),
    supersedes: known.filter((other) => other.supersededBy === id).map((other) => ({ id: other.id, text: other.text })),
    replacement: known.find((other) => other.id === memory.supersededBy)?.text,
    checked,
    checks: checked ? compileRule(memory.body).map(describeCheck) : [],
    proposedChecks: previewProposal(memory, project),
  };
}

/** Replays the facts of a memory and of its conflicts, and notes each ruling and each change of status. */
function traceHistory(store: Project, id: string, conflicts: Memory[]): Provenance["history"] {
  const read = (memory: string): Fact[] =>
    store.memories.facts
      .about(memory)
      .filter(({ type }, index, all) => type !== "said" || Math.min(index, all.length - index) < SAYINGS_TRACED);
  const own = read(id);
  const others = conflicts.map((other) => ({ id: other.id, facts: read(other.id) }));
  const history: Provenance["history"] = [];
  let before: DerivedMemory | undefined;
  for (const fact of [...own, ...others.flatMap(({ facts }) => facts)].sort((a, b) => a.clock - b.clock)) {
    const soFar = (facts: Fact[]): Fact[] => facts.filter(({ clock }) => clock <= fact.clock);
    const then = others.flatMap((other) => deriveMemory(other.id, soFar(other.facts), before ? [before] : []) ?? []);
    const after = deriveMemory(id, soFar(own), then);
    const at = formatIso(fact.at);
    const change = fact.type === "ruled" && own.includes(fact) && RULING_WORDS[fact.ruling];
    if (change === "edited" && before?.text === after?.text) history.push({ at, change: "reviewed" });
    else if (change) history.push({ at, change, detail: change === "edited" ? before?.text : undefined });
    if (after && after.status !== before?.status)
      history.push({ at, change: nameChange(before, after), detail: after.supersededBy });
    before = after;
  }
  return history;
}

function nameChange(before: DerivedMemory | undefined, { status, supersededBy }: DerivedMemory): string {
  if (status === "candidate") return "noticed";
  if (status === "superseded" && !supersededBy) return "retired";
  if (status !== "active") return status;
  if (!before) return "learned";
  return before.status === "candidate" ? "activated" : "restored";
}
