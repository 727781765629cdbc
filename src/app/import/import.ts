import { existsSync, type Stats, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { configFolder } from "../../agents/claude-code/config-folder.ts";
import { isSubagentTranscript, transcriptsAt } from "../../agents/claude-code/transcript/files.ts";
import { originOf, type TranscriptOrigin } from "../../agents/claude-code/transcript/records.ts";
import { codeOf, messageOf } from "../../lib/errors.ts";
import type { Home } from "../../lib/home.ts";
import { memoize } from "../../lib/memoize.ts";
import { locate } from "../../store/project/identity.ts";
import { groupsIn, type PastTranscript } from "./groups.ts";
import { emptyReport, type ImportReport, projectImports } from "./project-import.ts";

/** For less, a second thread takes longer to start than it saves. */
const READ_AHEAD_BYTES = 16_000_000;

export interface ImportPlan {
  transcripts: PastTranscript[];
  /** Files that hold no conversation. */
  empty: string[];
  unreadable: { file: string; reason: string }[];
}

interface Found extends TranscriptOrigin {
  file: string;
  stats: Stats;
  isSubagent: boolean;
}

/** Finds the transcripts at the given paths, by default all that the client has, and the project of each. */
export function planImport(home: Home, paths?: string[]): ImportPlan {
  const roots = paths ?? [join(configFolder(), "projects")].filter((folder) => existsSync(folder));
  const plan: ImportPlan = { transcripts: [], empty: [], unreadable: [] };
  const attempt = (file: string, work: () => void): void => {
    try {
      work();
    } catch (error) {
      if (!codeOf(error)) throw error;
      plan.unreadable.push({ file, reason: messageOf(error) });
    }
  };
  const found: Found[] = [];
  for (const file of new Set(roots.flatMap((root) => transcriptsAt(resolve(root))))) {
    attempt(file, () => {
      const origin = originOf(file);
      if (origin) found.push({ ...origin, file, stats: statSync(file), isSubagent: isSubagentTranscript(file) });
      else plan.empty.push(file);
    });
  }

  const startFolders = new Map<string, string>();
  const projectOf = memoize((folder) => locate(home, folder).project, Number.POSITIVE_INFINITY);
  for (const { file, stats, isSubagent, sessionId, folder: own } of found.sort(parentsFirst)) {
    // A subagent starts wherever the shell happened to be.
    const folder = (isSubagent && startFolders.get(sessionId)) || own;
    startFolders.set(sessionId, folder);
    attempt(file, () =>
      plan.transcripts.push({ file, bytes: stats.size, sessionId, folder, project: projectOf(folder) }),
    );
  }
  return plan;
}

/** A fork repeats its parent's records, and they belong to whichever is read first. The parent may have gone on since. */
function parentsFirst(a: Found, b: Found): number {
  // Not every file system knows when a file was made, and a copy may keep only when it was last written.
  const madeAt = ({ stats }: Found): number => Math.min(stats.birthtimeMs || stats.mtimeMs, stats.mtimeMs);
  return Number(a.isSubagent) - Number(b.isSubagent) || a.beganAt - b.beganAt || madeAt(a) - madeAt(b);
}

/** Archives transcripts and learns from them. */
export function importTranscripts(home: Home, transcripts: PastTranscript[]): ImportReport {
  const report = emptyReport(transcripts);
  for (const underWay of projectImports(home, transcripts, report)) {
    for (const group of groupsIn(underWay.project, underWay.transcripts)) underWay.store(group);
  }
  return report;
}

/** The same, on two threads where that is quicker. `onProgress` gets the number of bytes dealt with so far. */
export async function importHistory(
  home: Home,
  transcripts: PastTranscript[],
  onProgress: (bytes: number) => void,
): Promise<ImportReport> {
  const report = emptyReport(transcripts);
  const isLarge = transcripts.reduce((sum, { bytes }) => sum + bytes, 0) >= READ_AHEAD_BYTES;
  // Imported so, it is a bundle of its own, and the thread does not load every command.
  const thread = isLarge ? new (await import("./reading-thread.ts")).ReadingThread() : undefined;
  try {
    for (const underWay of projectImports(home, transcripts, report)) {
      const { project, transcripts: own } = underWay;
      for await (const group of thread?.groupsIn(project, own) ?? groupsIn(project, own)) {
        underWay.store(group);
        onProgress(report.bytes);
      }
    }
  } finally {
    await thread?.stop();
  }
  return report;
}
