import { compileChecks } from "../../checks/compile.ts";
import { isoOf } from "../../lib/clock.ts";
import type { Recalled } from "../../recall/recalled.ts";
import type { MemoryOutcome } from "../../store/memory/journal.ts";
import { type MemoryReport, reportOf } from "../../store/memory/report.ts";

/** Why a memory is there: the words as they were said, what has happened to it, and what came of it. */
export interface Provenance extends MemoryReport {
  sources: (MemoryReport["sources"][number] & { text: string; scripted: boolean })[];
  /** `detail` is the memory that superseded it, or its text before an edit. */
  history: { at: string; change: string; detail?: string }[];
  outcomes: Record<MemoryOutcome, number>;
  /** The memories that it has superseded. */
  supersedes: { id: string; text: string }[];
  /** The text of the memory that `supersededBy` names. */
  replacement?: string;
  /** Whether actions are checked against it. */
  checked: boolean;
}

export function why({ memory, store }: Recalled): Provenance {
  const { memories } = store;
  const { ref, id, kind, status, voice } = memory;
  const rivals = memories.rivals(ref).flatMap((rival) => memories.get(rival.ref) ?? []);
  const known = rivals.filter((rival) => rival.status !== "forgotten");
  const isEnforced = kind === "rule" && status === "active" && voice === "user" && store.config.checks.enabled;
  return {
    ...reportOf(memory, store),
    sources: memories.sources.of(ref).map(({ sessionId, at, toolUseId, step, text, scripted }) => ({
      sessionId,
      at: isoOf(at),
      toolUseId,
      step,
      text,
      scripted,
    })),
    history: memories.journal.history(ref).map((entry) => ({ ...entry, at: isoOf(entry.at) })),
    outcomes: memories.journal.outcomes(ref),
    supersedes: known.filter((rival) => rival.supersededBy === id).map((rival) => ({ id: rival.id, text: rival.text })),
    replacement: known.find((rival) => rival.id === memory.supersededBy)?.text,
    checked: isEnforced && compileChecks(memory.text).length > 0,
  };
}
