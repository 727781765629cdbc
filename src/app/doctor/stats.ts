import { KINDS, type Kind } from "../../domain/memory.ts";
import { formatCount, oneLine, pluralize } from "../../lib/text.ts";
import type { Project } from "../../project/project.ts";
import { fallbackErrors } from "../../project/safe-log-error.ts";
import { readSpending, type Spending } from "../../reflect/spending.ts";
import { DatabaseFault } from "../../store/database/database-fault.ts";
import { spooledEvents } from "../../store/sidecar/spool.ts";

export interface Stats {
  projects: string[];
  memories: { active: number; candidate: number; superseded: number };
  /** The active memories. */
  kinds: Record<Kind, number>;
  /** What the sidecar still holds, and the errors of the last 30 days. */
  events: { captured: number; unprocessed: number; errors: number };
  hasCaptured: boolean;
  archive: { sessions: number; messages: number; summaries: number };
  /** In all projects together, as the cap is. Missing while reflection is off and has used nothing for 30 days. */
  reflection?: { dailyTokens: number; today: Spending; last30Days: Spending };
  /** The databases' size on disk. */
  bytes: number;
  /** Why some of the counts are missing. */
  faults: string[];
}

const LABEL_WIDTH = 16;

/** The counts of some projects, added up. */
export function collectStats(projects: Iterable<Project>): Stats {
  const stats: Stats = {
    projects: [],
    memories: { active: 0, candidate: 0, superseded: 0 },
    kinds: Object.fromEntries(KINDS.map((kind) => [kind, 0])) as Stats["kinds"],
    events: { captured: 0, unprocessed: 0, errors: 0 },
    hasCaptured: false,
    archive: { sessions: 0, messages: 0, summaries: 0 },
    bytes: 0,
    faults: [],
  };
  for (const project of projects) {
    if (stats.projects.length === 0) countSpending(project, stats);
    stats.projects.push(project.path);
    for (const [file, count] of [
      [project.mainFile, countMemories],
      [project.sidecarFile, countEvents],
    ] as const) {
      try {
        stats.bytes += file.bytes();
        if (file.stats()) count(project, stats);
      } catch (error) {
        if (!(error instanceof DatabaseFault)) throw error;
        stats.faults.push(error.message);
      }
    }
  }
  return stats;
}

function countSpending({ home, config }: Project, stats: Stats): void {
  const { enabled, dailyTokens } = config.reflection;
  const last30Days = readSpending(home, 30);
  if (enabled || last30Days.requests) stats.reflection = { dailyTokens, today: readSpending(home), last30Days };
}

function countMemories({ memories, archive }: Project, stats: Stats): void {
  for (const status of ["active", "candidate", "superseded"] as const) {
    stats.memories[status] += memories.find.count({ statuses: [status] });
  }
  for (const kind of KINDS) stats.kinds[kind] += memories.find.count({ statuses: ["active"], kinds: [kind] });
  const archived = archive.counts();
  for (const part of ["sessions", "messages", "summaries"] as const) stats.archive[part] += archived[part];
}

function countEvents({ sidecar, files, home, path }: Project, stats: Stats): void {
  const { events } = stats;
  const { captured, unprocessed } = sidecar.events.counts();
  const spooled = spooledEvents(files.spool).length;
  stats.hasCaptured ||= spooled > 0 || sidecar.events.hasEverCaptured();
  events.captured += captured + spooled;
  events.unprocessed += unprocessed + spooled;
  events.errors += sidecar.errors.count() + fallbackErrors(home).filter(({ project }) => project === path).length;
}

export function statsLines({
  memories,
  kinds,
  events,
  hasCaptured,
  archive,
  reflection,
  bytes,
  faults,
}: Stats): string[] {
  const line = (label: string, value: string | number): string =>
    label.padEnd(LABEL_WIDTH) + (typeof value === "number" ? formatCount(value) : value);
  const spent = ({ tokens, requests }: Spending): string =>
    `${pluralize(tokens, "token")} in ${pluralize(requests, "request")}`;
  const byKind = KINDS.filter((kind) => kinds[kind]).map((kind) => `${formatCount(kinds[kind])} ${kind}`);
  const waiting = `${formatCount(events.unprocessed)} unprocessed, ${formatCount(events.errors)} errors (30d)`;
  return [
    "Memory",
    line("Active", formatCount(memories.active) + (byKind.length ? ` (${byKind.join(", ")})` : "")),
    line("Candidates", memories.candidate),
    line("Superseded", memories.superseded),
    ...(hasCaptured ? [line("Events", `${formatCount(events.captured)} captured (${waiting})`)] : []),
    "",
    "Archive",
    line("Sessions", archive.sessions),
    line("Messages", archive.messages),
    line("Summaries", archive.summaries),
    line("On disk", `${(bytes / 1e6).toFixed(1)} MB`),
    ...(reflection
      ? [
          "",
          "Reflection, in all projects",
          line("Today", `${spent(reflection.today)} (cap ${formatCount(reflection.dailyTokens)})`),
          line("30 days", spent(reflection.last30Days)),
        ]
      : []),
    ...faults.flatMap((fault) => ["", `Not counted: ${oneLine(fault)}`]),
  ];
}
