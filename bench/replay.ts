// What lcm would have told the agent in real sessions: `node bench/run.mjs replay TRANSCRIPTS HOME OUT [DEVELOPMENT]`.
// Each project's sessions go through the hooks in date order, in the scratch folder HOME. OUT gets the blocks and the
// hints, for a judge. If HOME holds an earlier replay, its hints are kept and the blocks are built from its memories
// as they are now. DEVELOPMENT is a pattern for the projects that were looked at while tuning.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { DEFAULT_AGENT } from "../src/agents/index.ts";
import { HookRunner } from "../src/app/hooks/hook-runner.ts";
import { previewStart } from "../src/app/hooks/preview.ts";
import type { PlannedTranscript } from "../src/app/import/groups.ts";
import { importTranscripts, planImport } from "../src/app/import/import.ts";
import { type Activity, findActions } from "../src/domain/activity.ts";
import type { HookEvent } from "../src/domain/hook-event.ts";
import { DAY_MS, formatDay } from "../src/lib/clock.ts";
import { Home } from "../src/lib/home.ts";
import { clip, oneLine } from "../src/lib/text.ts";
import { openProject } from "../src/project/open.ts";

const MAX_FILE_BYTES = 90_000;
const MAX_CONVERSATION_BYTES = 40_000;

interface Replayed {
  project: string;
  folder: string;
  endedAt: number;
  prompts: number;
  conversation: string[];
  /** What each session started with. */
  blocks: string[];
  /** `position` is the length of the conversation at that moment. */
  hints: { trigger: string; text: string; isForPrompt: boolean; position: number }[];
}

const [source, scratch, out, development] = process.argv.slice(3).map((arg, index) => (index < 3 ? resolve(arg) : arg));
assert(source && scratch && out, "Usage: node bench/run.mjs replay TRANSCRIPTS HOME OUT [DEVELOPMENT]");
Object.assign(process.env, { HOME: scratch, USERPROFILE: scratch, CLAUDE_CONFIG_DIR: join(scratch, ".claude") });
const home = new Home(join(scratch, ".lossless-claude"));
let now = 0;
Date.now = () => now;

function readEntries(transcript: PlannedTranscript) {
  return [...DEFAULT_AGENT.history.read(transcript)].flatMap(({ entries }) => entries);
}

function describeActivity(activity: Activity): string | undefined {
  if (activity.kind === "prompt") return activity.text && `USER: ${clip(oneLine(activity.text), 700)}`;
  const [action] = activity.actions;
  const { outcome } = activity;
  const error = outcome.status === "failed" ? `: ${clip(oneLine(outcome.output), 300)}` : "";
  if (action?.type === "command") return `RAN (${outcome.status}): ${clip(oneLine(action.command), 140)}${error}`;
  if (action?.type === "question")
    return `ASKED: ${action.answers.map((each) => `${each.question} -> ${each.answer}`)}`;
  if (action?.type === "propose-plan") return `PLAN (${outcome.status}): ${clip(oneLine(action.plan), 900)}`;
  return undefined;
}

function replayProject(project: string, transcripts: PlannedTranscript[]): Replayed {
  const sessions = [...new Set(transcripts.map(({ sessionId }) => sessionId))]
    .map((id) => {
      const own = transcripts.filter(({ sessionId }) => sessionId === id);
      const entries = own.flatMap(readEntries);
      return { id, own, entries, startedAt: entries.find(({ activity }) => activity)?.activity?.at ?? 0 };
    })
    .filter(({ startedAt }) => startedAt > 0)
    .sort((a, b) => a.startedAt - b.startedAt);
  const result: Replayed = {
    project,
    folder: project,
    endedAt: 0,
    prompts: 0,
    conversation: [],
    blocks: [],
    hints: [],
  };
  const { conversation } = result;
  for (const { id, own, entries, startedAt } of sessions) {
    const folder = own[0]?.folder ?? project;
    const runner = new HookRunner(home, DEFAULT_AGENT, { CLAUDE_PROJECT_DIR: folder });
    const context = { agent: DEFAULT_AGENT.id, sessionId: id, cwd: folder, hook: "replay" };
    const send = (event: HookEvent, trigger: string): void => {
      const { context: text, objection } = runner.handle(event);
      const hint = text ?? objection?.reason;
      if (hint)
        result.hints.push({ trigger, text: hint, isForPrompt: event.type === "prompt", position: conversation.length });
    };
    now = startedAt;
    result.blocks.push(runner.handle({ ...context, at: now, type: "session-start", source: "startup" }).context ?? "");
    conversation.push(`--- session of ${formatDay(now)} ---`);
    for (const { activity, message } of entries) {
      if (message.role === "assistant" && message.text) conversation.push(`AGENT: ${clip(oneLine(message.text), 500)}`);
      if (!activity) continue;
      now = activity.at;
      const line = describeActivity(activity);
      if (activity.kind === "prompt") {
        if (activity.text) result.prompts++;
        send({ ...activity, type: "prompt", activity }, line ?? "");
      } else {
        const [command] = findActions(activity, "command");
        if (command)
          send({ ...activity, type: "attempt", callId: activity.id, actions: [command] }, `BEFORE IT ${line}`);
        send(
          { ...activity, type: "tool", call: activity },
          line ?? `TOUCHED: ${findActions(activity, "file")[0]?.path}`,
        );
      }
      if (line) conversation.push(line);
      result.endedAt = Math.max(result.endedAt, now);
    }
    // The hooks were given no transcript, since they would have read its future. It is archived once the session is over.
    importTranscripts(home, own);
    for (const cause of ["stop", "end"] as const)
      runner.handle({ ...context, at: now, type: "boundary", cause, scheduledPrompts: [] });
    runner.close();
    result.folder = folder;
  }
  return result;
}

