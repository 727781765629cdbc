import type { VNode } from "preact";
import type { ProjectEntry } from "../server/projects.ts";
import { ask } from "./api.ts";
import { act } from "./parts/notice.tsx";

export function PauseButton({ project: { paused, isGlobal } }: { project: ProjectEntry }): VNode {
  const all = paused ? paused === "everywhere" : isGlobal;
  const toggle = async (): Promise<string> => {
    await ask(paused ? "resume" : "pause", { all });
    return `${paused ? "Resumed" : "Paused"} in ${all ? "every" : "this"} project.`;
  };
  return (
    <button type="button" onClick={() => act(toggle)}>
      {paused ? "Resume" : "Pause"}
      {all && " all"}
    </button>
  );
}

export function PausedBanner({ project: { paused } }: { project: ProjectEntry }): VNode | null {
  if (!paused) return null;
  return (
    <p class="banner">
      <strong>lcm is paused in {paused === "here" ? "this" : "every"} project.</strong> It learns nothing and says
      nothing, and will not catch up on what is said meanwhile.
    </p>
  );
}
