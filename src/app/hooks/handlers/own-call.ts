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
import { formatReceipt } from "../../../recall/receipt.ts";

const OWED = "receipt";
const MAX_QUOTED = 120;
const REQUESTED = "requested-command";
/** The command lines that only read. Any other is the user's to run, so a new command is guarded until it is listed. */
const ONLY_READS = [
  /^(?:check|completions|demo|describe|expand|grep|list|search|sessions|stats|why)(?: |$)/,
  /^(?:projects list|sensitive (?:list|test)|(?:daemon|sync|team) status)(?: |$)/,
  /^(?:doctor|export)(?: |$)(?!.*--(?:fix|agents-md))/s,
  /^(?:|-V|--version|projects|(?:projects|review) --json)$/,
];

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

/** lcm's tools need the user's word for a change. This keeps a model from getting round that through the shell. */
export function objectToOwnCommand(project: Project, attempt: Attempt, canAsk: boolean): Reply["objection"] {
  const [name] = attempt.actions.flatMap(listOwnCommands).flatMap((args) => {
    if (asksForHelp(args) || ONLY_READS.some((line) => line.test(args.join(" ")))) return [];
    const [name = ""] = args;
    return project.exists && project.sidecar.marks.has(attempt.sessionId, REQUESTED, name) ? [] : name;
  });
  if (!name) return undefined;
  const cause = `${NOTICE_PREFIX}\`lcm ${name}\` can change what lcm remembers or shares, which is for the user to decide.`;
  if (canAsk) return { verdict: "ask", reason: cause };
  return { verdict: "deny", reason: `${cause} Use lcm_forget or lcm_learn with their words, or ask them to run it.` };
}

/** After another option, `--help` may be that option's value. */
function asksForHelp(args: string[]): boolean {
  return /^(?:-h|--help)$/.test(args.find((arg) => arg.startsWith("-")) ?? "");
}

/** Queues these changes, so that the session's next hook tells the user of them. */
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
  const rules = formatReceipt(changes.filter(({ memory }) => memory.origin !== "model"));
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
