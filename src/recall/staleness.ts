// A memory is stale when a file, script or dependency that it relies on has gone. It is withheld until that comes back.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { isSource } from "../domain/fact.ts";
import type { Memory } from "../domain/memory.ts";
import { createCitationTest, getHomeFolder, listNamedPaths } from "../learn/citations.ts";
import type { Project } from "../project/project.ts";

/** `npm run` and `pnpm run` start nothing but a script of the nearest package.json. */
const SCRIPT_CALL = /^p?npm run ([\w:-]+)$/;

/** Returns a function that names what a memory of this project has lost, such as "the script lint". */
export function createStalenessTest(project: Project, worktree = project.path): (memory: Memory) => string | undefined {
  // If the project is not on this machine, or its disk is not mounted, no memory counts as stale.
  const roots = [...new Set([worktree, project.path])].filter((root) => existsSync(root));
  const exists = createCitationTest(roots);
  return (memory) => {
    if (roots.length === 0 || memory.pinned) return undefined;
    const { body } = memory;
    const folder = getHomeFolder(body);
    const isGone = (citation: string): boolean => !exists(citation, folder);
    const gone =
      [...(body.cites ?? []), ...listImpliedCitations(memory, roots)].find(isGone) ??
      // A memory from an old transcript was learned too late to see its files, but some session used them.
      (memory.text.includes("/") || "files" in body ? listNamedPaths(body) : [])
        .map((path) => `file:${path}`)
        .find((cue) => isGone(cue) && project.memories.usage.countSessions([cue], 0, 1) > 0);
    return gone && !wasKept(project, memory) ? `the ${gone.replace(":", " ")}` : undefined;
  };
}

/** A command that worked shows that its folder and its script existed. */
function listImpliedCitations({ body }: Memory, roots: string[]): string[] {
  if (!("command" in body)) return [];
  const hasManifest = roots.some((root) => existsSync(join(root, body.folder, "package.json")));
  const script = hasManifest && SCRIPT_CALL.exec(body.command)?.[1];
  return [`file:${body.folder}`, ...(script ? [`script:${script}`] : [])];
}

/** Confirming a memory that was active already is the user's way to say that it holds all the same. */
function wasKept(project: Project, { id }: Memory): boolean {
  if (!project.memories.facts.hasRulings(id)) return false;
  const assertions = project.memories.facts
    .about(id)
    .filter((fact) =>
      isSource(fact) ? fact.content.trust === "firm" : fact.type === "ruled" && fact.ruling === "confirm",
    );
  return assertions.slice(1).some(({ type }) => type === "ruled");
}
