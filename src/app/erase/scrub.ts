import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { scrubArchive } from "../../archive/maintain.ts";
import type { Source } from "../../domain/fact.ts";
import { mapBodyText } from "../../domain/memory.ts";
import { formerCue, identityCue } from "../../learn/cues.ts";
import { scrubMemories } from "../../learn/erase.ts";
import { errorMessage } from "../../lib/errors.ts";
import { listFolder } from "../../lib/files.ts";
import type { Home, ProjectFiles } from "../../lib/home.ts";
import type { Redact } from "../../lib/privacy/redact.ts";
import { listPredecessorProjects } from "../../project/predecessor-projects.ts";
import type { Project } from "../../project/project.ts";
import { wipeDeletedBytes } from "../../store/database/erase.ts";
import { scrubLines, scrubSidecar, scrubSpool } from "../../store/sidecar/scrub.ts";
import { listSessionIds } from "./purge.ts";

interface Scrubbed {
  memories: number;
  messages: number;
  /** Events, errors, sources, history and summaries. */
  otherRecords: number;
  /** Files that lcm keeps but does not write to, and that may still hold the text. */
  untouched: string[];
  failures: string[];
}

/** Redacts all that is stored for some projects again, by default with their patterns. One failure holds up no other. */
export function scrub(projects: Iterable<Project>, redact?: Redact): Scrubbed {
  const result: Scrubbed = { memories: 0, messages: 0, otherRecords: 0, untouched: [], failures: [] };
  for (const project of projects) {
    project.refresh();
    for (const step of [scrubQueue, scrubMain]) {
      try {
        step(project, redact ?? redactStored(project), result);
      } catch (error) {
        result.failures.push(errorMessage(error));
      }
    }
    result.untouched.push(...findForeignFiles(project));
  }
  return { ...result, failures: [...new Set(result.failures)] };
}

/** The mask also knows what is left of a match in text that was cut short. */
function redactStored({ redact, mask = String }: Project): Redact {
  return (text) => redact(mask(text));
}

// The queue goes first, so that a promotion running meanwhile brings in nothing unscrubbed.
function scrubQueue(project: Project, redact: Redact, result: Scrubbed): void {
  const { files, home } = project;
  for (const log of [home.fallbackLog, home.olderFallbackLog]) result.otherRecords += scrubLines(log, redact);
  result.otherRecords += scrubSpool(files.spool, redact);
  if (!existsSync(files.sidecar)) return;
  const { db } = project.sidecar;
  result.otherRecords += db.unmasked(() => scrubSidecar(db, redact));
  wipeDeletedBytes(db);
}

function scrubMain(project: Project, redact: Redact, result: Scrubbed): void {
  const { database, facts, messageCopy } = project.files;
  if ([database, facts, messageCopy].some(existsSync))
    project.archive.db.unmasked(() => scrubStores(project, redact, result));
}

function scrubStores(project: Project, redact: Redact, result: Scrubbed): void {
  const { memories } = project;
  const scrubbed = scrubMemories(project, redact);
  result.memories += scrubbed.memories;
  result.otherRecords += scrubbed.facts;
  const { messages, summaries } = scrubArchive(project, redact);
  result.messages += messages;
  result.otherRecords += summaries;
  wipeDeletedBytes(memories.db);
  result.memories += scrubShared(project, redact);
}

/** The global store has what a project's sessions said for every project, and the copies that were lifted from it. */
function scrubShared(project: Project, redact: Redact): number {
  const { global, memories } = project;
  if (!global.exists || global.path === project.path) return 0;
  const sessions = new Set(listSessionIds(project));
  const isFromHere = ({ session, content }: Source): boolean => {
    // The project's own memory has been scrubbed by now.
    const cue = identityCue(mapBodyText(content.body, redact));
    return sessions.has(session) || [cue, formerCue(cue)].some((each) => memories.find.byCue(each, 1).length > 0);
  };
  const { db } = global.memories;
  const shared = db.unmasked(() => scrubMemories(global, redact, isFromHere));
  if (shared.facts) wipeDeletedBytes(db);
  return shared.memories;
}

/** Databases that were set aside as damaged, and the predecessor's. */
function findForeignFiles(project: Project): string[] {
  const { home, files } = project;
  return listPredecessorProjects(project).flatMap(({ id }) =>
    listForeignFiles(home, id === project.id ? files : home.getFiles(id)),
  );
}

function listForeignFiles(home: Home, files: ProjectFiles): string[] {
  const all = [
    ...listFolder(files.folder).map((name) => join(files.folder, name)),
    ...listFolder(home.events)
      .filter((name) => name.startsWith(basename(files.sidecar, ".db")))
      .map((name) => join(home.events, name)),
  ];
  const own = Object.values(files).filter((file) => file !== files.predecessorDatabase);
  return all.filter((file) => !own.includes(file) && !/-(?:wal|shm)$|\.(?:made|lock|copy|activity)$/.test(file));
}
