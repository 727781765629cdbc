// A database of version 1 has no second copy. If it was damaged before its upgrade, the rows that can still be read
// go into a scratch store of that version, which is then upgraded and merged like any other.
import { rmSync } from "node:fs";
import { restoreFrame } from "../../archive/maintain.ts";
import { scrubMemories } from "../../learn/erase.ts";
import { addForeignFacts } from "../../learn/foreign-facts.ts";
import { Home } from "../../lib/home.ts";
import { MAIN_MIGRATIONS } from "../../project/main-schema.ts";
import { Project } from "../../project/project.ts";
import { PredecessorSessions } from "../../store/archive/inherited.ts";
import { copyReadableRows } from "../../store/database/copy-readable-rows.ts";

/** Returns how many active memories could be read. */
export function salvage(project: Project, damaged: string): number {
  // Named after the file, so that a purge also finds what a killed salvage left.
  const folder = `${damaged}.scratch`;
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  remove();
  const scratch = new Project(new Home(folder), project.path);
  try {
    scratch.claim();
    copyReadableRows(damaged, scratch.files.database, MAIN_MIGRATIONS.slice(0, 1));
    const { archive, memories } = scratch;
    memories.db.unmasked(() => scrubMemories(scratch, project.redact));
    for (const facts of memories.facts.pages()) addForeignFacts(project, facts);
    for (const session of archive.sessions()) {
      const messages = Array.from(archive.messages(session.id), (old) => ({ ...old, text: project.redact(old.text) }));
      project.transaction(() =>
        restoreFrame(project, {
          session: { ...session, isInherited: new PredecessorSessions(archive).has(session.id) },
          messages,
        }),
      );
    }
    return memories.find.count();
  } finally {
    scratch.close();
    remove();
  }
}
