import type { Memory } from "../../domain/memory.ts";
import { findRelatives } from "../../learn/deduplicate.ts";
import { findConflicts } from "../../learn/writer.ts";
import { clip, oneLine } from "../../lib/text.ts";
import type { Project } from "../../project/project.ts";

/** The teammates' memories that wait for the user's word, and why: every rule, and whatever contradicts another memory. */
export function listUnconfirmedShares(project: Project): { memory: Memory; reason: string }[] {
  if (!project.exists) return [];
  return project.memories.find.all({ origin: "team" }).flatMap((memory) => {
    const { global } = project;
    const globals =
      memory.status === "candidate" && global.exists ? findRelatives(global.memories, memory.body).conflicts : [];
    const conflict = [...findConflicts(project.memories, memory.id), ...globals].find(
      ({ status }) => status === "active",
    );
    if (conflict)
      return {
        memory,
        reason: `It contradicts "${clip(oneLine(conflict.text), 200)}", which confirming it replaces here.`,
      };
    const isWaiting = memory.kind === "rule" || memory.status !== "active";
    return isWaiting ? { memory, reason: "A teammate shared it. It stops nothing until you confirm it." } : [];
  });
}
