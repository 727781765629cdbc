// What is peculiar to Codex. The stories that all clients share are in conformance.test.ts.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { query, sandbox } from "../support/sandbox.ts";
import { callLcm, codexSandbox, shell } from "./drivers/codex.ts";
import { shownText } from "./rig/codex/mock-api.mjs";

async function setUp() {
  const box = sandbox();
  box.git(box.project, "init", "-q");
  return { box, codex: await codexSandbox(box) };
}

test("the user trusts lcm's hooks, doctor sees it, and their own hooks stay trusted throughout", async () => {
  const { box, codex } = await setUp();
  const [hooksFile, configFile] = ["hooks.json", "config.toml"].map((name) => join(box.home, ".codex", name));
  const own = (command) => ({ hooks: [{ type: "command", command }] });
  const read = () => [hooksFile, configFile].map((file) => readFileSync(file, "utf8"));
  const checkHooks = () =>
    JSON.parse(box.attempt(["doctor", "--json"]).stdout).checks.find(({ name }) => name === "hooks");
  async function listTrusted() {
    const server = await codex.open();
    const { hooks } = (await server.call("hooks/list", { cwds: [box.project] })).data[0];
    await server.end();
    return hooks.filter(({ trustStatus }) => trustStatus === "trusted").map(({ command }) => command);
  }
  box.write(hooksFile, { hooks: { Stop: [own("echo before")] } });
  await codex.trustHooks();
  const before = read();

  expect(box.run(["install", "--agent", "codex"])).toContain("until you trust them");
  expect(await listTrusted()).toEqual(["echo before"]);
  expect(checkHooks()).toMatchObject({ status: "fail", message: expect.stringContaining("not trusted") });
  await codex.trustHooks();
  expect(checkHooks().status).toBe("pass");
  expect(box.run(["install", "--agent", "codex"])).not.toContain("trust");
  box.run(["uninstall"]);
  expect(read()).toEqual(before);

  box.run(["install", "--agent", "codex"]);
  const { hooks } = JSON.parse(read()[0]);
  box.write(hooksFile, { hooks: { ...hooks, Stop: [...hooks.Stop, own("echo after")] } });
  await codex.trustHooks();
  box.run(["uninstall"]);
  expect(await listTrusted()).toEqual(["echo before", "echo after"]);
});

test.each(["mcp", "command"])("over %s, a denial holds when repeated and in a subagent", async (transport) => {
  const { box, codex } = await setUp();
  box.run(["install", "--agent", "codex", "--transport", transport]);
  await codex.trustHooks();
  const patch = (path) => shell(`apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: ${path}\n+hi\n*** End Patch\nEOF`);

  const session = await codex.start();
  await session.prompt("Never edit files in vendor/.", ["Understood."]);
  await session.prompt("Go on.", [
    patch("vendor/a.js"),
    patch("vendor/a.js"),
    patch("note.txt"),
    callLcm("lcm_stats", {}),
    "Done.",
  ]);
  codex.api.scriptSubagent([
    patch("vendor/a.js"),
    callLcm("lcm_learn", { quote: "Never use tabs." }),
    "I saw a pelican.",
  ]);
  await session.prompt("Delegate.", [
    { tool: "spawn_agent", namespace: "collaboration", input: { task_name: "look", message: "Never use tabs." } },
    { tool: "wait_agent", namespace: "collaboration", input: { timeout_ms: 120_000 } },
    "Done.",
  ]);
  await session.end();

  expect(["vendor", "note.txt"].map((name) => existsSync(join(box.project, name)))).toEqual([false, true]);
  expect(shownText(codex.api.requests.findLast(({ kind }) => kind === "subagent").body)).toContain(
    "a subagent cannot record a rule",
  );
  expect(JSON.stringify(session.server.hookRuns())).toMatch(/lcm: [^"]*\\"Never edit files in vendor/);
  expect(box.memories("all").map(({ text }) => text)).toEqual(["Never edit files in vendor/."]);
  expect(query(box.sidecarFile(), "SELECT 1 FROM events WHERE data LIKE '%note.txt%'")).toHaveLength(1);
  expect(box.run(["grep", "pelican"])).toContain("I saw a pelican");
  expect(codex.listFaults()).toEqual([]);
});

test("in Codex's own sandbox, lcm's tools store without a question", async () => {
  const { box, codex } = await setUp();
  box.run(["install", "--agent", "codex"]);
  await codex.trustHooks();
  const session = await codex.start({ sandbox: "workspace-write", approvalPolicy: "on-request" });
  await session.prompt("Note it.", [callLcm("lcm_store", { text: "The cache expires at noon." }), "Noted."]);
  await session.end();
  expect(session.server.messages.filter((message) => message.method && "id" in message)).toEqual([]);
  expect(box.memories("all")).toMatchObject([{ text: "The cache expires at noon." }]);
});

test("`codex exec` makes candidates, and an ephemeral session is served but stores nothing", async () => {
  const { box, codex } = await setUp();
  box.run(["install", "--agent", "codex"]);
  await codex.trustHooks();
  await codex.exec("Always indent with tabs.");
  expect(box.memories("all")).toMatchObject([{ status: "candidate" }]);

  box.run(["confirm", box.memories("all")[0].id]);
  const session = await codex.start({ ephemeral: true });
  await session.prompt("Never mention the okapi.", [
    shell("echo okapi"),
    callLcm("lcm_store", { text: "The okapi is slow." }),
    "Done.",
  ]);
  await session.end();
  expect(codex.api.lastShown()).toContain("Always indent with tabs");
  expect(codex.api.lastShown()).toContain("keeps no history");
  expect(box.filesHolding("okapi")).toEqual([]);
  expect(codex.listFaults()).toEqual([]);
});
