import { expect, test } from "vitest";
import { session } from "../../support/payloads.ts";
import { sandbox } from "../../support/sandbox.ts";

test("the model sees its tools, and not the hooks' one", async () => {
  const { tools } = await (await sandbox().mcp()).client.listTools();
  const names = "describe doctor expand forget grep learn list search sessions stats store"
    .split(" ")
    .map((name) => `lcm_${name}`);
  expect(tools.map(({ name }) => name)).toEqual(names);
});

test("what the model stores is a note that search finds", async () => {
  const { call } = await sandbox().mcp();
  await call("lcm_store", { text: "Never run `make wipe`: it drops the cache.", tags: ["ops"] });
  const found = async (input) => (await call("lcm_search", { query: "cache", ...input })).structuredContent.promoted;
  expect(await found({ tags: ["ops"] })).toMatchObject([{ kind: "note", status: "active" }]);
  expect([await found({ tags: ["other"] }), await found({ layers: ["episodic"] })]).toEqual([[], []]);
});

test.each([
  ["lcm_store", { text: "x".repeat(8001) }, "8,000"],
  ["lcm_search", { query: "x".repeat(1001) }, "1,000"],
  ["lcm_search", { limit: "many" }, "query"],
  ["lcm_nothing", {}, "lcm_search"],
])("%s refuses bad input by name (%#)", async (name, input, named) => {
  const { isError, content } = await (await sandbox().mcp()).call(name, input);
  expect([isError, content[0].text]).toEqual([true, expect.stringContaining(named)]);
});

test("a hook's arguments arrive as strings, as the client fills its template", async () => {
  const box = sandbox();
  const { hook } = await box.mcp();
  const s = session();
  await hook({ ...s.used("AskUserQuestion", {}, { answers: '{"Which database?":"SQLite"}', plan: "" }), agent_id: "" });
  await hook(s.used("Bash", { command: "pnpm add zod", run_in_background: "true" }));
  await hook(s.ran('git commit -m "Add tax"', { interrupted: "false", gitOperation: '{"commit":{"branch":"main"}}' }));
  box.hook(s.stop());
  expect(box.memories().map(({ text }) => text)).toEqual(["Which database? → SQLite", "Committed on main: Add tax"]);
});

test("calls that are running when stdin closes are still answered", () => {
  const call = {
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: "lcm_store", arguments: { text: "Hello" } },
  };
  expect(sandbox().run(["mcp"], { input: `${JSON.stringify(call)}\n` })).toContain("Stored as note");
});

test("each request gets one answer under its own id, and nothing else gets any", () => {
  const client = { capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const messages = [
    { id: 0, method: "initialize", params: { protocolVersion: "2024-11-05", ...client } },
    { method: "notifications/initialized" },
    { id: "later", method: "initialize", params: { protocolVersion: "2999-01-01", ...client } },
    { id: 2, method: "resources/list" },
    { id: 3, method: "constructor" },
    { id: 4, result: {} },
    { id: 5, method: "tools/call" },
    { id: 6, method: "ping" },
  ].map((message) => JSON.stringify({ jsonrpc: "2.0", ...message }));
  const output = sandbox().run(["mcp"], { input: `not JSON\n\nnull\n${messages.join("\r\n")}\n` });
  const replies = output.trim().split("\n").map(JSON.parse);
  expect(replies).toHaveLength(6);
  expect(Object.fromEntries(replies.map(({ id, result, error }) => [id, result ?? error]))).toMatchObject({
    0: { protocolVersion: "2024-11-05", serverInfo: { name: "lcm" } },
    later: { protocolVersion: "2025-11-25" },
    2: { code: -32601 },
    3: { code: -32601 },
    5: { code: expect.any(Number) },
    6: {},
  });
});
