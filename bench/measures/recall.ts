import assert from "node:assert/strict";
import { join } from "node:path";
import { latencyRow, type Measure } from "../measure.ts";
import { Payloads } from "../rig/payloads.ts";
import { Server } from "../rig/server.ts";
import { instructions } from "../world/prose.ts";
import { Random } from "../world/random.ts";
import { seededHome } from "../world/store.ts";
import { turn } from "../world/work.ts";

const PROMPTS = 1000;
const ERRORS = 300;
const PROMPTS_A_SESSION = 20;

/** UserPromptSubmit in a running server. One prompt in ten asks again what the user once decided. */
export const recall: Measure = async (size) => {
  const scratch = seededHome(size);
  scratch.write(join(scratch.clientFolder, "CLAUDE.md"), instructions(new Random(7)));
  const decisions = scratch.inProject(({ memories }) =>
    memories.find.all({ kinds: ["decision"], statuses: ["active"], limit: PROMPTS }),
  );
  const random = new Random(11);
  const server = await Server.start(scratch);
  const [durations, pings]: [number[], number[]] = [[], []];
  let hints = 0;
  while (durations.length < PROMPTS) {
    const payloads = new Payloads(random.uuid(), scratch.project);
    for (let count = 0; count < PROMPTS_A_SESSION; count++) {
      const asksAgain = random.chance(0.1);
      const prompt = asksAgain ? `${random.pick(decisions).text.split("?")[0]}?` : turn(random, scratch.project).prompt;
      const { ms, text } = await server.hook(payloads.prompt(prompt));
      durations.push(ms);
      if (text.includes("<lcm-recall>")) hints++;
      pings.push(await server.ping());
    }
  }
  const errorDurations: number[] = [];
  let pointers = 0;
  while (errorDurations.length < ERRORS) {
    const failed = turn(random, scratch.project).calls.find(({ hasFailed }) => hasFailed);
    if (!failed) continue;
    const payloads = new Payloads(random.uuid(), scratch.project);
    const { ms, text } = await server.hook(payloads.prompt(`I get this again:\n${failed.output}`));
    errorDurations.push(ms);
    if (text.includes("met this error")) pointers++;
  }
  await server.stop();
  assert(pointers > 0, "No pasted error got a pointer.");
  scratch.assertNoFaults();
  assert(hints >= PROMPTS / 20, `Only ${hints} prompts got a hint.`);
  return [
    latencyRow("Warm prompt recall", durations, { 95: 10 }),
    { label: "  prompts that got a hint", figures: String(hints) },
    latencyRow("Warm recall of a pasted error", errorDurations, { 95: 25 }),
    { label: "  errors that got a pointer", figures: String(pointers) },
    latencyRow("  baseline: ping", pings),
  ];
};
