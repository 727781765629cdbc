import { DEFAULT_AGENT } from "../../agents/index.ts";
import type { Place } from "../../domain/activity.ts";
import type { Project } from "../../project/project.ts";
import type { StoredMemory } from "../../recall/recalled.ts";
import { buildStartContext, type StartingHook } from "./handlers/session-start.ts";

/** What a session that started now in a folder would be told. Nothing counts as shown. */
export function previewStart(
  project: Project,
  place: Place,
  folder: string,
): { context?: string; shown: StoredMemory[] } {
  const shown: StoredMemory[] = [];
  if (project.isPaused) return { shown };
  const preview: StartingHook = {
    project,
    place,
    readInstructions: () => DEFAULT_AGENT.instructions([place.worktree, folder]),
    // Without a store there is no earlier session, and looking for one would create a store.
    mayCapture: project.exists && project.settings.unreadable === undefined,
    step: (work) => work(),
    show(recall) {
      const recollection = recall();
      shown.push(...(recollection?.shown ?? []));
      return recollection?.text;
    },
  };
  return { context: buildStartContext(preview, { source: "startup", sessionId: "" }), shown };
}
