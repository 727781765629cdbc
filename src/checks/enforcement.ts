// Whether a rule is enforced, and what a proposed check would have done. Every place that tells the user asks here.

import type { Action } from "../domain/activity.ts";
import type { Memory } from "../domain/memory.ts";
import type { Message } from "../domain/message.ts";
import { isModelWording } from "../learn/cues.ts";
import { clip, oneLine, pluralize } from "../lib/text.ts";
import type { Project } from "../project/project.ts";
import { type CompiledCheck, compileChecks, compileRule } from "./compile.ts";
import { listRunNames } from "./history.ts";
import { listSteps } from "./steps.ts";

export type Enforcement = "enforced" | "only remembered";

const MAX_PREVIEWED_CALLS = 20_000;
const MAX_EXAMPLES = 3;
const MAX_EXAMPLE_LENGTH = 100;

/** Nothing unless the memory is an active rule. */
export function findEnforcement(memory: Memory, store: Project): Enforcement | undefined {
  if (memory.kind !== "rule" || memory.status !== "active") return undefined;
  const isChecked = memory.origin === "user" && store.config.checks.enabled && compileRule(memory.body).length > 0;
  return isChecked && !isModelWording(store.memories.facts.about(memory.id)) ? "enforced" : "only remembered";
}

export function describeCheck({ ask, description }: CompiledCheck): string {
  return `${ask ? "asks before" : "stops"} ${description}`;
}

/** What a rule's proposed checks do, and what they would have stopped among the project's latest tool calls. */
export function previewProposal({ body }: Memory, project: Project): string | undefined {
  const proposed = ("proposedChecks" in body && body.proposedChecks) || [];
  const checks = compileChecks(proposed, body);
  if (checks.length === 0) return undefined;
  const stopped: string[] = [];
  let calls = 0;
  for (const { id, worktree = project.path } of project.exists
    ? project.archive.sessions().sort((a, b) => b.endedAt - a.endedAt)
    : []) {
    if (calls >= MAX_PREVIEWED_CALLS) break;
    const passed = new Set<string>();
    const workspace = { cwd: worktree, roots: [worktree], hasHappened: (name: string) => passed.has(name) };
    for (const message of project.archive.messages(id)) {
      const action = toAction(message);
      if (!action) continue;
      calls++;
      // Which branch was checked out, and what was staged, is not recorded.
      const steps = listSteps(action, workspace).map((step) => ({
        ...step,
        branch: () => undefined,
        pushTarget: () => undefined,
        swept: undefined,
      }));
      if (checks.some((check) => steps.some((step) => check.judge(step) === "breaks"))) stopped.push(message.text);
      if (action.type === "file" && action.operation !== "read") passed.clear();
      for (const name of steps.flatMap(({ commands }) => commands.flatMap(listRunNames))) passed.add(name);
    }
  }
  const examples = [...new Set(stopped)]
    .slice(0, MAX_EXAMPLES)
    .map((text) => `\`${clip(oneLine(text), MAX_EXAMPLE_LENGTH)}\``);
  const isBlind = proposed.some((check) => check.kind === "content" && check.in !== "commit" && check.in !== "pr");
  return [
    `The agent proposes a check that ${checks.map(describeCheck).join(", and ")}.`,
    `Of ${pluralize(calls, "past tool call")} here it would have stopped ${stopped.length || "none"}${examples.length ? `: ${examples.join(", ")}` : ""}.`,
    ...(isBlind ? ["Edited text is not kept, so past edits could not be tried."] : []),
  ].join(" ");
}

function toAction({ role, action, text }: Pick<Message, "role" | "action" | "text">): Action | undefined {
  if (role !== "tool" || !text) return undefined;
  if (action === "command") return { type: "command", command: text };
  if (action === "mcp") return { type: "mcp", name: text };
  return action === "read" || action === "edit" || action === "write"
    ? { type: "file", operation: action, path: text }
    : undefined;
}
