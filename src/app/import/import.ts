import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { FoundHistory, PastTranscript } from "../../agents/agent.ts";
import { AGENTS, getAgent } from "../../agents/index.ts";
import { errorCode, errorMessage, LcmError } from "../../lib/errors.ts";
import type { Home } from "../../lib/home.ts";
import { locate } from "../../project/locate.ts";
import { type PlannedTranscript, readGroups } from "./groups.ts";
import { emptyReport, type ImportReport, openProjects, projectImports } from "./project-import.ts";

/** For less, a second thread takes longer to start than it saves. */
const READ_AHEAD_BYTES = 16_000_000;

export interface ImportPlan extends FoundHistory {
  transcripts: PlannedTranscript[];
}

/** Finds the transcripts at the given paths, by default all that the agents have, and the project of each. */
export function planImport(home: Home, paths?: string[]): ImportPlan {
  const roots = paths?.map((path) => resolve(path));
  const missing = roots?.find((root) => !existsSync(root));
  if (missing) throw new LcmError(`${missing} does not exist. Give a transcript, or a folder that holds some.`);
  const plan: ImportPlan = { transcripts: [], empty: [], unreadable: [] };
  const projects = new Map<string, string>();
  const findProject = ({ folder, branch }: PastTranscript): string => {
    const project = projects.get(folder) ?? locate(home, folder, branch).project;
    projects.set(folder, project);
    return project;
  };
  for (const agent of AGENTS) {
    const { transcripts, empty, unreadable } = agent.history.find(roots);
    plan.empty = plan.empty.concat(empty);
    plan.unreadable = plan.unreadable.concat(unreadable);
    for (const transcript of transcripts) {
      try {
        plan.transcripts.push({ ...transcript, agent: agent.id, project: findProject(transcript) });
      } catch (error) {
        if (!errorCode(error)) throw error;
        plan.unreadable.push({ file: transcript.location, reason: errorMessage(error) });
      }
    }
  }
  // Every agent looks at the given paths, and finds nothing in another's files.
  const recognised = new Set(
    plan.transcripts.map(({ agent, location }) => getAgent(agent).history.getFile?.(location) ?? location),
  );
  const unreadable = [...new Map(plan.unreadable.map((each) => [each.file, each])).values()];
  return { ...plan, unreadable, empty: [...new Set(plan.empty)].filter((file) => !recognised.has(file)) };
}

/** Archives transcripts and learns from them. */
export function importTranscripts(home: Home, transcripts: PlannedTranscript[]): ImportReport {
  const report = emptyReport(transcripts);
  for (const current of projectImports(home, transcripts, report)) {
    for (const group of readGroups(current.project, current.transcripts)) current.store(group);
  }
  return report;
}

/** The same, on two threads where that is quicker. `onProgress` gets the number of bytes dealt with so far. */
export async function importHistory(
  home: Home,
  transcripts: PlannedTranscript[],
  onProgress: (bytes: number) => void,
): Promise<ImportReport> {
  const report = emptyReport(transcripts);
  const isLarge = transcripts.reduce((sum, { bytes }) => sum + bytes, 0) >= READ_AHEAD_BYTES;
  // The dynamic import keeps it a bundle of its own, so that the thread does not load every command.
  const thread = isLarge ? new (await import("./reading-thread.ts")).ReadingThread() : undefined;
  try {
    if (thread) for (const { project, own } of openProjects(home, transcripts)) thread.queue(project, own);
    for (const current of projectImports(home, transcripts, report)) {
      const { project, transcripts: own } = current;
      for await (const group of thread?.readGroups(project, own) ?? readGroups(project, own)) {
        current.store(group);
        onProgress(report.bytes);
      }
    }
  } finally {
    await thread?.stop();
  }
  return report;
}
