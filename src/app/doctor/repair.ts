import { chmodSync } from "node:fs";
import { LcmError } from "../../lib/errors.ts";
import type { Home } from "../../lib/home.ts";
import { pluralize } from "../../lib/text.ts";
import { Project } from "../../project/project.ts";
import { readRecord } from "../../project/registry.ts";
import { isRecovered, markRecovered, setAsideCopies } from "../../store/database/set-aside.ts";
import { importTranscripts, planImport } from "../import/import.ts";
import { runUpkeep } from "../upkeep/chores.ts";
import { sweep } from "../upkeep/sweep.ts";
import { wrongModes } from "./modes.ts";
import { salvage } from "./salvage.ts";
import { type StoreSurvey, surveyStores } from "./survey.ts";

/** `lcm doctor --fix`. Returns what it did. Each step may be killed, and run again. */
export function repair(home: Home, here: string): string[] {
  return [...mendModes(home), ...repairStores(home, surveyStores(home, here))];
}

export function repairStores(home: Home, stores: StoreSurvey[]): string[] {
  const done: string[] = [];
  for (const store of stores) {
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
  return count ? [`Made ${pluralize(count, "file or folder", "files or folders")} private.`] : [];
}

function* repairStore(project: Project, store: StoreSurvey): Generator<string> {
  for (const fault of store.faults) {
    const kept = project.setAside(fault);
    if (kept) yield `set a damaged database aside as ${kept}.`;
  }
  const pending = [project.sidecarFile, project.mainFile].flatMap(setAsideCopies).filter((copy) => !isRecovered(copy));
  if (pending.length) {
    // Memories and messages come back from their second copies. Events that were still queued are in the transcripts.
    project.recoveredSidecar.rewind();
    for (const copy of setAsideCopies(project.mainFile).filter((copy) => !isRecovered(copy))) {
      yield `salvaged ${pluralize(salvage(project, copy), "memory", "memories")} from ${copy}.`;
    }
    runUpkeep(project);
    yield `recovered what it could, and read ${pluralize(rereadTranscripts(project), "transcript")} again.`;
    pending.forEach(markRecovered);
  }
  const { promoted, skipped } = sweep([project]);
  if (promoted + skipped) yield `promoted ${pluralize(promoted + skipped, "waiting event")}.`;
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
