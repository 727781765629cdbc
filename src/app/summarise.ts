import { growSummaries } from "../archive/grow.ts";
import { rewrite } from "../archive/rewrite.ts";
import { DAY_MS, NO_DEADLINE } from "../lib/clock.ts";
import { hasProvider } from "../lib/config.ts";
import { errorMessage, LcmError } from "../lib/errors.ts";
import { connectModel, type Model, RequestRejected } from "../lib/llm.ts";
import type { Project } from "../project/project.ts";
import type { ArchivedSession } from "../store/archive/archive.ts";
import type { Summary } from "../store/archive/summaries.ts";
import { catchUpOnOthers, isOver } from "./import/catch-up.ts";

const REQUESTS_AT_ONCE = 4;
/** Background runs only cover recent sessions, so that importing a year of history does not run up a bill. */
const RECENT_MS = 7 * DAY_MS;

interface ModelReport {
  /** Summaries that a model wrote in this run. */
  rewritten: number;
  /** Summaries that stay local, because the model failed, was not reached, or did not shorten them. */
  keptLocal: number;
  /** Why the provider could not be used. */
  failure?: string;
  /** Set when the run stopped for a cause that any other request would meet too. */
  isDown?: boolean;
}

export interface CompactReport extends Omit<ModelReport, "isDown"> {
  sessions: number;
  summaries: number;
  /** Why some projects could not be read. */
  faults: string[];
}

interface Options {
  /** Only the sessions whose id starts so. */
  session?: string;
  onProgress?: (done: number, total: number) => void;
}

/** Brings summaries up to date, with a model if one is set. One unusable database does not stop the rest. */
export async function compact(projects: Iterable<Project>, { session, onProgress }: Options): Promise<CompactReport> {
  const total: CompactReport = { sessions: 0, summaries: 0, rewritten: 0, keptLocal: 0, faults: [] };
  let isDown = false;
  for (const project of projects) {
    if (!project.exists) continue;
    try {
      const sessions = summariseLocally(project, session);
      total.sessions += sessions.length;
      for (const { ref } of sessions) total.summaries += project.archive.summaries.count(ref);

      const jobs = listJobs(project, sessions, true);
      // A provider that has only failed is not waited for again in each project.
      const report: ModelReport = isDown
        ? { rewritten: 0, keptLocal: jobs.length }
        : await rewriteAll(project, jobs, onProgress);
      total.rewritten += report.rewritten;
      total.keptLocal += report.keptLocal;
      total.failure ??= report.failure;
      isDown ||= report.isDown === true && total.rewritten === 0;
    } catch (error) {
      if (!(error instanceof LcmError)) throw error;
      total.faults.push(error.message);
    }
  }
  return total;
}

function summariseLocally(project: Project, prefix: string | undefined): ArchivedSession[] {
  const { unreadable } = project.settings;
  if (unreadable) throw new LcmError(`Nothing can be summarised safely until this is mended: ${unreadable}`);
  catchUpOnOthers(project, undefined, NO_DEADLINE);
  const sessions = project.archive.sessions(prefix);
  for (const session of sessions) growSummaries(project.archive, session, project.config.compaction.leafTokens);
  return sessions;
}

/** Has the user's model, if any, summarise the sessions that ended lately. For work in the background. */
export async function compactRecent(project: Project): Promise<ModelReport | undefined> {
  const { config, unreadable } = project.settings;
  if (!hasProvider(config.llm) || unreadable || project.isPaused) return undefined;
  const recent = project.archive
    .sessions()
    .filter(({ id, endedAt }) => endedAt > Date.now() - RECENT_MS && isOver(project, id));
  return rewriteAll(project, listJobs(project, recent, false));
}

interface Job {
  summary: Summary;
  session: ArchivedSession;
}

function listJobs(project: Project, sessions: ArchivedSession[], withDeclined: boolean): Job[] {
  if (!hasProvider(project.config.llm) || project.isPaused) return [];
  return sessions.flatMap((session) =>
    project.archive.summaries.local(session.ref, withDeclined).map((summary) => ({ summary, session })),
  );
}

/** Each summary is committed as it comes, so a run that stops loses nothing. It stops when a whole round fails. */
async function rewriteAll(project: Project, jobs: Job[], onProgress?: Options["onProgress"]): Promise<ModelReport> {
  const { llm } = project.config;
  const report: ModelReport = { rewritten: 0, keptLocal: jobs.length };
  let model: Model | undefined;
  let done = 0;
  try {
    for (const round of splitRounds(jobs)) {
      // In a long run the user may opt out, add a pattern or purge.
      project.refresh();
      if (!project.exists || project.config.llm.provider !== llm.provider) break;
      model ??= await connectModel(llm);
      const rewriter = { archive: project.archive, redact: project.redact, model };
      const results = await Promise.allSettled(
        round.map(({ summary, session }) => rewrite(rewriter, summary, session)),
      );
      for (const result of results) {
        if (result.status === "rejected") report.failure = errorMessage(result.reason);
        else if (result.value === "rewritten") report.rewritten++;
      }
      done += round.length;
      onProgress?.(done, jobs.length);
      report.isDown = results.every((result) => "reason" in result && !(result.reason instanceof RequestRejected));
      if (report.isDown) break;
    }
  } catch (error) {
    if (!(error instanceof LcmError)) throw error;
    report.failure = error.message;
    report.isDown = true;
  }
  return { ...report, keptLocal: jobs.length - report.rewritten };
}

/** A summary waits for a later round than its sources. */
function* splitRounds(jobs: Job[]): Generator<Job[]> {
  let round: Job[] = [];
  for (const job of jobs) {
    const mustWait = round.some(
      ({ summary }) => summary.session === job.summary.session && summary.depth < job.summary.depth,
    );
    if (mustWait || round.length === REQUESTS_AT_ONCE) {
      yield round;
      round = [];
    }
    round.push(job);
  }
  if (round.length) yield round;
}
