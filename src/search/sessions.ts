// The timeline: what each session was about, and how it ended.
import { digestTurns, findConclusion, listProjectFiles } from "../archive/digest.ts";
import { formatIso } from "../lib/clock.ts";
import { clip, oneLine } from "../lib/text.ts";
import type { Project } from "../project/project.ts";
import type { ArchivedSession } from "../store/archive/archive.ts";
import { hasActivity, listEdits, type Places, readOutline, spanSession } from "../store/archive/outline.ts";
import { overlaps } from "./hit.ts";
import { planSearch, type SearchOptions } from "./options.ts";

const LONGEST = { title: 120, outcome: 300 };

export interface SessionOptions extends Pick<SearchOptions, "limit" | "offset" | "since" | "until"> {
  /** Only sessions that edited this file, or one in this folder. The end of a path will do. */
  file?: string;
}

export interface SessionReport extends Pick<ArchivedSession, "id" | "agent" | "messages"> {
  title: string;
  /** ISO 8601. */
  startedAt: string;
  endedAt: string;
  branch: string | null;
  /** The start of its concluding reply. */
  outcome: string | null;
  open: string[];
  /** Those that it edited, relative to the project. */
  files: string[];
  /** With `file`: the request that led to its last edit. */
  reason?: string;
}

/** A page of the sessions in which something was asked or done, the last active first, and how many there are. */
export function listSessions(
  project: Project,
  options: SessionOptions = {},
): { sessions: SessionReport[]; total: number } {
  const { limit, offset, archive: period } = planSearch({ ...options, limit: options.limit ?? 20 });
  const matching = (project.exists ? project.archive.sessions() : []).flatMap((session) => {
    if (!period || !overlaps(period, session.startedAt, session.endedAt) || !hasActivity(project.archive, session))
      return [];
    const editedAt = options.file ? findLastFileEdit(project, session, options.file) : undefined;
    return options.file && editedAt === undefined ? [] : { session, editedAt };
  });
  const sessions = matching
    .slice(offset, offset + limit)
    .map(({ session, editedAt }) => reportSession(project, session, editedAt));
  return { sessions, total: matching.length };
}

function findLastFileEdit(project: Project, session: ArchivedSession, file: string): number | undefined {
  const path = file.trim().replaceAll("\\", "/");
  const [wanted = path] = [session.worktree, project.path].flatMap((root) => listProjectFiles([path], root));
  const edits = listEdits(project.archive, spanSession(session), wanted.split("/").at(-1));
  return edits.findLast(({ text }) =>
    listProjectFiles([project.redactAgain(text)], session.worktree).some((edited) =>
      `/${edited}/`.toLowerCase().includes(`/${wanted}/`.toLowerCase()),
    ),
  )?.place;
}

export function reportSession(
  { archive, redactAgain }: Project,
  session: ArchivedSession,
  editedAt?: number,
): SessionReport {
  const { id, agent, messages, branch = null, worktree } = session;
  const whole = spanSession(session);
  const digest = (places: Places) => digestTurns(readOutline(archive, places, redactAgain).turns, worktree);
  const quote = (sentences: string[] = [], length = LONGEST.outcome): string =>
    clip(redactAgain(oneLine(sentences.join(" "))), length);
  const summary = digest(whole);
  const firstRequest = summary.exchanges.find(({ asked }) => asked?.length)?.asked;
  const title = session.customTitle ?? session.title;
  const leadUp = editedAt === undefined ? undefined : digest({ ...whole, last: editedAt });
  return {
    id,
    title: quote(title ? [title] : (firstRequest ?? summary.exchanges[0]?.said), LONGEST.title),
    agent,
    startedAt: formatIso(session.startedAt),
    endedAt: formatIso(session.endedAt),
    branch,
    messages,
    outcome: quote(findConclusion(summary)?.said) || null,
    open: summary.open.map((item) => quote([item])),
    files: listProjectFiles(
      listEdits(archive, whole).map(({ text }) => redactAgain(text)),
      worktree,
    ),
    reason: leadUp && quote(leadUp.exchanges.findLast(({ asked }) => asked?.length)?.asked),
  };
}
