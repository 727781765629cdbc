import assert from "node:assert/strict";
import { latencyRow, type Measure } from "../measure.ts";
import { againstEmptyNode } from "../rig/processes.ts";
import type { Scratch } from "../rig/scratch.ts";
import { Server } from "../rig/server.ts";
import { fill } from "../world/prose.ts";
import { Random } from "../world/random.ts";
import { seededHome } from "../world/store.ts";

const SEARCHES = 200;
const COMMAND_LIMIT = 4;
const QUERIES = [
  "{noun}",
  "{noun} {noun}",
  "{adjective} {noun} {noun}",
  "{id}",
  "{path}",
  "why did we {verb} the {noun} {noun}",
  "what did we decide about the {adjective} {noun} when the {noun} {noun} failed last month",
];

/** `lcm_search` in a running server, and `lcm search` as a whole process, over memories, messages and summaries. */
export const search: Measure = async (size) => {
  const random = new Random(17);
  const scratch = seededHome(size);
  const asked = size.transcripts ? listOpenings(scratch) : undefined;
  const ask = (frame: string): string => (asked ? random.pick(asked) : fill(random, frame));
  const server = await Server.start(scratch);
  await server.call("lcm_search", { query: "starts the worker thread" });
  const [durations, pings]: [number[], number[]] = [[], []];
  let answered = 0;
  while (durations.length < SEARCHES) {
    const { ms, text } = await server.call("lcm_search", { query: ask(random.pick(QUERIES)) });
    durations.push(ms);
    if (JSON.parse(text).episodic.length) answered++;
    pings.push(await server.ping());
  }
  await server.stop();
  assert(answered > SEARCHES * 0.8, `Only ${answered} searches found a message.`);
  const command = againstEmptyNode(scratch, "lcm search", COMMAND_LIMIT, () => {
    const { ms, stdout } = scratch.lcm(["search", ask("why did we {verb} the {noun} {noun}")]);
    assert(stdout.includes("Messages and summaries"), `It said only: ${stdout}`);
    return ms;
  });
  return [latencyRow("Warm search", durations, { 95: 100 }), latencyRow("  baseline: ping", pings), command];
};

/** The first six words of each prompt that opens with plain words. */
function listOpenings(scratch: Scratch): string[] {
  return scratch.inProject(({ archive }) =>
    archive
      .sessions()
      .flatMap(({ id }) => [...archive.messages(id)])
      .flatMap(({ role, text }) => (role === "user" && /^(?:[a-z]+ ){6}/i.exec(text)?.[0]) || []),
  );
}
