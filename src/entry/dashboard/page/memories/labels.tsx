import type { VNode } from "preact";
import type { Kind, Memory } from "../../../../domain/memory.ts";

/** Eight kinds are too many colours to tell apart. */
export const FAMILIES = [
  { family: "said", label: "Rules and notes" },
  { family: "decided", label: "Decisions and plans" },
  { family: "fixed", label: "Fixes" },
  { family: "done", label: "Git and environment" },
] as const;
export type Family = (typeof FAMILIES)[number]["family"];

export const FAMILY_OF: Record<Kind, Family> = {
  rule: "said",
  role: "said",
  note: "said",
  decision: "decided",
  plan: "decided",
  fix: "fixed",
  finding: "fixed",
  git: "done",
  env: "done",
  command: "done",
};

export function KindLabel({ kind }: { kind: Kind }): VNode {
  return <span class={`label ${FAMILY_OF[kind]}`}>{kind}</span>;
}

/** Whether a rule is enforced, and whatever is out of the ordinary. */
export function Standing({
  status,
  pinned,
  enforcement,
}: Pick<Memory, "status" | "pinned"> & { enforcement?: string }): VNode {
  return (
    <>
      {enforcement && <span class="tag">{enforcement}</span>}
      {pinned && <span class="tag">pinned</span>}
      {status !== "active" && <span class="tag">{status}</span>}
    </>
  );
}
