import { mkdtempSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { errorMessage, isFileError, LcmError } from "../../lib/errors.ts";
import { listFolder } from "../../lib/files.ts";
import type { Home } from "../../lib/home.ts";
import type { Project } from "../../project/project.ts";
import { BACKED_UP_NAME, isBackup, pack, STORE_ID } from "../../store/backup/backup-file.ts";
import { everyProject } from "../import/open-project.ts";
import { sweep } from "../import/sweep.ts";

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
  const total = { stores: 0, memories: 0, messages: 0 };

  function* listEntries(snapshot: string): Generator<[string, string]> {
    for (const project of everyProject(home)) {
      // The queue is not backed up, so what waits in it is learned first.
      const [failure] = sweep([project]).failures;
      if (failure) throw new LcmError(`No backup was written. ${failure}`);
      const { memories, messages } = countContents(project);
      total.stores++;
      total.memories += memories;
      total.messages += messages;
      project.archive.db.copyTo(snapshot);
      yield [`projects/${project.id}/memory.db`, snapshot];
      rmSync(snapshot);
    }
    const stores = listFolder(home.projects).filter((id) => STORE_ID.test(id));
    for (const folder of ["", "reflection/", "sync/", "folders/", ...stores.map((id) => `projects/${id}/`)]) {
      for (const name of listFolder(join(home.root, folder)).map((name) => folder + name))
        if (BACKED_UP_NAME.test(name) && !name.endsWith(".db")) yield [name, join(home.root, name)];
    }
  }

  let drafts: string | undefined;
  try {
    drafts = mkdtempSync(join(dirname(resolve(file)), ".lcm-backup-"));
    pack(join(drafts, "backup"), listEntries(join(drafts, "snapshot")));
    renameSync(join(drafts, "backup"), file);
    return total;
  } catch (error) {
    if (!isFileError(error)) throw error;
    throw new LcmError(`Cannot write ${file} (${errorMessage(error)}). Name a file in a folder that can be written.`);
  } finally {
    if (drafts) rmSync(drafts, { recursive: true, force: true });
  }
}
