import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildHooks } from "../../src/agents/codex/setup/wiring.ts";
import { DAY_MS } from "../../src/lib/clock.ts";
import { startServer, trustHooks, writeConfig } from "../../test/e2e/rig/codex/driver.mjs";
import { startMockApi, viaScript } from "../../test/e2e/rig/codex/mock-api.mjs";
import { type Measure, ms } from "../measure.ts";
import { REPOSITORY, Scratch } from "../rig/scratch.ts";
import { median, percentile } from "../statistics.ts";
import { PATHS } from "../world/prose.ts";
import { Random } from "../world/random.ts";
import { repository } from "../world/repository.ts";
import { checkedRules } from "../world/rules.ts";
import { seededHome } from "../world/store.ts";
import { type Call, turn } from "../world/work.ts";
import { measureImport } from "./import.ts";

const CLIENT = join(REPOSITORY, "test/e2e/node_modules/.bin/codex");
const RECORDING = join(REPOSITORY, "test/fixtures/codex/tools-direct");
const ROUNDS = 30;
const WARM_UP_ROUNDS = 3;
const CALLS_A_TURN = 5;
const LIMIT_MS = 3;
const PROBE = "echo heard";
const HISTORY_BYTES = 1e9;

/** Two sessions of Codex take short turns: one with lcm, and one whose tool hooks a server answers that does nothing. */
export const codexClient: Measure = async (size) => {
  const scratch = seededHome(size);
  const [withLcm, idle] = [await open(scratch, true), await open(new Scratch(scratch.project), false)];
  const added: number[] = [];
  const baseline: number[] = [];
  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
    const commands = PATHS.slice(round * CALLS_A_TURN, (round + 1) * CALLS_A_TURN).map((file) => `wc -l ${file}`);
    const times = new Map<unknown, number[]>();
    for (const session of round % 2 ? [withLcm, idle] : [idle, withLcm])
      times.set(session, await session.run(commands));
    if (round < WARM_UP_ROUNDS) continue;
    const [own = [], others = []] = [times.get(withLcm), times.get(idle)];
    baseline.push(...others);
    added.push(...own.map((duration, call) => duration - Number(others[call])));
  }

  // Looks before Stop, which would make up for missed hooks from the rollout.
  const before = scratch.eventCount();
  await withLcm.run(["ls src", String(checkedRules(1)[0]?.breach)], () => assert(scratch.eventCount() > before));
  assert.match(withLcm.api.lastShown(), /lcm: stopped/);
  await idle.run([PROBE]);
  assert.match(idle.api.lastShown(), /blocked by PreToolUse hook/);
  await Promise.all([withLcm.end(), idle.end()]);
  scratch.assertNoFaults();
  const spread = [25, 75].map((rank) => ms(percentile(added, rank))).join(" to ");
  return [
    {
      label: "Added beyond an idle server",
      figures: `p50 ${ms(median(added))}, quartiles ${spread}; the call with that server ${ms(median(baseline))} (n = ${added.length})`,
      target: { text: `≤ ${LIMIT_MS} ms`, isMet: median(added) <= LIMIT_MS },
    },
  ];
};

async function open(scratch: Scratch, hasLcm: boolean) {
  const api = await startMockApi();
  const options = { bin: CLIENT, api, home: scratch.home, project: scratch.project, timeoutMs: 300_000 };
  const args = JSON.stringify([join(REPOSITORY, "bench/rig/idle-server.mjs"), PROBE]);
  writeConfig(options, { tables: hasLcm ? "" : `[mcp_servers.lcm]\ncommand = "node"\nargs = ${args}` });
  const { PreToolUse, PostToolUse } = buildHooks("mcp");
  if (hasLcm) scratch.lcm(["install", "--agent", "codex"]);
  else writeFileSync(join(scratch.home, ".codex/hooks.json"), JSON.stringify({ hooks: { PreToolUse, PostToolUse } }));
  await trustHooks(options);
  const server = await startServer(options);
  process.once("exit", () => server.kill());
  const thread = await server.startThread({});
  return {
    api,
    /** Plays one turn, and returns for each command the time from the model's asking to its hearing the result. */
    async run(commands: string[], beforeStop?: () => void): Promise<number[]> {
      const askedAt: number[] = [];
      const steps = [...commands.map((cmd) => viaScript("exec_command", { cmd })), "Done."].map((step) => () => {
        askedAt.push(performance.now());
        if (step === "Done.") beforeStop?.();
        return step;
      });
      api.requests.length = 0;
      assert.equal((await server.prompt(thread, "Carry on.", steps)).status, "completed");
      return commands.map((_, index) => Number(askedAt[index + 1]) - Number(askedAt[index]));
    },
    end: () => server.end().then(() => api.close()),
  };
}

