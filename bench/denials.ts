// Replays fifty rules against every tool call in real transcripts, and prints the distinct denials for a judge:
// `node bench/run.mjs denials FOLDER`. Prompts give consent as they would live. The files of those sessions are gone,
// so the branch and a file's earlier text come from the transcript, and nothing is staged or committed.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { parseAction } from "../src/agents/claude-code/actions.ts";
import { claudeCode } from "../src/agents/claude-code/index.ts";
import { findEnforcement } from "../src/checks/enforcement.ts";
import { hasHappened, noteAnswers, noteQuestion, noteSteps, noteTurn, readConsent } from "../src/checks/session.ts";
import { listSteps, type Step } from "../src/checks/steps.ts";
import { judge } from "../src/checks/verdicts.ts";
import type { Action, TextEdit } from "../src/domain/activity.ts";
import { storeNote } from "../src/learn/note.ts";
import { asArray, asObject, asText, type JsonObject, parseJson } from "../src/lib/json.ts";
import { clip, oneLine } from "../src/lib/text.ts";
import type { Project } from "../src/project/project.ts";
import { Scratch } from "./rig/scratch.ts";
import { repository } from "./world/repository.ts";
import { VARIED_RULES } from "./world/varied-rules.ts";

/** For each rule, what a judge needs to know about each distinct action that it stopped. */
const denials = new Map(VARIED_RULES.map((rule) => [rule, new Map<string, string>()]));
const totals = { calls: 0, denials: 0 };

/** A Windows path as Git Bash spells it, so that any machine can replay it. */
const toPosix = (path: string): string =>
  path.replaceAll("\\", "/").replace(/^(\w):/, (_, drive) => `/${drive.toLowerCase()}`);
const withPosixPath = (action: Action): Action =>
  action.type === "file" ? { ...action, path: toPosix(action.path) } : action;

/** What the agent's own reader leaves out: each call's input, its branch and the file as it was. */
function readCalls(file: string): Map<string, JsonObject> {
  const calls = new Map<string, JsonObject>();
  for (const record of readFileSync(file, "utf8")
    .split("\n")
    .map((line) => asObject(parseJson(line)))) {
    for (const block of asArray(asObject(record.message).content).map(asObject)) {
      if (block.type === "tool_use")
        calls.set(String(block.id), { ...block, branch: record.gitBranch, cwd: record.cwd });
      const call = calls.get(String(block.tool_use_id));
      if (call) call.original = asObject(record.toolUseResult).originalFile;
    }
  }
  return calls;
}

function readAction({ name, input: given, original }: JsonObject): Action {
  const input = asObject(given);
  const action = withPosixPath(parseAction(String(name), input));
  if (action.type !== "file" || !/edit|write/.test(action.operation)) return action;
  const edits = [input, ...asArray(input.edits).map(asObject)].map((edit): TextEdit => {
    const [removed = "", added = ""] = [asText(edit.old_string), asText(edit.new_string ?? edit.content)];
    const before = asText(original);
    if (!before) return { removed, added };
    return { removed: before, added: edit.content ? added : before.replace(removed, () => added) };
  });
  return { ...action, edits };
}

/** The command, or the new lines of an edit that mention what the check is about. */
function showStep({ commands, files, tool }: Step, description: string): string {
  const words = [...description.matchAll(/"([^"]+)"/g)].map(([, word = ""]) => word);
  const [command] = commands;
  const lines = files[0]?.edits?.flatMap(({ removed = "", added }) =>
    added.split("\n").filter((line) => !removed.includes(line)),
  );
  const texts = lines ?? command?.invocation.words.flatMap((word) => word.split("\n")) ?? [];
  const found = texts.find((line) =>
    words.some((word) => (word === "<emoji>" ? /\p{Emoji_Presentation}/u.test(line) : line.includes(word))),
  );
  const action = command
    ? `$ ${[...command.invocation.words, ...command.invocation.writes.map((path) => `> ${path}`)].join(" ")}`
    : (tool ?? `${files[0]?.access} ${files[0]?.within?.segments.join("/")}`);
  return clip(oneLine(action), found ? 100 : 200) + (found ? ` | adds: ${clip(found.trim(), 100)}` : "");
}

