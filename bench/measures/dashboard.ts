import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Measure, ms, type Row } from "../measure.ts";
import { median } from "../statistics.ts";
import { seededHome } from "../world/store.ts";

const REPEATS = 5;

/** What the dashboard's page asks of the daemon. */
export const dashboard: Measure = async (size) => {
  const scratch = seededHome(size);
  const [memory] = scratch.inProject(({ memories }) => memories.find.all({ kinds: ["decision"], limit: 1 }));
  assert(memory);
  const requests: [label: string, operation: string, input: object, project?: "all"][] = [
    ["Open a memory", "why", { id: memory.id }],
    ["First page of memories", "memories", {}],
    ["A far page of memories", "memories", { page: size.of(1000) }],
    ["The same in all projects", "memories", { page: size.of(1000) }, "all"],
    ["Search the memories", "memories", { query: memory.text }],
    ["First page of the review queue", "review", {}],
    ["First page of sessions", "sessions", {}],
    ["Next session", "nextSession", {}],
    ["Overview", "overview", {}],
    ["The count of what waits for review", "waiting", {}],
    ["Health", "health", {}],
    ["Health, with the slow checks", "health", { depth: "full" }],
    ["The same on a later visit", "health", { depth: "recent" }],
  ];
  writeFileSync(join(scratch.data, "config.json"), JSON.stringify({ daemon: { port: 0 } }));
  try {
    const ask = await enter(new URL(scratch.lcm(["ui", "--project", "."]).stdout.trim()));
    const rows: Row[] = [];
    for (const [label, operation, input, project] of requests) {
      const [durations, baseline]: [number[], number[]] = [[], []];
      while (durations.length < REPEATS) {
        durations.push(await ask(operation, input, project));
        baseline.push(await ask("devices", {}));
      }
      rows.push({ label, figures: `p50 ${ms(median(durations))}; a trivial request ${ms(median(baseline))}` });
    }
    return rows;
  } finally {
    scratch.lcm(["daemon", "stop"]);
  }
};

/** Follows the link as a browser would, and returns a way to time a request of the page's. */
async function enter(link: URL): Promise<(operation: string, input: object, project?: string) => Promise<number>> {
  const key = /name="lcm-key" content="(.+?)"/.exec(await (await fetch(link)).text())?.[1];
  return async (operation, input, project = link.hash.slice("#/".length)) => {
    const request = { method: "POST", headers: { authorization: `Bearer ${key}` }, body: JSON.stringify(input) };
    const started = performance.now();
    const response = await fetch(`${link.origin}/ui/api/${project}/${operation}`, request);
    const answer = await response.text();
    assert(response.ok, answer);
    return performance.now() - started;
  };
}
