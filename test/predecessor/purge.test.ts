import { expect, test } from "vitest";
import { AGENTS } from "../../src/agents/index.ts";
import { importTranscripts, planImport } from "../../src/app/import/import.ts";
import { takeOver } from "../../src/app/take-over/take-over.ts";
import { sandbox } from "../support/sandbox.ts";
import { transcript } from "../support/transcripts.ts";
import { edit, oldProject, projectOf, SESSIONS, textsOf } from "./support.ts";

function oldRepository() {
  const box = sandbox();
  box.git(box.project, "init");
  const [root, api] = [oldProject(box), oldProject(box, { folder: box.folder("shop/api"), empty: true })];
  api.queue("user_decision", "Never commit directly to the vault.", SESSIONS[2]);
  return { box, root, api };
}

function takenOverAgain(box, { database }, folder = box.project) {
  edit(database, (db) => db.exec("CREATE TABLE touched (x)"));
  const project = projectOf(box, folder);
  takeOver(project);
  return project;
}

test.each([true, false])("purge leaves nothing for a takeover or an import (taken over before: %s)", (wasTakenOver) => {
  const { box, root, api } = oldRepository();
  if (wasTakenOver) box.run(["promote"]);
  expect(box.json(["purge", "--yes"]).notErased.slice(AGENTS.length)).toEqual([root.database, api.database]);
  expect(box.filesHolding("ommit directly")).toEqual([root.database]);

  const project = takenOverAgain(box, root);
  const past = transcript(box.folder("transcripts"), { cwd: box.project, id: SESSIONS[0] }).user("Always use tabs.");
  importTranscripts(project.home, planImport(project.home, [past.file]).transcripts);
  expect([textsOf(project, "active"), textsOf(project, "candidate"), project.archive.counts().messages]).toEqual([
    [],
    [],
    0,
  ]);
});

test("purge --session erases one of the predecessor's sessions, and keeps the rest", () => {
  const { box, root } = oldRepository();
  box.run(["purge", "--yes", "--session", "00000003"]);
  const project = takenOverAgain(box, root);
  expect(textsOf(project, "active")).toContain("use pnpm instead of npm");
  expect(project.archive.counts().sessions).toBe(2);
  project.close();
  expect(box.filesHolding("ommit directly")).toEqual([root.database]);
});

test("purge --all reaches projects that were never opened, even one whose folder is unknown", () => {
  const box = sandbox();
  const folders = [box.folder("blog"), box.folder("nameless")];
  const olds = [oldProject(box, { folder: folders[0] }), oldProject(box, { folder: folders[1], meta: false })];
  const databases = olds.map(({ database }) => database).sort();
  expect(box.json(["purge", "--all", "--yes"]).notErased.slice(AGENTS.length).sort()).toEqual(databases);
  expect(box.filesHolding("ommit directly").sort()).toEqual(databases);
  for (const [index, old] of olds.entries()) {
    const project = takenOverAgain(box, old, folders[index]);
    expect([textsOf(project, "active"), project.archive.counts().messages]).toEqual([[], 0]);
  }
});
