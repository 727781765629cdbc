// The model's calls of lcm's own tools, as hooks see them. A tool's result goes to the model, so it takes a hook to tell
// the user what the tool has stored.

import { listOwnCommands } from "../../../capture/own-actions.ts";
import type { Prompt } from "../../../domain/activity.ts";
import type { Attempt, OwnCall, Reply } from "../../../domain/hook-event.ts";
import { NOTICE_PREFIX } from "../../../domain/injected.ts";
import { type Memory, shortId } from "../../../domain/memory.ts";
import type { Change } from "../../../learn/writer.ts";
import { LEARN_TOOL } from "../../../lib/installation.ts";
import { clip, oneLine } from "../../../lib/text.ts";
import type { Project } from "../../../project/project.ts";
import { receipt } from "../../../recall/receipt.ts";

const OWED = "receipt";
const MAX_QUOTED = 120;
const REQUESTED = "requested-command";
/** The commands that speak in the user's name about their memories, or take their data away. */
const USERS_COMMAND = /^(?:forget|edit|confirm|store|unpin|lift|purge|prune|restore|pause|import-knowledge)$/;

/** lcm's tools only read, or make a change that gets a receipt, so the user is not asked about them. */
export function onOwnCall({ tool, subagentId }: OwnCall): Reply {
  if (tool !== LEARN_TOOL || !subagentId) return { approves: true };
  const reason = `${NOTICE_PREFIX}only the main agent hears the user, so a subagent cannot record a rule.`;
  return { objection: { verdict: "deny", reason } };
}

/** A slash command such as `/lcm:forget` is the user's word for that command of lcm's, until their next prompt. */
export function noteRequestedCommand({ sidecar }: Project, { sessionId, command }: Prompt): void {
  sidecar.marks.take(sessionId, REQUESTED);
  if (command?.startsWith("lcm:")) sidecar.marks.add(sessionId, REQUESTED, [command.slice("lcm:".length)]);
}

/** In the shell, a model could do without the user's word what lcm's tools refuse to. */
export function objectToOwnCommand(project: Project, attempt: Attempt, canAsk: boolean): Reply["objection"] {
  const [name] = attempt.actions.flatMap(listOwnCommands).flatMap(([name = "", ...args]) => {
    if (!USERS_COMMAND.test(name) || args.includes("--help")) return [];
    return project.exists && project.sidecar.marks.has(attempt.sessionId, REQUESTED, name) ? [] : name;
  });
  if (!name) return undefined;
  const cause = `${NOTICE_PREFIX}\`lcm ${name}\` changes what lcm remembers, which is for the user to decide.`;
  if (canAsk) return { verdict: "ask", reason: cause };
  return { verdict: "deny", reason: `${cause} Use lcm_forget or lcm_learn with their words, or ask them to run it.` };
}

/** Has the session's next hook tell the user of these changes. */
export function oweReceipt(project: Project, sessionId: string, changes: Pick<Change, "memory">[]): void {
  const ids = changes.map(({ memory }) => memory.id);
  project.sidecar.marks.add(sessionId, OWED, ids);
}

/** The lines that the user is owed. Each is given once. */
export function takeReceipts(project: Project, sessionId: string): string[] {
  const ids = project.sidecar.marks.take(sessionId, OWED);
  const changes = ids.flatMap((id) =>
    project.stores.flatMap((store) => {
      const memory = store.memories.find.get(id);
      return memory ? { memory, store } : [];
    }),
  );
  const rules = receipt(changes.filter(({ memory }) => memory.origin !== "model"));
  return [rules ?? [], ...changes.map(({ memory }) => describeOtherChange(memory))].flat();
}

function describeOtherChange({ id, kind, text, status, origin }: Memory): string[] {
  const words = `"${clip(oneLine(text), MAX_QUOTED)}"`;
  if (status === "forgotten") return [`${NOTICE_PREFIX}forgot ${words}. Undo: lcm forget ${shortId(id)} --undo`];
  if (kind === "rule" && status === "candidate") {
    return [`${NOTICE_PREFIX}the agent suggests the rule ${words}. To keep it: lcm confirm ${shortId(id)}`];
  }
  const isNote = origin === "model" && status === "active";
  return isNote ? [`${NOTICE_PREFIX}kept the agent's note ${words}. Undo: lcm forget ${shortId(id)}`] : [];
}
