import { chmodSync } from "node:fs";
import { restoreBackup } from "../../archive/maintain.ts";
import { salvageMemories } from "../../learn/salvage.ts";
import { LcmError } from "../../lib/errors.ts";
import { writePrivateFile } from "../../lib/files.ts";
import type { Home } from "../../lib/home.ts";
import { counted } from "../../lib/text.ts";
import type { Migration } from "../../store/database/database.ts";
import type { DatabaseFile } from "../../store/database/database-file.ts";
import { setAsideCopies } from "../../store/database/set-aside.ts";
import { Wreck } from "../../store/database/wreck.ts";
import { MAIN_MIGRATIONS } from "../../store/project/main-schema.ts";
import { Project } from "../../store/project/project.ts";
import { readRecord } from "../../store/project/registry.ts";
import { salvageSidecar } from "../../store/queue/salvage.ts";
import { SIDECAR_MIGRATIONS } from "../../store/queue/schema.ts";
import { importTranscripts, planImport } from "../import/import.ts";
import { sweep } from "../import/sweep.ts";
import { wrongModes } from "./modes.ts";
import { type StoreSurvey, salvageMark, surveyStores } from "./survey.ts";

/** `lcm doctor --fix`. Returns what it did. Each step may be killed, and run again. */
export function repair(home: Home, here: string): string[] {
  const done = mendModes(home);
  for (const store of surveyStores(home, here)) {
    // What is locked, newer or unwritable is not ours to mend, and the checks name it.
    if (store.path === undefined || store.faults.some(({ kind }) => kind !== "damaged")) continue;
    const project = new Project(home, readRecord(home, store.id) ?? store.path);
    try {
      for (const step of repairStore(project, store)) done.push(`${store.path}: ${step}`);
    } catch (error) {
      if (!(error instanceof LcmError)) throw error;
      done.push(`${store.path}: stopped. ${error.message}`);
    } finally {
      project.close();
    }
  }
  return done;
}

function mendModes(home: Home): string[] {
  let count = 0;
  for (const { path, expected } of wrongModes(home)) {
    chmodSync(path, expected);
    count++;
  }
  return count ? [`Made ${counted(count, "file or folder", "files or folders")} private.`] : [];
}

function* repairStore(project: Project, store: StoreSurvey): Generator<string> {
  for (const fault of store.faults) {
    const kept = project.setAside(fault);
    if (kept) yield `set a damaged database aside as ${kept}.`;
  }
  const salvaged = store.setAside.filter(({ isSalvaged }) => isSalvaged).map(({ file }) => file);
  const pending = (file: DatabaseFile): string[] => setAsideCopies(file).filter((copy) => !salvaged.includes(copy));
  const [sidecars, mains] = [pending(project.sidecarFile), pending(project.mainFile)];
  if (sidecars.length + mains.length) yield salvage(project, sidecars, mains);
  const { promoted, skipped } = sweep([project]);
  if (promoted + skipped) yield `promoted ${counted(promoted + skipped, "waiting event")}.`;
}

function salvage(project: Project, sidecars: string[], mains: string[]): string {
  const { redact, sidecar, archive } = project;
  const messagesBefore = archive.counts().messages;
  restoreBackup(project);
  const messages = archive.counts().messages - messagesBefore;
  const events = fromEach(sidecars, SIDECAR_MIGRATIONS, (wreck) => salvageSidecar(sidecar, wreck, redact));
  // What can be learned again comes first, since it comes whole and in order. The wreck then adds what is missing.
  sidecar.rewind();
  const reread = rereadTranscripts(project);
  const [failure] = sweep([project]).failures;
  if (failure) throw new LcmError(failure);
  const memories = fromEach(mains, MAIN_MIGRATIONS, (wreck) => salvageMemories(project, wreck));
  for (const file of [...sidecars, ...mains]) writePrivateFile(salvageMark(file), "");

  const found = [counted(memories, "memory", "memories"), counted(messages, "message"), counted(events, "event")];
  return `salvaged ${found.join(", ")}; read ${counted(reread, "transcript")} again.`;
}

function fromEach(files: string[], migrations: Migration[], take: (wreck: Wreck) => number): number {
  let count = 0;
  for (const file of files) {
    const wreck = new Wreck(file, migrations);
    try {
      count += take(wreck);
    } finally {
      wreck.close();
    }
  }
  return count;
}

/** Those written since lcm came to this project. Earlier ones are the user's to import. */
function rereadTranscripts({ home, path, sidecarFile }: Project): number {
  const since = sidecarFile.firstOpenedAt();
  const own = planImport(home).transcripts.filter(({ project }) => project === path);
  return importTranscripts(
    home,
    own.filter(({ modifiedAt }) => modifiedAt >= since),
  ).files;
}
