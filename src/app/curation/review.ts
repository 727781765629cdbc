import { compileRule } from "../../checks/compile.ts";
import { previewProposal } from "../../checks/enforcement.ts";
import { KINDS, type Kind } from "../../domain/memory.ts";
import { CITING_KINDS } from "../../learn/citations.ts";
import { isModelWording } from "../../learn/cues.ts";
import { findConflicts } from "../../learn/writer.ts";
import type { Project } from "../../project/project.ts";
import type { Recalled } from "../../recall/recalled.ts";
import { createStalenessTest } from "../../recall/staleness.ts";
import { listUnconfirmedShares } from "../../sync/team/review.ts";
import { liftSuggestions } from "./lift.ts";

/** Something that waits for the user's word. */
export interface ReviewItem extends Recalled {
  /** What saying yes does. */
  proposal: "confirm" | "lift" | "enforce";
  reason: string;
}

const RULES_FIRST: Kind[][] = [["rule"], KINDS.filter((kind) => kind !== "rule")];

/** What to put before the user, the most consequential first. */
export function reviewQueue(project: Project, limit?: number): ReviewItem[] {
  const items: ReviewItem[] = liftSuggestions(project).map(({ memory, projects }) => ({
    memory,
    store: project,
    proposal: "lift",
    reason: `You have stated this in ${projects} projects. It could hold in every project.`,
  }));
  for (const share of listUnconfirmedShares(project)) items.push({ ...share, store: project, proposal: "confirm" });
  const findMissing = createStalenessTest(project);
  for (const memory of project.exists ? project.memories.find.all({ statuses: ["active"], kinds: CITING_KINDS }) : []) {
    const missing = findMissing(memory);
    const reason = `Stale, and withheld from the agent: ${missing} is gone. Confirm it if it still holds.`;
    if (missing) items.push({ memory, store: project, proposal: "confirm", reason });
  }
  for (const store of project.stores) {
    const { find } = store.memories;
    for (const memory of find.all({ statuses: ["active"], kinds: ["rule"] })) {
      const preview = previewProposal(memory, project);
      if (preview) items.push({ memory, store, proposal: "enforce", reason: preview });
      if (preview || memory.origin !== "imported") continue;
      const reason = "Imported. Once you confirm it, actions are checked against it.";
      if (compileRule(memory.body).length) items.push({ memory, store, proposal: "confirm", reason });
    }
    for (const memory of find.all({ statuses: ["active"], kinds: ["rule"], origin: "user" })) {
      if (!isModelWording(store.memories.facts.about(memory.id)) || compileRule(memory.body).length === 0) continue;
      const reason = "The agent worded this. Once you confirm it, actions are checked against it.";
      items.push({ memory, store, proposal: "confirm", reason });
    }
    for (const memory of RULES_FIRST.flatMap((kinds) => find.all({ statuses: ["candidate"], kinds, limit }))) {
      if (memory.origin !== "team")
        items.push({ memory, store, proposal: "confirm", reason: doubtAbout({ memory, store }) });
    }
  }
  return items.slice(0, limit);
}

/** Why a candidate is not active. */
function doubtAbout({ memory, store }: Recalled): string {
  if (store.memories.facts.sources(memory.id).every(({ content }) => content.scripted)) {
    return "From a one-prompt headless run, whose text may not be yours.";
  }
  const rules = findConflicts(store.memories, memory.id).filter(
    ({ kind, status }) => kind === "rule" && status === "active",
  );
  if (rules.length)
    return `It may be meant for this once. Confirming it ends: ${rules.map(({ text }) => text).join("; ")}`;
  if (memory.origin === "model") return "The agent suggested it, and lcm could not tell that you said so.";
  if (memory.origin === "imported") return "It was a candidate where it came from.";
  if (memory.kind === "fix") return "It worked once, but may not help again.";
  return memory.kind === "decision"
    ? "It may only answer the task then in hand."
    : "It may not be meant for later sessions.";
}
