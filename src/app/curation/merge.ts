// Joins two stores that the user says are one project. Every step can be repeated, so a killed merge is just run again.
import { existsSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { reconcileMessageCopy, restoreFrame } from "../../archive/maintain.ts";
import { mapLabels } from "../../domain/message.ts";
import { redactFact, rewriteSecondCopy } from "../../learn/erase.ts";
import { addForeignFacts } from "../../learn/foreign-facts.ts";
import { NO_DEADLINE } from "../../lib/clock.ts";
import { LcmError } from "../../lib/errors.ts";
import { listFolder } from "../../lib/files.ts";
import type { Redact } from "../../lib/privacy/redact.ts";
import { appendPattern, readPatterns } from "../../lib/privacy/user-patterns.ts";
import { oneLine } from "../../lib/text.ts";
import { identify } from "../../project/identity.ts";
import { locate, resolveTypedFolder } from "../../project/locate.ts";
import { copyPauses } from "../../project/pauses.ts";
import { Project } from "../../project/project.ts";
import { addTombstones, notePurged, readTombstones } from "../../project/purges.ts";
import {
  followMerges,
  GLOBAL,
  type ProjectRecord,
  readRecord,
  readRecords,
  writeRecord,
} from "../../project/registry.ts";
import type { Archive } from "../../store/archive/archive.ts";
import { listForks, noteFork } from "../../store/archive/forks.ts";
import { readFrames } from "../../store/archive/message-copy.ts";
import { firstPlace } from "../../store/archive/passages.ts";
import { PREDECESSOR } from "../../store/archive/summaries.ts";
import { wipeDeletedBytes } from "../../store/database/erase.ts";
import { listSessionIds, purge } from "../erase/purge.ts";
import { scrubOutdated } from "../erase/scrub-outdated.ts";
import { requireSwept } from "../upkeep/sweep.ts";
import { reportEndings } from "./endings.ts";

/** The store that the user means by a folder, or by the start of an id. */
export function findStore({ home }: Project, typed: string): ProjectRecord {
  const records = readRecords(home);
  const byId = records.filter(({ id }) => typed.length >= 4 && id.startsWith(typed.toLowerCase()));
  const folder = resolveTypedFolder(home, typed);
  const byPath = records.filter(({ path }) => path === folder);
  const [found, ...others] = byId.length ? byId : byPath;
  const record = found ?? (existsSync(folder) && readRecord(home, identify(home, locate(home, folder).project).id));
  if (record && others.length === 0) return record;
  const cause = record ? "More than one store matches" : "No store matches";
  throw new LcmError(`${cause} ${JSON.stringify(oneLine(typed))}. Give one of the ids that \`lcm projects\` lists.`);
}

/** Moves all that a store holds into `target`, which from then on serves the folders of both. Returns what that ended. */
export function mergeProjects(from: ProjectRecord, target: Project): string[] {
  const { home } = target;
  if ([from.path, target.path].includes(GLOBAL))
    throw new LcmError("The rules for every project cannot be merged with one project.");
  if (from.id === target.id) throw new LcmError("That is this project's own store. Name the other one.");
  const holder = followMerges(home, from);
  if (holder !== from && holder.id !== target.id) {
    throw new LcmError(`That store was merged into ${oneLine(holder.path)}. Name that project instead.`);
  }
  target.claim();
  const record = readRecord(home, target.id);
  if (record?.since) writeRecord(home, { ...record, since: undefined });
  let endings: string[] = [];
  if (!from.mergedInto) {
    const source = new Project(home, from);
    endings = reportEndings([target, source], target, () => copyStore(source, target));
    writeRecord(home, { ...from, mergedInto: target.id });
  }
  // A running session may have written more before it saw that record.
  const source = new Project(home, from);
  if (source.mainFile.stats()) copyStore(source, target);
  deleteData(source);
  return endings;
}

/** Adds to `target` all that only `source` holds. With `redactsAgain`, the target's patterns apply to the copy. */
export function copyStore(source: Project, target: Project, { redactsAgain = false } = {}): void {
  try {
    // Each reads its own transcripts first, which the other's pauses would hide.
    requireSwept([source, target]);
    scrubOutdated(source, NO_DEADLINE);
    copySettings(source, target);
    copyPurges(target, source);
    copyPurges(source, target);
    const redact = redactsAgain ? target.redactAgain : String;
    copyFacts(source, target, redact);
    copyMessages(source, target, redact);
    for (const session of source.sidecar.sessions.unread()) target.sidecar.sessions.note(session);
  } finally {
    source.close();
  }
}

/** Adds a project's patterns and pauses to another's. */
export function copySettings(source: Project, target: Project): void {
  const known = target.patternFiles.flatMap(readPatterns);
  for (const pattern of new Set(source.patternFiles.flatMap(readPatterns))) {
    if (!known.includes(pattern)) appendPattern(target.files.patterns, pattern);
  }
  copyPauses(source.files.pauses, target.files.pauses);
  copyPauses(source.files.disowned, target.files.disowned);
  addTombstones(target.files.exportedLines, readTombstones(source.files.exportedLines));
  target.refresh();
}

/** A session that is in both stores and was purged from one is purged from the other too. */
function copyPurges(from: Project, to: Project): void {
  const fresh = [...from.purges].filter(([id, at]) => at > (to.purges.get(id) ?? 0));
  const held = new Set(listSessionIds(to));
  for (const [id] of fresh) if (held.has(id) && !to.purges.has(id)) purge(to, id);
  const barred = new Set(readTombstones(to.files.purgedMessages));
  const messages = readTombstones(from.files.purgedMessages).filter((id) => !barred.has(id));
  to.transaction(() => {
    for (const time of new Set(fresh.map(([, at]) => at))) {
      const ids = fresh.flatMap(([id, at]) => (at === time ? id : []));
      notePurged(to.files.purges, ids, time);
    }
    addTombstones(to.files.purgedMessages, messages);
  });
  to.transaction(() => to.archive.addTombstones(readTombstones(to.files.purgedMessages)));
}

function copyFacts(source: Project, target: Project, redact: Redact): void {
  let hasErased = false;
  for (const page of source.memories.facts.pages()) {
    const facts = page.map((fact) => redactFact(fact, redact));
    hasErased ||= facts.some((fact) => fact.type === "erased" && !target.memories.facts.isErased(fact.target));
    addForeignFacts(target, facts);
  }
  if (!hasErased) return;
  rewriteSecondCopy(target);
  wipeDeletedBytes(target.memories.db);
}

function copyMessages(source: Project, target: Project, redact: Redact): void {
  reconcileMessageCopy(source);
  for (const { id, ref } of source.archive.sessions().reverse()) {
    const isNew = !target.archive.session(id);
    for (const { session, messages } of readFrames(source.archive.copyFile(id))) {
      const frame = {
        session: { ...session, ...mapLabels(session, redact) },
        messages: messages.map((message) => ({ ...message, text: redact(message.text) })),
      };
      target.transaction(() => restoreFrame(target, frame));
    }
    if (isNew) target.transaction(() => copyAnnotations(source.archive, target.archive, { id, ref }, redact));
  }
  for (const fork of listForks(source.archive)) noteFork(target.archive, fork);
  reconcileMessageCopy(target);
}

/** Copies what refers to a session's messages and cannot be made again from them: others' summaries, and errors met. */
function copyAnnotations(from: Archive, to: Archive, { id, ref }: { id: string; ref: number }, redact: Redact): void {
  const session = to.session(id);
  // Only in a complete copy do the places correspond.
  if (!session || session.messages !== from.session(id)?.messages) return;
  const shift = firstPlace(session.ref) - firstPlace(ref);
  for (const summary of from.summaries.listAuthored(ref)) {
    const [first, last] = [summary.first + shift, summary.last + shift];
    if (summary.author === PREDECESSOR || to.summaries.withPrefix(summary.id)[0]?.last === last)
      to.summaries.save({ ...summary, session: session.ref, first, last, text: redact(summary.text) });
  }
  for (const { hash, place } of from.listErrors(ref)) to.noteErrors(id, [hash], place + shift);
}

/** Only the record stays, to lead to the other store. The predecessor's files are not lcm's to delete. */
function deleteData({ home, files }: Project): void {
  const own = listFolder(files.folder).map((name) => join(files.folder, name));
  const sidecar = listFolder(home.events).filter((name) => name.startsWith(basename(files.sidecar, ".db")));
  const isKept = (file: string): boolean =>
    [files.record, files.predecessorDatabase, files.predecessorMeta].some((kept) => file.startsWith(kept));
  // The database goes last, because a merge counts as unfinished while it exists.
  for (const file of [
    ...sidecar.map((name) => join(home.events, name)),
    ...own.filter((file) => file !== files.database),
    files.database,
  ]) {
    if (!isKept(file)) rmSync(file, { force: true, recursive: true });
  }
}
