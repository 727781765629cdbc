import { mkdirSync, realpathSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { errorMessage, isFileError, LcmError } from "../../lib/errors.ts";
import { listFolder } from "../../lib/files.ts";
import type { Home } from "../../lib/home.ts";
import { isAlive } from "../../lib/processes.ts";
import { everyProject } from "../../project/open.ts";
import type { Project } from "../../project/project.ts";
import { BACKED_UP_NAME, type Entry, isBackup, pack, readLastFacts, STORE_ID } from "../../store/backup/backup-file.ts";
import { requireSwept } from "../upkeep/sweep.ts";

export interface Contents {
  memories: number;
  messages: number;
}

export function countContents({ memories, archive }: Project): Contents {
  return { memories: memories.find.count(), messages: archive.counts().messages };
}

/** Writes all of lcm's data to one private file. Sessions may go on meanwhile, and an earlier backup stays until the end. */
export function backUp(home: Home, file: string): Contents & { stores: number } {
  const existing = statSync(file, { throwIfNoEntry: false });
  if (existing && !(existing.isFile() && (existing.size === 0 || isBackup(file))))
    throw new LcmError(`${file} exists and is not a backup of lcm's, so it is left as it is. Give another file name.`);
  const lacking = new Set(readLastFacts(file));
  const total = { stores: 0, memories: 0, messages: 0 };

  function* listEntries(snapshot: string): Generator<Entry> {
    for (const project of everyProject(home)) {
      // The queue is not backed up, so what waits in it is learned first.
      requireSwept([project], "No backup was written. ");
      const { memories, messages } = countContents(project);
      total.stores++;
      total.memories += memories;
      total.messages += messages;
      const { facts } = project.memories;
      for (const id of lacking) if (facts.has(id)) lacking.delete(id);
      const lastFact = facts.lastSaid();
      project.archive.db.copyTo(snapshot);
      yield [`projects/${project.id}/memory.db`, snapshot, lastFact];
      rmSync(snapshot);
    }
    // After a loss, a scheduled backup or a slip for `lcm restore` would otherwise destroy the only copy.
    if (lacking.size) {
      const next = "Run `lcm restore` on it first, or delete it, or give another file name.";
      throw new LcmError(`${file} holds memories that this machine lacks, so it is left as it is. ${next}`);
    }
    const stores = listFolder(home.projects).filter((id) => STORE_ID.test(id));
    for (const folder of ["", "reflection/", "sync/", "folders/", ...stores.map((id) => `projects/${id}/`)]) {
      for (const name of listFolder(join(home.root, folder)).map((name) => folder + name))
        if (BACKED_UP_NAME.test(name) && !name.endsWith(".db")) yield [name, join(home.root, name)];
    }
  }

  let drafts: string | undefined;
  try {
    // A link, as to another disk, stays one.
    const target = existing ? realpathSync(file) : file;
    drafts = makeDraftFolder(target);
    pack(join(drafts, "backup"), listEntries(join(drafts, "snapshot")));
    renameSync(join(drafts, "backup"), target);
    return total;
  } catch (error) {
    if (!isFileError(error)) throw error;
    throw new LcmError(`Cannot write ${file} (${errorMessage(error)}). Name a file in a folder that can be written.`);
  } finally {
    if (drafts) rmSync(drafts, { recursive: true, force: true });
  }
}

/** A backup that was killed leaves a whole copy of the data in its folder, so the next one removes that. */
function makeDraftFolder(file: string): string {
  const [parent, prefix] = [dirname(file), `${basename(file)}.lcm-partial-`];
  for (const name of listFolder(parent).filter((name) => name.startsWith(prefix))) {
    const pid = Number(name.slice(prefix.length));
    if (pid === process.pid || (pid && !isAlive(pid))) rmSync(join(parent, name), { recursive: true, force: true });
  }
  const folder = join(parent, prefix + process.pid);
  mkdirSync(folder, { mode: 0o700 });
  return folder;
}
