import assert from "node:assert/strict";
import { join } from "node:path";
import { hookSettings } from "../../src/agents/claude-code/setup/wiring.ts";
import { SERVER_NAME } from "../../src/lib/installation.ts";
import { mergeJson, startSession } from "../../test/e2e/rig/driver.mjs";
import { startMockApi } from "../../test/e2e/rig/mock-api.mjs";
import { type Measure, ms, type Row } from "../measure.ts";
import { REPOSITORY, Scratch } from "../rig/scratch.ts";
import { median, percentile } from "../statistics.ts";
import { PATHS } from "../world/prose.ts";
import { checkedRules } from "../world/rules.ts";
import { seededHome } from "../world/store.ts";

const CLIENT = join(REPOSITORY, "test/e2e/node_modules/.bin/claude");
const ROUNDS = 60;
const WARM_UP_ROUNDS = 3;
const CALLS_A_TURN = 5;
const LIMIT = 0.22;
const PROBE = "echo heard";

interface Step {
  tool: string;
  input: object;
}

const TOOLS = [
  { tool: "Read", inputFor: (file: string) => ({ file_path: file }) },
  { tool: "Bash", inputFor: (file: string) => ({ command: `wc -l ${file}` }) },
];

/** A session of the real client, with a scripted model of its own. */
interface Session {
  /** Plays one turn, and returns for each call the time from the model's asking to its hearing the result. */
  turn(steps: Step[], beforeStop?: () => void): Promise<number[]>;
  /** What the tools that failed have said. */
  errors(): string[];
  end(): Promise<void>;
}

/** Sessions that are open together take short turns: without hooks, with an empty Node hook, with lcm, with an idle server. */
export const client: Measure = async (size) => {
  const withLcm = seededHome(size);
  const { project } = withLcm;
  const [bare, withEmptyHook] = [new Scratch(project), new Scratch(project)];
  const emptyHook = { type: "command", command: process.execPath, args: ["-e", "0"] };
  mergeJson(join(withEmptyHook.clientFolder, "settings.json"), { hooks: { PostToolUse: [{ hooks: [emptyHook] }] } });
  withLcm.lcm(["install"]);
  const sessions = await Promise.all([bare, withEmptyHook, withLcm, withIdleServer(project)].map(open));

  const times = TOOLS.map(() => sessions.map((): number[] => []));
  const files = PATHS.map((path) => join(project, path));
  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
    for (const [kind, { tool, inputFor }] of TOOLS.entries()) {
      const steps = files.splice(0, CALLS_A_TURN).map((file) => ({ tool, input: inputFor(file) }));
      // The order rotates, so that no session always follows the same one.
      for (const index of sessions.map((_, offset) => (round + offset) % sessions.length)) {
        const durations = (await sessions[index]?.turn(steps)) ?? [];
        if (round >= WARM_UP_ROUNDS) times[kind]?.[index]?.push(...durations);
      }
    }
  }
  assert.deepEqual(
    sessions.flatMap((session) => session.errors()),
    [],
  );
  await assertHooksWork(sessions[2] as Session, withLcm);
  await assertIdleServerHears(sessions[3] as Session);
  await Promise.all(sessions.map((session) => session.end()));
  withLcm.assertNoFaults();
  return TOOLS.flatMap(({ tool }, kind) => report(tool, times[kind] ?? []));
};

/** lcm's own tool hooks, answered by a server that does nothing. */
function withIdleServer(project: string): Scratch {
  const scratch = new Scratch(project);
  const server = { command: process.execPath, args: [join(REPOSITORY, "bench/rig/idle-server.mjs"), PROBE] };
  const { PreToolUse, PostToolUse } = hookSettings(() => server, SERVER_NAME, "mcp");
  mergeJson(join(scratch.clientFolder, "settings.json"), { hooks: { PreToolUse, PostToolUse } });
  mergeJson(join(scratch.clientFolder, ".claude.json"), { mcpServers: { [SERVER_NAME]: server } });
  return scratch;
}

/** Looks before Stop, which would make up for missed hooks from the transcript. */
async function assertHooksWork(session: Session, scratch: Scratch): Promise<void> {
  const commands = ["ls src", checkedRules(1)[0]?.breach];
  const steps = [
    { tool: "Read", input: { file_path: join(scratch.project, PATHS.at(-1) ?? "") } },
    ...commands.map((command) => ({ tool: "Bash", input: { command } })),
  ];
  let queued = 0;
  await session.turn(steps, () => {
    queued = scratch.inProject(({ sidecar }) => sidecar.events.waiting(3, 10).filter(({ call }) => call).length);
  });
  assert.equal(queued, 2, "The hooks did not capture the calls.");
  assert.match(session.errors().join(), /lcm: stopped/);
}

async function assertIdleServerHears(session: Session): Promise<void> {
  await session.turn([{ tool: "Bash", input: { command: PROBE } }]);
  assert(session.errors().join().includes(PROBE), "The hooks did not reach the idle server.");
}

async function open(scratch: Scratch): Promise<Session> {
  const api = await startMockApi();
  const { home, project } = scratch;
  const args = ["--allowedTools", "Read", "Bash"];
  const session = startSession({ bin: CLIENT, api, home, project, args, timeoutMs: 300_000 });
  process.once("exit", () => session.kill("SIGKILL"));
  return {
    async turn(steps, beforeStop) {
      const askedAt: number[] = [];
      const timed = [...steps, "Done."].map((step) => () => {
        askedAt.push(performance.now());
        if (step === "Done.") beforeStop?.();
        return step;
      });
      await session.prompt("Carry on.", timed);
      assert.equal(askedAt.length, timed.length, session.stderr());
      api.requests.length = 0;
      return steps.map((_, index) => Number(askedAt[index + 1]) - Number(askedAt[index]));
    },
    errors: () =>
      session.messages.map((message) => JSON.stringify(message)).filter((text) => text.includes('"is_error":true')),
    async end() {
      await session.end();
      await api.close();
    },
  };
}

/** Most of a hook's cost is the client's own charge, so the target is for what lcm adds to a server that does nothing. */
function report(tool: string, [bare = [], byHook = [], byLcm = [], byIdleServer = []]: number[][]): Row[] {
  const subtract = (times: number[], others: number[]): number[] =>
    times.map((time, call) => time - Number(others[call]));
  const emptyHook = median(subtract(byHook, bare));
  const describe = (added: number[]): string => {
    const spread = [25, 75].map((rank) => ms(percentile(added, rank))).join(" to ");
    return `${(median(added) / emptyHook).toFixed(3)}× of ${ms(emptyHook)}: p50 ${ms(median(added))}, quartiles ${spread}`;
  };
  const own = subtract(byLcm, byIdleServer);
  return [
    {
      label: `Added to a ${tool} call by lcm`,
      figures: `${describe(own)}; the call alone ${ms(median(bare))} (n = ${bare.length})`,
      target: { text: `≤ ${LIMIT}×`, isMet: median(own) / emptyHook <= LIMIT },
    },
    { label: "  by the client, for any server", figures: describe(subtract(byIdleServer, bare)) },
  ];
}
