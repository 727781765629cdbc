import type { VNode } from "preact";
import type { ProjectEntry } from "../server/projects.ts";
import { ask, useFresh } from "./api.ts";
import { grouped, lastFolders } from "./format.ts";
import { ActionButton } from "./parts/buttons.tsx";
import { linkTo } from "./route.ts";

export interface Tab {
  name: string;
  label: string;
}

interface Props {
  projects: ProjectEntry[];
  project: ProjectEntry;
  tabs: Tab[];
  current: string;
}

export function Header({ projects, project, tabs, current }: Props): VNode {
  const { value: candidates = 0 } = useFresh(() => ask("candidates", {}), project.id);
  const options = projects
    .map((entry) => ({ ...entry, name: shortestName(entry, projects) }))
    .sort((a, b) => Number(a.isGlobal) - Number(b.isGlobal) || a.name.localeCompare(b.name));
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
        {options.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
      <nav aria-label="Views">
        {tabs.map(({ name, label }) => (
          <a key={name} href={linkTo(name)} aria-current={name === current ? "page" : undefined}>
            {label}
            {name === "review" && candidates > 0 && <span class="count">{grouped(candidates)}</span>}
          </a>
        ))}
      </nav>
      <PauseButton project={project} />
    </header>
  );
}

/** As few of its last folders as tell a project from the others. */
function shortestName({ path, isGlobal }: ProjectEntry, all: ProjectEntry[]): string {
  if (isGlobal) return "Global rules";
  const others = all.filter((other) => other.path !== path);
  const folders = [1, 2, 3].find((count) =>
    others.every((other) => lastFolders(other.path, count) !== lastFolders(path, count)),
  );
  return folders ? lastFolders(path, folders) : path;
}

function PauseButton({ project: { paused, isGlobal } }: { project: ProjectEntry }): VNode {
  const all = paused ? paused === "everywhere" : isGlobal;
  const toggle = async (): Promise<string> => {
    await ask(paused ? "resume" : "pause", { all });
    return `${paused ? "Resumed" : "Paused"} in ${all ? "every" : "this"} project.`;
  };
  return (
    <ActionButton work={toggle}>
      {paused ? "Resume" : "Pause"}
      {all && " all"}
    </ActionButton>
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
