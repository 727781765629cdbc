import type { VNode } from "preact";
import type { ProjectEntry } from "../../server/projects.ts";
import type { Output } from "../../server/routes.ts";
import { ask, projects } from "../api.ts";
import { counted } from "../format.ts";
import { DialogButton, type Report } from "../parts/buttons.tsx";
import { linkToMemory } from "../route.ts";
import { getProjectName } from "./labels.tsx";

/** The notice for a ruling: the words that the terminal shows too, with links to copies and a way to undo forgetting. */
export function reportRuling({ lines, memory, copies }: Output<"forget">): Report {
  const undo = (): Promise<Report> => ask("restore", { id: memory.id }, memory.project).then(reportRuling);
  return {
    lines,
    links: copies.map((copy) => ({ href: linkToMemory(copy), label: `Open it in ${getProjectName(copy.project)}` })),
    undo: memory.status === "forgotten" ? undo : undefined,
  };
}

function Wording({ text }: { text?: string }): VNode {
  return <textarea name="text" aria-label="Wording" rows={5} required defaultValue={text} />;
}

interface EditProps {
  id: string;
  project: string;
  wording: string;
  onDone?(): void;
}

export function EditButton({ id, project, wording, onDone }: EditProps): VNode {
  const save = (form: FormData): Promise<Report> =>
    ask("edit", { id, text: String(form.get("text")) }, project).then(reportRuling);
  return (
    <DialogButton label="Edit" title="Edit this memory" verb="Save" onSubmit={save} onDone={onDone}>
      <Wording text={wording} />
      <p class="quiet">Saving confirms it. The earlier wording stays in its history.</p>
    </DialogButton>
  );
}

export function AddButton({ project }: { project: ProjectEntry }): VNode {
  async function add(form: FormData): Promise<Report> {
    const added = await ask("add", { text: String(form.get("text")) }, String(form.get("project")));
    location.assign(linkToMemory(added.memory));
    return reportRuling(added);
  }
  return (
    <DialogButton label="Add memory" title="Add a memory" verb="Add" isPrimary onSubmit={add}>
      <Wording />
      <p class="quiet">Say it as you would to a colleague: “Use pnpm here, never npm.”</p>
      <label>
        For
        <select name="project" required>
          {projects.value.map(({ id, type, name }) => (
            <option key={id} value={type === "all" ? "" : id} selected={id === project.id}>
              {{ all: "Choose a project…", global: "Every project", project: name }[type]}
            </option>
          ))}
        </select>
      </label>
    </DialogButton>
  );
}

export async function downloadExport({ name }: ProjectEntry): Promise<Report> {
  const knowledge = await ask("export", {});
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(knowledge, null, 2)], { type: "application/json" }));
  link.download = `lcm-${name.replaceAll("/", "-")}.json`;
  link.click();
  URL.revokeObjectURL(link.href);
  return { lines: [`Exported ${counted(knowledge.memories.length, "memory", "memories")} as ${link.download}.`] };
}
