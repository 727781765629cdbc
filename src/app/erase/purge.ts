import { rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { AGENTS } from "../../agents/index.ts";
import { disown, formerSessions, predecessorDatabases } from "../../agents/lossless-claude/stores.ts";
import { restoreFromMessageCopy } from "../../archive/maintain.ts";
import { NO_SESSION } from "../../domain/fact.ts";
import { purgeAllMemories, purgeGlobalMemories, purgeSessionMemories } from "../../learn/erase.ts";
import { type Deadline, NO_DEADLINE } from "../../lib/clock.ts";
import { listFolder, readText, writePrivateFile } from "../../lib/files.ts";
import type { Home } from "../../lib/home.ts";
import { asObject, parseJson } from "../../lib/json.ts";
import { isAlive } from "../../lib/processes.ts";
import { blankOutPast, endBlanksAt, findFutureBlank } from "../../project/pauses.ts";
import { listPredecessorProjects } from "../../project/predecessor-projects.ts";
import type { Project } from "../../project/project.ts";
import { addTombstones, notePurged } from "../../project/purges.ts";
import { forgetSessionSecrets } from "../../project/session-secrets.ts";
import { DatabaseFault } from "../../store/database/database-fault.ts";
import { wipeDeletedBytes } from "../../store/database/erase.ts";
import { eventKeys, purgeSidecar, sessionsInSidecar } from "../../store/sidecar/retention.ts";
import { drainSpool } from "../../store/sidecar/spool.ts";
import { planImport } from "../import/import.ts";
import { purgeFromForks } from "./purge-forks.ts";

/**
 * Erases a project, or one of its sessions, from every byte that lcm wrote. Only ids and hashes stay, so that no
 * import brings it back. Stopped half way, it can be run again.
 */
export function purge(project: Project, sessionId?: string): void {
  purgeFallbackLog(project, sessionId);
  // This also covers the transcripts that lcm has not read, and the keys that are lost with a damaged database.
  if (!sessionId) blankOutPast(project.files.pauses);
  try {
    purgeDatabases(project, sessionId);
  } catch (error) {
    if (sessionId || !(error instanceof DatabaseFault) || error.kind !== "damaged") throw error;
    project.setAside(error);
    purge(project);
  }
  // These cannot be edited, and may hold any session.
  for (const copy of listCopies(project)) rmSync(copy, { force: true, recursive: true });
}

/** The folders into which restores unpack their backups. One that was killed leaves its folder behind. */
export function listUnpackedBackups(home: Home): { folder: string; pid: number }[] {
  return listFolder(home.scratch)
    .filter((name) => name.startsWith("restore-"))
    .map((name) => ({ folder: join(home.scratch, name), pid: Number(name.split("-")[1]) }));
}

/**
 * An upkeep chore. A purge made while the clock was ahead would also exclude future messages, so its time is moved
 * back. The transcripts written under that clock are kept out by tombstones instead.
 */
export function trimFuturePurge(project: Project, expired: Deadline): boolean {
  const now = Date.now();
  const until = findFutureBlank(project.files.pauses, now);
  if (!until) return true;
  // Listing every transcript takes too long for a hook.
  if (expired !== NO_DEADLINE) return false;
  const ids = planImport(project.home)
    .transcripts.filter(({ folder, modifiedAt }) => modifiedAt > Date.now() && project.serves(folder))
    .map(({ sessionId }) => sessionId);
  project.transaction(() => notePurged(project.files.purges, ids, until));
  endBlanksAt(project.files.pauses, now);
  return true;
}

/** Backups and databases that were set aside. Any purge deletes them whole. */
export function listCopies(project: Project): string[] {
  const { home, files } = project;
  const sidecars = listPredecessorProjects(project)
    .slice(1)
    .map(({ id }) => home.getFiles(id).sidecar);
  const copies = [files.database, files.sidecar, ...sidecars].flatMap((file) =>
    listFolder(dirname(file))
      .filter((name) => name.startsWith(`${basename(file)}.`))
      .map((name) => join(dirname(file), name)),
  );
  return [...copies, ...listUnpackedBackups(home).flatMap(({ folder, pid }) => (isAlive(pid) ? [] : folder))];
}

/** Where the same text may still lie, in files that are not lcm's to erase. Without `projects`, of them all. */
export function othersCopies(
  home: Home,
  projects?: Project[],
): { transcripts: { agent: string; location: string }[]; predecessor: string[] } {
  const transcripts = AGENTS.map(({ name, history }) => ({ agent: name, location: history.locate() }));
  return { transcripts, predecessor: predecessorDatabases(home, projects) };
}

function purgeDatabases(project: Project, sessionId: string | undefined): void {
  const { memories, archive, sidecar } = project;
  // The purge must also cover the sessions that a lost database left only in the message copy.
  restoreFromMessageCopy(project);
  drainSpool(project.files.spool, sidecar.events);
  const sessionIds = sessionId ? [sessionId] : listSessionIds(project);
  if (sessionId) purgeFromForks(project, sessionId);
  for (const id of sessionIds) forgetSessionSecrets(project.home, id);
  disown(project, sessionId);
  project.transaction(() => {
    for (const key of eventKeys(sidecar, sessionId)) memories.ledger.enter(key);
    notePurged(project.files.purges, sessionIds);
    for (const id of sessionIds) addTombstones(project.files.purgedMessages, archive.deleteSession(id));
    if (sessionId) purgeSessionMemories(project, sessionId);
    else purgeAllMemories(project);
    purgeGlobalMemories(project, sessionIds);
    // Under the main database's lock, so that no event is promoted between the two purges.
    purgeSidecar(sidecar, sessionId);
  });
  rmSync(project.files.spool, { force: true, recursive: true });
  wipeDeletedBytes(sidecar.db);
  wipeDeletedBytes(memories.db);
}

/** Every session that has left something in a project. */
export function listSessionIds(project: Project): string[] {
  const { archive, memories, sidecar } = project;
  const ids = [
    ...archive.sessions().map(({ id }) => id),
    ...memories.facts.sessions(),
    ...memories.usage.sessions(),
    ...sessionsInSidecar(sidecar),
    ...formerSessions(project),
  ];
  return [...new Set(ids)].filter((id) => id !== NO_SESSION);
}

function purgeFallbackLog({ home, path }: Project, sessionId: string | undefined): void {
  const isKept = (line: string): boolean => {
    const entry = asObject(parseJson(line));
    return sessionId ? entry.session_id !== sessionId : entry.cwd !== undefined && entry.cwd !== path;
  };
  for (const log of [home.fallbackLog, home.olderFallbackLog]) {
    const lines = readText(log)?.split(/(?<=\n)/);
    if (lines) writePrivateFile(log, lines.filter(isKept).join(""));
  }
}
