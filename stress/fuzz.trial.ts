import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { isObject, parseJson } from "../src/lib/json.ts";
import { doctor } from "../test/recovery/support.ts";
import { session } from "../test/support/payloads.ts";
import { placeTranscripts, recordedPayloads, SCENARIOS } from "../test/support/recorded.ts";
import { query, sandbox } from "../test/support/sandbox.ts";
import { mutated } from "./mutations.ts";
import { dice, expectSound, report, sized, times } from "./trial.ts";

const PAYLOADS = { warm: sized(9800, 990), cold: sized(200, 10) };
const TRANSCRIPTS = { files: sized(200, 20), lines: 50 };
const HANG_MS = 30_000;
/** What lcm says of bad input on purpose. Anything else in its logs is a crash that the fence caught. */
const REFUSAL =
  /^The hook's payload (is not a JSON object|lacks)|^Skipped [\d,]+ lines? of |^A transcript cannot be read/;

test("mutated payloads and transcript lines crash nothing", async () => {
  const box = sandbox();
  const random = dice("fuzz");
  const payloads = SCENARIOS.flatMap((scenario) => recordedPayloads(box, scenario));
  const [recorded] = SCENARIOS.map((scenario) => placeTranscripts(box, scenario));
  const records = readdirSync(recorded, { recursive: true })
    .filter((name) => name.endsWith(".jsonl"))
    .sort()
    .flatMap((name) => readFileSync(join(recorded, name), "utf8").split("\n").map(parseJson).filter(isObject));
  const server = rawServer(box);

  for (let index = 0; index < PAYLOADS.warm; index++) {
    await server.hook(mutated({ ...random.pick(payloads), tool_use_id: `toolu_${index}` }, random));
  }
  for (let index = 0; index < PAYLOADS.cold; index++)
    box.hook(mutated(random.pick(payloads), random), { timeout: HANG_MS });

  for (let file = 0; file < TRANSCRIPTS.files; file++) {
    // A run of neighbours keeps calls beside their results, and new ids keep it from being taken for a fork.
    const from = random.below(records.length);
    const recordAt = (line) => ({ ...records[(from + line) % records.length], uuid: `${file}-${line}` });
    const lines = times(TRANSCRIPTS.lines, (line) => `${mutated(recordAt(line), random)}\n`);
    const isLive = file % 2 === 0;
    const path = box.write(join(box.home, isLive ? "live" : "past", `${file}.jsonl`), lines.join(""));
    if (isLive) await server.hook(JSON.stringify(session(`fuzz-${file}`, { transcript_path: path }).stop()));
  }
  box.json(["import", join(box.home, "past")]);

  // What was stored must also be fit to read.
  for (const command of [
    ["list", "--all-projects"],
    ["search", "always"],
    ["stats", "--all"],
  ])
    box.json(command);
  box.hook(session().start());
  expect(doctor(box).check("databases").status).toBe("pass");
  expect([...new Set(loggedErrors(box))].filter((error) => !REFUSAL.test(error))).toEqual([]);
  expectSound(box);
  const sent = `${PAYLOADS.warm + PAYLOADS.cold} payloads and ${TRANSCRIPTS.files * TRANSCRIPTS.lines} transcript lines`;
  report("Fuzz", `${sent}: no crash, no hang, only JSON on stdout`);
});

/** The SDK's client would not send text that is no JSON. Every line that the server prints must parse. */
function rawServer(box) {
  const server = box.spawn(["mcp"], { env: { CLAUDE_PROJECT_DIR: box.project } });
  onTestFinished(() => server.kill("SIGKILL"));
  const replies = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  let lastId = 0;

  async function hook(text) {
    const call = (id, input) =>
      `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"lcm_hook","arguments":${input}}}\n`;
    const id = ++lastId;
    // A broken line cannot be answered, so a sound one follows it.
    const isSound = isObject(parseJson(text));
    server.stdin.write(isSound ? call(id, text) : call(0, text) + call(id, "{}"));
    const watchdog = setTimeout(() => server.kill("SIGKILL"), HANG_MS);
    let reply = {};
    while (reply.id !== id) {
      const { done, value } = await replies.next();
      if (done) throw new Error(`The server crashed or hung on ${text.slice(0, 2000)}`);
      reply = JSON.parse(value);
    }
    clearTimeout(watchdog);
    expect(reply.result.isError).toBeFalsy();
    expect(JSON.parse(reply.result.content[0].text || "{}")).toSatisfy(isObject);
  }
  return { hook };
}

function loggedErrors({ data }) {
  const log = join(data, "logs", "events.log");
  const lines = existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : [];
  const sidecars = readdirSync(join(data, "events")).filter((name) => name.endsWith(".db"));
  const rows = sidecars.flatMap((name) => query(join(data, "events", name), "SELECT error FROM error_log"));
  return [...rows, ...lines.map((line) => JSON.parse(line))].map(({ error }) => error);
}
