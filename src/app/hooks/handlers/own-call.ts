// The model's calls of lcm's own tools, as hooks see them. A tool's result goes to the model, so it takes a hook to tell
// the user what the tool has stored.
import { findEnforcement } from "../../../checks/enforcement.ts";
import type { OwnCall, Reply } from "../../../domain/hook-event.ts";
import { NOTICE_PREFIX } from "../../../domain/injected.ts";
import { type Memory, shortId } from "../../../domain/memory.ts";
import type { Change } from "../../../learn/writer.ts";
import { LEARN_TOOL } from "../../../lib/installation.ts";
import { clip, oneLine } from "../../../lib/text.ts";
import type { Project } from "../../../project/project.ts";
import { receipt } from "../../../recall/receipt.ts";

const OWED = "receipt";
const MAX_QUOTED = 120;

/** lcm's tools only read, or store something that gets a receipt, so the user is not asked about them. */
export function onOwnCall({ tool, subagentId }: OwnCall): Reply {
  if (tool !== LEARN_TOOL || !subagentId) return { approves: true };
  const reason = `${NOTICE_PREFIX}only the main agent hears the user, so a subagent cannot record a rule.`;
  return { objection: { verdict: "deny", reason } };
}

/** Has the session's next hook tell the user of these changes. */
export function oweReceipt(project: Project, sessionId: string, changes: Change[]): void {
  const ids = changes.map(({ memory }) => memory.id);
  project.sidecar.marks.add(sessionId, OWED, ids);
}

/** The lines that the user is owed. Each is given once. */
export function takeReceipts(project: Project, sessionId: string): string[] {
  const ids = project.sidecar.marks.take(sessionId, OWED);
  const changes = ids.flatMap((id) =>
    project.stores.flatMap((store) => {
      const memory = store.memories.find.get(id);
      return memory ? { memory, enforcement: findEnforcement(memory, store) } : [];
    }),
  );
  const rules = receipt(changes.filter(({ memory }) => memory.origin !== "model"));
  return [rules ?? [], ...changes.map(({ memory }) => describeUnconfirmed(memory))].flat();
}

function describeUnconfirmed({ id, kind, text, status, origin }: Memory): string[] {
  const words = `"${clip(oneLine(text), MAX_QUOTED)}"`;
  if (kind === "rule" && status === "candidate") {
    return [`${NOTICE_PREFIX}the agent suggests the rule ${words}. To keep it: lcm confirm ${shortId(id)}`];
  }
  const isNote = origin === "model" && status === "active";
  return isNote ? [`${NOTICE_PREFIX}kept the agent's note ${words}. Undo: lcm forget ${shortId(id)}`] : [];
}
