// Another store brings its purges, edits and later rules with it, and these can end what held until then.
import type { Memory } from "../../domain/memory.ts";
import { compare } from "../../learn/compare.ts";
import { pluralize } from "../../lib/text.ts";
import type { Project } from "../../project/project.ts";
import { listSessionIds } from "../erase/purge.ts";
import { quote } from "./rulings.ts";

/** Runs `work`, and says which of the sessions and rules that some stores had before are not in `target` afterwards. */
export function reportEndings(stores: Project[], target: Project, work: () => void): string[] {
  const existing = stores.filter(({ exists }) => exists);
  const unpurged = existing.flatMap((store) => listSessionIds(store).filter((id) => !store.purges.has(id)));
  const rules = existing.flatMap(({ memories }) => memories.find.all({ kinds: ["rule"], statuses: ["active"] }));
  work();

  const erased = new Set(unpurged.filter((id) => target.purges.has(id))).size;
  const ended = rules.flatMap((rule) => {
    // A purged rule is gone, and its words are not repeated.
    const now = target.memories.find.get(rule.id);
    return now && !stillHolds(rule, now)
      ? `No longer holds, after a later change in the other copy: ${quote(rule)}`
      : [];
  });
  return [...(erased ? [`Erased ${pluralize(erased, "session")} that the other copy had purged.`] : []), ...ended];
}

function stillHolds(before: Memory, now: Memory): boolean {
  return now.status === "active" && (now.text === before.text || compare(before.body, now.body) === "same");
}
