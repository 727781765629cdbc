import type { VNode } from "preact";
import type { ProjectEntry } from "../server/projects.ts";
import { ask, projects } from "./api.ts";
import { formatCount } from "./format.ts";
import { ActionButton } from "./parts/buttons.tsx";
import { linkTo } from "./route.ts";

export interface Tab {
  name: string;
  label: string;
  hiddenIn?: ProjectEntry["type"][];
}

interface Props {
  project: ProjectEntry;
  tabs: Tab[];
  current: string;
  waiting?: number;
}

export function Header({ project, tabs, current, waiting = 0 }: Props): VNode {
  const { paused, type } = project;
  const all = paused === "everywhere" || type !== "project";
  return (
    <header class="top">
      <span class="brand">
        <img src="/ui/icon.svg" alt="" width="20" height="20" />
        lcm
      </span>
      <select
        aria-label="Project"
        value={project.id}
        onChange={(event) => location.assign(linkTo(current, {}, event.currentTarget.value))}
      >
        {projects.value.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
      <nav aria-label="Views">
        {tabs.map(({ name, label }) => (
          <a key={name} href={linkTo(name)} aria-current={name === current ? "page" : undefined}>
            {label}
            {name === "review" && waiting > 0 && <span class="count">{formatCount(waiting)}</span>}
          </a>
        ))}
      </nav>
      <ActionButton work={() => ask(paused ? "resume" : "pause", { all })}>
        {paused ? "Resume" : "Pause"}
        {all && " all"}
      </ActionButton>
    </header>
  );
}

export function PausedBanner({ project }: { project: ProjectEntry }): VNode | null {
  const paused = (project.type === "all" ? projects.value : [project]).filter((entry) => entry.paused);
  if (paused.length === 0) return null;
  const where = project.paused === "everywhere" ? "every project" : paused.map(({ name }) => name).join(", ");
  return (
    <p class="banner">
      <strong>lcm is paused in {where}.</strong> It learns nothing and says nothing there, and will not catch up on what
      is said meanwhile.
    </p>
  );
}
