import assert from "node:assert/strict";
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { startServer } from "../../test/e2e/rig/opencode/driver.mjs";
import { startMockApi } from "../../test/e2e/rig/opencode/mock-api.mjs";
import { type Measure, megabytes, ms, ratioRow } from "../measure.ts";
import { REPOSITORY, Scratch } from "../rig/scratch.ts";
import { median, percentile } from "../statistics.ts";
import { cached } from "../world/cache.ts";
import { writeDatabase } from "../world/opencode.ts";
import { PATHS } from "../world/prose.ts";
import { repository } from "../world/repository.ts";
import { checkedRules } from "../world/rules.ts";
import { seededHome } from "../world/store.ts";

const CLIENT = join(REPOSITORY, `test/e2e/node_modules/opencode-linux-${process.arch}/bin/opencode`);
const ROUNDS = 20;
const WARM_UP_ROUNDS = 2;
const CALLS_A_TURN = 5;
const LIMIT_MS = 3;
const PROBE = "echo heard";
const IMPORT_RUNS = 3;

/**
 * The time that the real client waits in lcm's two hooks of a call, against the same plugin with a server that does
 * nothing. It is taken inside the client, since a whole call there varies by far more than the limit.
 */
export const openCodeCall: Measure = async (size) => {
  const withLcm = seededHome(size);
  const idle = { command: process.execPath, args: [join(REPOSITORY, "bench/rig/idle-server.mjs"), PROBE] };
  const lcm = { command: process.execPath, args: [join(REPOSITORY, "lcm.cjs"), "mcp", "--agent", "opencode"] };
  const sessions = [await open(withLcm, lcm), await open(new Scratch(withLcm.project), idle)] as const;
  try {
    const files = PATHS.map((path) => join(withLcm.project, path));
    for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
      const steps = files
        .splice(0, CALLS_A_TURN)
        .map((filePath, index) =>
          (round + index) % 2
            ? { tool: "read", input: { filePath } }
            : { tool: "bash", input: { command: `wc -l ${filePath}` } },
        );
      for (const session of round % 2 ? sessions : sessions.toReversed()) await session.turn(steps);
    }
    assert.match(
      await sessions[0].turn([{ tool: "bash", input: { command: checkedRules(1)[0]?.breach } }]),
      /lcm: stopped/,
    );
    assert.match(await sessions[1].turn([{ tool: "bash", input: { command: PROBE } }]), /idle: echo heard/);
  } finally {
    await Promise.all(sessions.map((session) => session.end()));
  }
  withLcm.assertNoFaults();
  return ["read", "bash"].map((tool) => {
    const [own = [], baseline = []] = sessions.map((session) => session.readTimes(tool));
    const added = median(own) - median(baseline);
    return {
      label: `Hooks of a ${tool} call`,
      figures: `${ms(added)} more than ${ms(median(baseline))}: p50 ${ms(median(own))}, p95 ${ms(percentile(own, 95))} (n = ${own.length})`,
      target: { text: `≤ ${LIMIT_MS} ms more`, isMet: added <= LIMIT_MS },
    };
  });
};

async function open({ home, project }: Scratch, program: object) {
  const [plugin, log] = [join(home, ".config/opencode/plugins/timed.js"), join(home, "times.json")];
  mkdirSync(dirname(plugin), { recursive: true });
  const timed = JSON.stringify(join(REPOSITORY, "bench/rig/timed-plugin.mjs"));
  const source = `export default { id: "timed", server: (input) => start(input, ...${JSON.stringify([program, log])}) };`;
  writeFileSync(plugin, `import { start } from ${timed};\n${source}`);
  const api = await startMockApi();
  const server = await startServer({ bin: CLIENT, api, home, project, config: { snapshot: false } });
  const id = await server.startSession();
  return {
    async turn(steps: object[]): Promise<string> {
      api.requests.length = 0;
      await server.prompt(id, "Carry on.", [...steps, "Done."]);
      return api.lastShown();
    },
    readTimes: (name: string): number[] =>
      (JSON.parse(readFileSync(log, "utf8")) as { tool: string; ms: number }[])
        .slice(WARM_UP_ROUNDS * CALLS_A_TURN, (WARM_UP_ROUNDS + ROUNDS) * CALLS_A_TURN)
        .flatMap(({ tool, ms }) => (tool === name ? ms : [])),
    end: () => server.end().then(() => api.close()),
  };
}

/** `lcm import` of a database, against a process that only reads its messages and parts and parses them. */
export const openCodeImport: Measure = async (size) => {
  const { folder, facts: messages } = cached(`opencode-${size.name}`, [], (folder) =>
    writeDatabase(new DatabaseSync(join(folder, "opencode.db")), repository(), size.of(1e9)),
  );
  const file = join(folder, "opencode.db");
  const [durations, baseline]: [number[], number[]] = [[], []];
  for (let run = 0; run < IMPORT_RUNS; run++) {
    const scratch = new Scratch(repository());
    baseline.push(scratch.node([join(REPOSITORY, "bench/rig/parse-rows.mjs"), file]).ms);
    const { ms, stdout } = scratch.lcm(["import", file]);
    scratch.inProject(({ archive, memories }) => {
      assert(archive.counts().messages >= messages && memories.find.count({ kinds: ["fix"] }) > 0, stdout);
    });
    durations.push(ms);
    scratch.remove();
  }
  return [ratioRow(`Importing ${megabytes(statSync(file).size)}`, durations, baseline, 4)];
};
