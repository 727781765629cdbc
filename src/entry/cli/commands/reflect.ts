import { text } from "node:stream/consumers";
import { Option } from "@commander-js/extra-typings";
import { AGENTS, DEFAULT_AGENT, getAgent } from "../../../agents/index.ts";
import { switchReflection } from "../../../app/curation/reflection-switch.ts";
import {
  acceptModReply,
  listPastBatches,
  reflectOnDue,
  reflectOnPast,
  takeModRequest,
} from "../../../app/reflection.ts";
import { shortId } from "../../../domain/memory.ts";
import { hasProvider } from "../../../lib/config.ts";
import { LcmError } from "../../../lib/errors.ts";
import { Home } from "../../../lib/home.ts";
import { describeModel } from "../../../lib/llm.ts";
import { formatCount, oneLine, pluralize } from "../../../lib/text.ts";
import { openProject } from "../../../project/open.ts";
import type { Project } from "../../../project/project.ts";
import { estimateTotalTokens } from "../../../reflect/batches.ts";
import { MAX_ANSWER_TOKENS } from "../../../reflect/request.ts";
import { readSpending } from "../../../reflect/spending.ts";
import { defineCommand, projectOption } from "../command.ts";
import { confirmed, isInteractive } from "../keyboard.ts";
import { hanging, print, say } from "../output.ts";
import { openChosenProject } from "../projects.ts";

export const command = defineCommand("reflect", {
  group: "data",
  summary: "have a model find rules and findings in past sessions",
  examples: [
    ["lcm reflect --dry-run", "what would go to llm.provider, and its cost in tokens"],
    ["lcm reflect --yes", "send it without asking"],
    ["lcm reflect --on", "reflect on new sessions as they run"],
  ],
})
  .option("--dry-run", "say what would be sent or changed, and do nothing")
  .option("-y, --yes", "do not ask")
  .addOption(new Option("--on", "switch reflection on for new sessions").conflicts("off"))
  .option("--off", "switch it off, and remove its mod")
  .addOption(projectOption())
  // These are for a mod, and for the process that a hook starts.
  .addOption(new Option("--next").hideHelp())
  .addOption(new Option("--answer").hideHelp())
  .addOption(new Option("--due").hideHelp())
  .addOption(new Option("--agent <id>").default(DEFAULT_AGENT.id).hideHelp())
  .action(async (options) => {
    // A command prints the waiting notices as it ends, and nobody would see them in the background.
    const isUnseen = options.next || options.answer || options.due;
    const { project } = isUnseen
      ? openProject(Home.fromEnvironment(), options.project ?? process.cwd())
      : openChosenProject(options);
    process.once("exit", () => project.close());
    const { on = false, off, dryRun = false, yes = false } = options;
    if (on || off) return say(...(await switchReflection(project.home, AGENTS, on, dryRun)).map(oneLine));
    if (options.due) return reflectOnDue(project);
    if (!options.next && !options.answer) return reflectOnHistory(project, dryRun, yes);
    const output = options.next
      ? takeModRequest(project, getAgent(options.agent))
      : acceptModReply(project, await text(process.stdin));
    if (output) print(output);
  });

async function reflectOnHistory(project: Project, dryRun: boolean, yes: boolean): Promise<void> {
  const { llm, reflection } = project.config;
  if (project.isPaused) throw new LcmError("lcm is paused here, so nothing is sent. Run `lcm resume` first.");
  const batches = listPastBatches(project);
  if (batches.length === 0) return say("No turn is left to reflect on. `lcm import` reads past sessions.");
  const turns = pluralize(batches.flatMap((batch) => batch.turns).length, "turn");
  const sessions = pluralize(new Set(batches.map(({ session }) => session.id)).size, "session");
  const tokens = estimateTotalTokens(project, batches);
  const left = Math.max(0, reflection.dailyTokens - readSpending(project.home).tokens);
  say(
    `This would send ${turns} of ${sessions} to ${hasProvider(llm) ? oneLine(describeModel(llm)) : "llm.provider"}: your prompts and the agent's replies, redacted, with the memories nearest to them.`,
    `Cost: ${pluralize(batches.length, "request")}, about ${formatCount(tokens)} tokens in, and at most ${formatCount(MAX_ANSWER_TOKENS)} out for each. Today's cap leaves ${formatCount(left)}.`,
  );
  if (dryRun) return say("Nothing was sent.");
  if (!hasProvider(llm))
    throw new LcmError(`Past sessions need a provider. Set llm.provider in ${project.home.config}.`);
  if (!yes && !isInteractive()) throw new LcmError("Nothing was sent. Pass --yes to go ahead.");
  if (!yes && !(await confirmed("Send them?"))) return say("Nothing was sent.");

  const { answered, learned, failure } = await reflectOnPast(project, batches);
  for (const { memory } of learned) {
    const label = memory.status === "candidate" ? "candidate" : memory.kind;
    print(hanging(`${shortId(memory.id)}  ${label.padEnd(9)}  `, oneLine(memory.text)));
  }
  say(`Learned ${pluralize(learned.length, "memory", "memories")} from ${pluralize(answered, "answer")}.`);
  if (failure) throw new LcmError(`${failure} Another run sends the turns that are left.`);
}
