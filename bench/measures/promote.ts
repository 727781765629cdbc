import assert from "node:assert/strict";
import { DEFAULT_AGENT } from "../../src/agents/index.ts";
import { capture } from "../../src/capture/capture.ts";
import type { Event } from "../../src/domain/event.ts";
import type { Project } from "../../src/project/project.ts";
import { type Measure, ratioRow } from "../measure.ts";
import { Payloads } from "../rig/payloads.ts";
import { Scratch } from "../rig/scratch.ts";
import { Random } from "../world/random.ts";
import { repository } from "../world/repository.ts";
import { turn } from "../world/work.ts";

const EVENTS = 10_000;
const RUNS = 7;
const TURNS_A_SESSION = 15;

/** `lcm promote` on a full queue, in a new project. */
export const promote: Measure = async (size) => {
  const count = size.of(EVENTS);
  const queued = new Scratch(repository());
  queued.inProject((project) => project.sidecar.events.add(eventsIn(project, count)));
  const [durations, baseline]: [number[], number[]] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    const scratch = new Scratch(queued.project).withData(queued.data);
    baseline.push(scratch.emptyNode(), scratch.emptyNode(), scratch.emptyNode());
    const { ms, stdout } = scratch.lcm(["promote", "--json"]);
    const { promoted, skipped, correlated, errors } = JSON.parse(stdout);
    assert(promoted + skipped === count && promoted > 0 && correlated > 0 && errors === 0, stdout);
    durations.push(ms);
  }
  return [ratioRow(`Promoting ${count} events`, durations, baseline, 25)];
};

function eventsIn({ path, redact }: Project, count: number): Event[] {
  const random = new Random(16);
  const events: Event[] = [];
  let at = Date.now() - count * 2000;
  while (events.length < count) {
    const payloads = new Payloads(random.uuid(), path);
    for (const { prompt, calls } of random.several(TURNS_A_SESSION, () => turn(random, path))) {
      for (const event of [payloads.prompt(prompt), ...calls.map((call) => payloads.after(call))].map((payload) =>
        DEFAULT_AGENT.hooks.parse({ ...payload }, {}),
      )) {
        assert(event?.type === "prompt" || event?.type === "tool");
        const activity = event.type === "prompt" ? event.activity : event.call;
        at += 1000;
        events.push(...capture({ ...activity, at }, { project: path, worktree: path }, redact));
      }
    }
  }
  return events.slice(0, count);
}
