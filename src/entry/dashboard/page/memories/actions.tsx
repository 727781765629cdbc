import type { VNode } from "preact";
import type { Ruled } from "../../../../app/curation/rulings.ts";
import type { Memory } from "../../../../domain/memory.ts";
import { ask } from "../api.ts";
import { counted, lastFolders } from "../format.ts";
import { DialogButton } from "../parts/buttons.tsx";
import { linkTo } from "../route.ts";

const DONE = { confirm: "Confirmed.", pin: "Pinned.", unpin: "Unpinned.", forget: "Forgotten." };

/** What was done, and what that did to other memories. */
function describeRuling(done: string, { others }: Ruled): string {
  const consequence = ({ status, text }: Memory): string =>
    status === "active" ? `“${text}” holds again.` : `“${text}” is now ${status}.`;
  return [done, ...others.map(consequence)].join(" ");
}

export async function rule(ruling: keyof typeof DONE, id: string): Promise<string> {
  return describeRuling(DONE[ruling], await ask(ruling, { id }));
}

export async function lift(id: string): Promise<string> {
  await ask("lift", { id });
  return "It now holds in every project. Its copy is under Global rules.";
}

function Wording({ text }: { text?: string }): VNode {
  return <textarea name="text" aria-label="Wording" rows={5} required defaultValue={text} />;
}

export function EditButton({ id, text, onDone }: { id: string; text: string; onDone?(): void }): VNode {
  const save = async (form: FormData): Promise<string> =>
    describeRuling("Saved.", await ask("edit", { id, text: String(form.get("text")) }));
  return (
    <DialogButton label="Edit" title="Edit this memory" verb="Save" onSubmit={save} onDone={onDone}>
      <Wording text={text} />
      <p class="quiet">Saving confirms it. The earlier wording stays in its history.</p>
    </DialogButton>
  );
}

export function AddButton({ isGlobal }: { isGlobal: boolean }): VNode {
  async function add(form: FormData): Promise<string> {
    const added = await ask("add", { text: String(form.get("text")) });
    location.assign(linkTo("memories", { id: added.memory.id }));
    return describeRuling(`Added as a ${added.memory.kind}.`, added);
  }
  const title = `Add a memory for ${isGlobal ? "every" : "this"} project`;
  return (
    <DialogButton label="Add memory" title={title} verb="Add" isPrimary onSubmit={add}>
      <Wording />
      <p class="quiet">Say it as you would to a colleague: “Use pnpm here, never npm.”</p>
    </DialogButton>
  );
}

interface Forgettable {
  id: string;
  text: string;
  supersedes: { text: string }[];
  onDone(): void;
}

export function ForgetButton({ id, text, supersedes, onDone }: Forgettable): VNode {
  const forget = async (form: FormData): Promise<string> =>
    describeRuling(DONE.forget, await ask("forget", { id, restore: form.has("restore") }));
  return (
    <DialogButton
      label="Forget"
      title="Forget this memory?"
      verb="Forget"
      isDestructive
      onSubmit={forget}
      onDone={onDone}
    >
      <blockquote>{text}</blockquote>
      <p class="quiet">It leaves recall, search and checks. You can bring it back from the status Forgotten.</p>
      {supersedes.length > 0 && (
        <label>
          <input type="checkbox" name="restore" />
          Bring back what it replaced: {supersedes.map((former) => `“${former.text}”`).join(", ")}
        </label>
      )}
    </DialogButton>
  );
}

export async function downloadExport(): Promise<string> {
  const knowledge = await ask("export", {});
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(knowledge, null, 2)], { type: "application/json" }));
  link.download = `lcm-${lastFolders(knowledge.project)}.json`;
  link.click();
  URL.revokeObjectURL(link.href);
  return `Exported ${counted(knowledge.memories.length, "memory", "memories")} as ${link.download}.`;
}