function replay(project: Project, location: string, sessionId: string, root: string): void {
  const calls = readCalls(location);
  const workspace = { roots: [root], hasHappened: (name: string) => hasHappened(project, sessionId, name) };
  let [prompt, reply, question] = ["", "", ""];
  let sinceEdit: string[] = [];
  for (const { entries } of claudeCode.history.read({ location, sessionId })) {
    for (const { message, activity, callId } of entries) {
      if (message.role === "assistant") reply = message.text;
      if (activity?.kind === "prompt") {
        [prompt, question] = [activity.command ? `/${activity.command}` : activity.text, reply];
        noteQuestion(project, sessionId, reply);
        noteTurn(project, sessionId, activity);
      } else if (activity) {
        const steps = activity.actions.flatMap((action) =>
          listSteps(withPosixPath(action), { ...workspace, cwd: toPosix(activity.cwd ?? root) }, true),
        );
        if (/refused|cancelled/.test(activity.outcome.status)) continue;
        noteAnswers(project, { ...activity, sessionId });
        noteSteps(project, { ...activity, sessionId }, steps);
        if (
          steps.some(({ files }) => files.some(({ access, absolute }) => access === "edit" && !/\.md$/.test(absolute)))
        )
          sinceEdit = [];
        sinceEdit.push(...steps.flatMap(({ commands }) => commands.slice(-1).map(({ goal }) => goal)));
      }
      const call = calls.get(callId ?? "");
      if (!call || message.role !== "tool") continue;
      const action = readAction(call);
      const steps = listSteps(action, { ...workspace, cwd: toPosix(asText(call.cwd) ?? root) });
      if (steps.length > 0) totals.calls++;
      const mayMove = action.type === "command" && /checkout|switch|\bcd |git -C|git init/.test(action.command);
      const branch = (): string | undefined => (mayMove ? undefined : asText(call.branch));
      for (const step of steps.map((one) => ({ ...one, branch, pushTarget: branch }))) {
        for (const { memory, broken } of judge(project, [step], readConsent(project, { sessionId }))) {
          if (!broken) continue;
          totals.denials++;
          const shown = showStep(step, broken.description);
          const context = [
            (broken.folder || (step.files.length > 0 && step.folder)) && `in ${step.folder?.join("/") ?? "."}`,
            /^a (push|commit)/.test(broken.description) && `on branch ${branch()}`,
            broken.advice && `ran since the last edit: ${clip([...new Set(sinceEdit)].join(", "), 160) || "nothing"}`,
            prompt.length < 25 && question.includes("?") && `agent had said: "…${oneLine(question).slice(-90)}"`,
            message.subagentId ? "by a subagent" : `prompt: "${clip(oneLine(prompt), 300)}"`,
          ];
          const known = denials.get(memory.text);
          if (!known?.has(shown)) known?.set(shown, [shown, ...context].filter(Boolean).join(" | "));
        }
      }
    }
  }
}

const scratch = new Scratch(repository());
scratch.inProject((project) => {
  const stored = VARIED_RULES.map((text) => storeNote(project, { text, origin: "user" }).memory.id);
  const idle = VARIED_RULES.filter((_, index) => {
    const memory = project.memories.find.get(stored[index] ?? "");
    return !memory || findEnforcement(memory, project) !== "enforced";
  });
  assert.deepEqual(idle, [], "These rules are not enforced.");
  const { transcripts } = claudeCode.history.find(process.argv.slice(3, 4));
  for (const { location, sessionId, folder } of new Map(transcripts.map((one) => [one.location, one])).values()) {
    replay(project, location, sessionId, toPosix(folder));
  }
});
scratch.remove();

const distinct = [...denials.values()].reduce((sum, { size }) => sum + size, 0);
console.log(`${totals.calls} tool calls, ${totals.denials} denials or questions, ${distinct} of them distinct.`);
let number = 0;
for (const [rule, found] of denials) {
  if (found.size > 0) console.log(`\n## ${rule}`);
  for (const line of found.values()) console.log(`${++number}. ${line}`);
}
