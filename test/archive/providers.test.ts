import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { eventually, finished } from "../recovery/support.ts";
import { session } from "../support/payloads.ts";
import { contextOf, query, sandbox } from "../support/sandbox.ts";
import { invent } from "../support/secrets.ts";
import { transcript } from "../support/transcripts.ts";

const WRITTEN = "Reply: The gears were tuned.";
const ANSWERS = {
  anthropic: (text, cutOff) => ({ content: [{ type: "text", text }], stop_reason: cutOff ? "max_tokens" : "end_turn" }),
  openai: (text, cutOff) => ({ choices: [{ message: { content: text }, finish_reason: cutOff ? "length" : "stop" }] }),
};

const OUT_OF_ROOM = {
  anthropic: { ...ANSWERS.anthropic("Reply: The ge", true), stop_reason: "model_context_window_exceeded" },
  openai: ANSWERS.openai("Reply: The ge", true),
};

/** A project with an archived session, and a stand-in on loopback that answers as `standIn.behave` says. */
async function optedIn(provider, { turns = 1, ask = "Tune the gears.", daysAgo = 1, apiKey = "" } = {}) {
  const requests = [];
  const standIn = { behave: (reply): unknown => reply.say(WRITTEN) };
  const server = createServer(async (request, response) => {
    const body = (await request.toArray()).join("");
    requests.push({ headers: request.headers, body });
    const send = (status, text, headers = {}) =>
      response.writeHead(status, { "content-type": "application/json", ...headers }).end(text);
    const say = (text, cutOff = false) => send(200, JSON.stringify(ANSWERS[provider](text, cutOff)));
    standIn.behave({ send, say, body, response });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());

  const lcm = sandbox();
  const baseURL = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const configure = (more = {}, llmMore = {}) =>
    lcm.configure({
      compaction: { leafTokens: 50 },
      daemon: { port: 0 },
      llm: { provider, baseURL, model: "small", apiKey, ...llmMore },
      ...more,
    });
  configure();
  const past = transcript(lcm.folder("past"), { cwd: lcm.project, daysAgo });
  for (let turn = 0; turn < turns; turn++) past.user(ask).assistant("This gear now turns without a sound. ".repeat(8));
  lcm.run(["import", past.file]);

  async function compact(env = {}) {
    const { status, stdout, stderr } = await finished(lcm.spawn(["compact", "--json"], { env }));
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    return JSON.parse(stdout);
  }
  const summaries = () => query(lcm.databaseFile(), "SELECT author, text FROM summaries");
  return { lcm, past, requests, standIn, configure, compact, summaries };
}

describe.each(["anthropic", "openai"])("%s", (provider) => {
  test("rewrites each summary once, from redacted text, and its answer is redacted", async () => {
    const { text: token, secrets } = invent("ghp_{alnum:36}");
    const ask = `Tune the gears of Project Heron with ${token}.`;
    const { lcm, requests, standIn, configure, compact, summaries } = await optedIn(provider, {
      turns: 3,
      ask,
      // biome-ignore lint/suspicious/noTemplateCurlyInString: the setting's own syntax
      apiKey: "${MY_KEY}",
    });
    configure({ security: { sensitivePatterns: ["Project Heron"] } });
    expect((await compact()).failure).toContain("MY_KEY");
    expect(requests).toEqual([]);

    standIn.behave = (reply) => reply.say(`${WRITTEN} ${token}`);
    expect(await compact({ MY_KEY: "invented-key" })).toMatchObject({ rewritten: 4, keptLocal: 0 });
    expect(await compact({ MY_KEY: "invented-key" })).toMatchObject({ rewritten: 0, keptLocal: 0 });
    expect(requests).toHaveLength(4);
    expect(JSON.stringify(requests[0].headers)).toContain("invented-key");
    expect(requests[0].body).toContain("Tune the gears of [REDACTED] with [REDACTED]");
    expect(requests[3].body).toContain(WRITTEN);
    expect(summaries()).toEqual(Array(4).fill({ author: `${provider}/small`, text: `${WRITTEN} [REDACTED]` }));
    expect(lcm.filesHolding(secrets[0])).toEqual([]);
  });

  test("llm.baseURL gets no key or header from the environment", async () => {
    const { requests, compact } = await optedIn(provider);
    const names =
      "OPENAI_API_KEY OPENAI_ADMIN_KEY OPENAI_ORG_ID OPENAI_PROJECT_ID ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN";
    const headers = "X-Gateway: ambient\nAuthorization: ambient\nX-Api-Key: ambient\nUser-Agent: ambient";
    const env = Object.fromEntries(names.split(" ").map((name) => [name, "ambient"]));
    const report = await compact({ ...env, OPENAI_CUSTOM_HEADERS: headers, ANTHROPIC_CUSTOM_HEADERS: headers });
    expect(report).toMatchObject({ rewritten: 1 });
    expect(JSON.stringify(requests)).not.toContain("ambient");
  });

  test("stores no thinking", async () => {
    const { standIn, compact, summaries } = await optedIn(provider, { turns: 3 });
    const answers = [`<think>Hm.</think>\n${WRITTEN}`, `Hm.\n</think>${WRITTEN}`, "<think>Hm.", "<think>Hm.</think>"];
    standIn.behave = (reply) => reply.say(answers.shift());
    expect(await compact()).toMatchObject({ rewritten: 2, keptLocal: 2 });
    expect(JSON.stringify(summaries())).not.toMatch(/think|Hm/);
  });

  test("falls back to the local summary, whatever goes wrong", async () => {
    const { requests, standIn, configure, compact, summaries } = await optedIn(provider);
    const local = summaries();
    const faults: [(reply) => unknown, RegExp | undefined, number?][] = [
      [(reply) => reply.send(500, "{}"), /HTTP 500/],
      [(reply) => reply.send(401, '{"error":{"message":"bad key"}}'), /API key/],
      [(reply) => reply.send(429, "{}", { "retry-after": "3600" }), /429/],
      [(reply) => reply.send(307, "", { location: "/elsewhere" }), /could not be reached/],
      [(reply) => reply.response.destroy(), /could not be reached/],
      [(reply) => reply.send(200, "<html>"), /no sense/],
      [(reply) => reply.send(200, "{}"), /no sense/],
      [(reply) => reply.say(" \n"), undefined],
      [(reply) => reply.say("Reply: The ge", true), undefined],
      [(reply) => reply.send(200, JSON.stringify(OUT_OF_ROOM[provider])), undefined],
      [(reply) => reply.say(reply.body), undefined],
      [() => {}, /no answer within 1500 ms/, 1500],
      [(reply) => reply.response.writeHead(200).write("{"), /no answer within 1500 ms/, 1500],
    ];
    for (const [behave, failure, timeoutMs] of faults) {
      standIn.behave = behave;
      configure({}, { timeoutMs });
      const report = await compact();
      expect(report).toMatchObject({ rewritten: 0, keptLocal: 1 });
      expect(report.failure).toEqual(failure && expect.stringMatching(failure));
      expect(summaries()).toEqual(local);
    }
    expect(requests.length).toBeLessThanOrEqual(faults.length);
  }, 180_000);
});

test("a run stops when a whole round fails, and the next one goes on from there", async () => {
  const { requests, standIn, compact } = await optedIn("openai", { turns: 16 });
  standIn.behave = (reply) => (requests.length <= 4 ? reply.say(WRITTEN) : reply.send(429, "{}"));
  expect(await compact()).toMatchObject({ rewritten: 4, keptLocal: 15 });
  expect(requests).toHaveLength(8);
  standIn.behave = (reply) => reply.say(WRITTEN);
  expect(await compact()).toMatchObject({ rewritten: 15, keptLocal: 0 });
});

test("requests that are always rejected do not hold up the others", async () => {
  const { requests, standIn, compact } = await optedIn("openai", { turns: 16 });
  standIn.behave = (reply) => (requests.length <= 4 ? reply.send(400, "{}") : reply.say(WRITTEN));
  expect(await compact()).toMatchObject({ rewritten: 15, keptLocal: 4, failure: expect.stringContaining("400") });
});

test("a compatible server gets the limit as max_tokens, unless it asks for the newer name", async () => {
  const { requests, standIn, compact } = await optedIn("openai");
  const refusal = JSON.stringify({ error: { message: "Use 'max_completion_tokens' instead." } });
  standIn.behave = (reply) => (reply.body.includes('"max_tokens"') ? reply.send(400, refusal) : reply.say(WRITTEN));
  expect(await compact()).toMatchObject({ rewritten: 1 });
  expect(requests.map(({ body }) => JSON.parse(body))).toMatchObject([
    { max_tokens: 2048 },
    { max_completion_tokens: 2048 },
  ]);
});

test("hooks neither ask a provider nor wait for one, and a late answer does not hide newer messages", async () => {
  const { lcm, past, requests, standIn, configure, compact, summaries } = await optedIn("anthropic");
  configure({ compaction: { leafTokens: 1000 } });
  const asked = new Promise<{ say(text: string): void }>((resolve) => Object.assign(standIn, { behave: resolve }));
  const running = compact();
  const reply = await asked;
  const live = session(past.id, { transcript_path: past.user("Oil the chain.").file });
  for (const payload of [live.stop(), live.preCompact(), live.start("compact"), live.end()]) lcm.hook(payload);
  reply.say(WRITTEN);
  expect(await running).toMatchObject({ rewritten: 0 });
  expect(requests).toHaveLength(1);
  expect(summaries()).toEqual([{ author: "local", text: expect.stringContaining("Oil the chain.") }]);
});

test("any other provider means local", async () => {
  const { requests, compact } = await optedIn("auto");
  expect(await compact({ ANTHROPIC_API_KEY: "invented-key" })).toMatchObject({ summaries: 1, keptLocal: 0 });
  expect(requests).toEqual([]);
});

test.each([
  ["Tune the gears.", true],
  ["Tune the gears. Always use whale oil.", false],
])("after %j, whether the model's summary is restored is %s", async (ask, isRestored) => {
  const { lcm, compact } = await optedIn("openai", { ask });
  await compact();
  expect(contextOf(lcm.hook(session().start())).includes(WRITTEN)).toBe(isRestored);
});

test("the daemon gets model summaries for recent sessions only", async () => {
  const { lcm, summaries } = await optedIn("anthropic");
  const old = transcript(lcm.folder("past"), { cwd: lcm.project, daysAgo: 30 }).user("Grease the old axle. ".repeat(5));
  lcm.run(["import", old.file]);
  lcm.run(["daemon", "start"]);
  onTestFinished(() => void lcm.run(["daemon", "stop"]));
  await eventually(() => expect(summaries().map(({ author }) => author)).toEqual(["anthropic/small", "local"]));
});