/** The block of a session that starts a day after the last one. */
function buildNextBlock({ folder, endedAt }: Replayed): string {
  now = endedAt + DAY_MS;
  const { project, place } = openProject(home, folder);
  const { context = "" } = previewStart(project, place, folder);
  project.close();
  return context;
}

/** Shortens the agent's lines first, and drops them last, so that every prompt stays. */
function fitConversation(lines: string[]): string {
  for (const length of [900, 300, 160, 100, 60, 0]) {
    const isKept = (line: string): boolean => /^(?:USER|ASKED|PLAN|---)/.test(line);
    const shortened = lines.flatMap((line) => (isKept(line) ? line : length ? clip(line, length) : []));
    if (Buffer.byteLength(shortened.join("\n")) <= MAX_CONVERSATION_BYTES) return shortened.join("\n");
  }
  return lines
    .filter((line) => line.startsWith("USER"))
    .map((line) => clip(line, 150))
    .slice(-200)
    .join("\n");
}

function writeFiles(name: string, sections: string[]): void {
  const files: string[] = [];
  for (const section of sections) {
    const joined = `${files.at(-1)}\n\n${section}`;
    if (files.length > 0 && Buffer.byteLength(joined) < MAX_FILE_BYTES) files[files.length - 1] = joined;
    else files.push(section);
  }
  for (const [index, text] of files.entries())
    writeFileSync(join(out as string, `${name}-${index + 1}.md`), `${text}\n`);
}

const record = join(scratch, "replay.json");
for (const folder of [scratch, out]) mkdirSync(folder, { recursive: true });
if (!existsSync(record)) {
  assert(
    !existsSync(home.root),
    `${home.root} holds memories already, which the sessions must not see. Give a new folder.`,
  );
  const { transcripts } = planImport(home, [source]);
  const paths = [...new Set(transcripts.map(({ project }) => project))].sort();
  const replayed = paths.map((path) =>
    replayProject(
      path,
      transcripts.filter(({ project }) => project === path),
    ),
  );
  writeFileSync(record, JSON.stringify(replayed.filter(({ endedAt }) => endedAt > 0)));
}

const projects: Replayed[] = JSON.parse(readFileSync(record, "utf8"));
const findHalf = ({ project }: Replayed): string =>
  development && new RegExp(development).test(project) ? "development" : "unseen";
const formatHeading = (each: Replayed): string => `# ${each.project} (${findHalf(each)} half)`;
let [blockLines, hintCount] = [0, 0];

const blockSections = projects.map((each) => {
  const block = buildNextBlock(each)
    .replace(/<learned-insights>.*<\/learned-insights>/s, (text) => text.replace(/^- /gm, () => `B${++blockLines}. `))
    .replace(/^<lcm-summary>/m, (tag) => `S${projects.indexOf(each) + 1}. ${tag}`);
  return `${formatHeading(each)}\n\n## Conversation\n\n${fitConversation(each.conversation)}\n\n## What a session is told one day later\n\n${block || "Nothing."}`;
});
const hintSections = projects
  .filter(({ hints }) => hints.length > 0)
  .map((each) => {
    const lines = [...each.conversation];
    const numbered = each.hints.map((hint) => ({ ...hint, name: `H${++hintCount}` }));
    for (const { position, name } of numbered.toReversed()) lines.splice(position, 0, `--- ${name} is given here ---`);
    const hints = numbered.map(({ name, trigger, text }) => `${name}. At ${trigger}\n${text}`);
    return `${formatHeading(each)}\n\n## Conversation\n\n${fitConversation(lines)}\n\n## Hints\n\n${hints.join("\n\n")}`;
  });
writeFiles("blocks", blockSections);
writeFiles("hints", hintSections);

for (const half of ["development", "unseen"]) {
  const own = projects.filter((each) => findHalf(each) === half);
  const prompts = own.reduce((sum, each) => sum + each.prompts, 0);
  const hints = own.flatMap((each) => each.hints);
  const hinted = hints.filter(({ isForPrompt }) => isForPrompt).length;
  const share = `${hinted} of ${prompts} prompts got a hint (${((100 * hinted) / (prompts || 1)).toFixed(1)}%)`;
  console.log(`${half}: ${own.length} projects; ${share}; ${hints.length - hinted} hints at tool calls`);
}
console.log(`${blockLines} block lines and ${hintCount} hints are in ${out}`);