/** The turns that `import` uses, written as rollouts, with the bookkeeping records of a real one after each call. */
export const codexImport: Measure = async (size) => {
  const [random, project] = [new Random(8), repository()];
  const folder = join(new Scratch(project).home, "rollouts");
  mkdirSync(folder);
  const recording = readdirSync(RECORDING).find((name) => name.startsWith("rollout-")) ?? "";
  const recorded = readFileSync(join(RECORDING, recording), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const [usage, count, context] = ["token_usage_record", "token_count", "turn_context"].map(
    (type) => recorded.find((record) => (record.payload.type ?? record.type) === type).payload,
  );
  let [bytes, messages] = [0, 0];
  while (bytes < size.of(HISTORY_BYTES)) {
    let at = Date.now() - DAY_MS * (1 + 730 * (1 - bytes / size.of(HISTORY_BYTES)));
    const id = random.uuid();
    const lines: string[] = [];
    const write = (type: string, payload: object): void => {
      at += random.between(50, 1000);
      lines.push(
        `${JSON.stringify({ timestamp: new Date(at).toISOString(), ordinal: lines.length, type, payload })}\n`,
      );
    };
    const complete = (item: object): void => {
      write("event_msg", { type: "item_completed", thread_id: id, item: { id: random.uuid(), ...item } });
      messages++;
    };
    const say = (role: string, text: string): void => {
      write("response_item", { type: "message", role, content: [{ type: "input_text", text }] });
      complete({ type: role === "user" ? "UserMessage" : "AgentMessage", content: [{ type: "text", text }] });
    };
    write("session_meta", {
      ...recorded[0].payload,
      id,
      session_id: id,
      cwd: project,
      timestamp: new Date(at).toISOString(),
    });
    for (let turns = random.between(1, random.chance(0.05) ? 200 : 20); turns > 0; turns--) {
      const { prompt, calls, reply } = turn(random, project);
      write("turn_context", { ...context, cwd: project });
      say("user", prompt);
      for (const call of calls) {
        if (call.remark) say("assistant", call.remark);
        write("response_item", {
          type: "custom_tool_call",
          call_id: call.id,
          name: "exec",
          input: JSON.stringify(call.input),
        });
        write("token_usage_record", usage);
        complete({ status: "completed", ...toItem(call, project) });
        write("response_item", { type: "custom_tool_call_output", call_id: call.id, output: call.output });
        write("event_msg", count);
      }
      say("assistant", reply);
    }
    const text = lines.join("");
    writeFileSync(
      join(folder, `rollout-${new Date(at).toISOString().slice(0, 19).replaceAll(":", "-")}-${id}.jsonl`),
      text,
    );
    bytes += text.length;
  }
  return measureImport({ folder, bytes, messages });
};

/** Codex reads and searches with commands. */
function toItem({ tool, input, output, hasFailed }: Call, project: string): object {
  const path = String(input.file_path);
  if (tool === "Edit") {
    return {
      type: "FileChange",
      changes: { [path]: { type: "update", unified_diff: `${input.old_string}${input.new_string}` } },
    };
  }
  const command = input.command ?? (tool === "Read" ? `cat ${path}` : `rg ${input.pattern ?? "TODO"} src`);
  return {
    type: "CommandExecution",
    command: ["/bin/bash", "-lc", command],
    cwd: pathToFileURL(project).href,
    parsed_cmd: [tool === "Read" ? { type: "read", cmd: command, path } : { type: "unknown", cmd: command }],
    aggregated_output: output,
    exit_code: hasFailed ? 1 : 0,
  };
}
