// What the conformance stories do not reach in the real OpenCode.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { LAUNCHER, sandbox } from "../support/sandbox.ts";
import { processesIn } from "./client.ts";
import { connectOpenCode } from "./drivers/opencode.ts";
import { runClient, startServer } from "./rig/opencode/driver.mjs";
import { shownText } from "./rig/opencode/mock-api.mjs";

async function installed() {
  const box = sandbox();
  box.run(["install", "--agent", "opencode"]);
  const listRules = (status) => box.memories(status).filter(({ kind }) => kind === "rule");
  return { box, listRules, options: await connectOpenCode(box) };
}

test("subagents, commands and forks teach nothing twice or falsely, and a killed client leaves no process", async () => {
  const { box, listRules, options } = await installed();
  const { api } = options;
  box.write(join(box.home, ".config/opencode/commands/style.md"), "Never use $ARGUMENTS.");
  const server = await startServer(options);
  onTestFinished(() => server.end());
  const session = await server.startSession();

  await server.prompt(session, "Never edit files in vendor/.");
  const { parameters } = api.requests.at(-1).body.tools.find((tool) => tool.function.name === "lcm_learn").function;
  expect(parameters).toMatchObject({ required: ["quote"], properties: { scope: { type: "string" } } });

  api.scriptSubagent([{ tool: "write", input: { filePath: "vendor/a.js", content: "a" } }]);
  const task = { description: "Look", prompt: "Never use tabs.", subagent_type: "general" };
  await server.prompt(session, "Delegate it.", [{ tool: "task", input: task }]);
  const shown = shownText(api.requests.findLast(({ kind }) => kind === "subagent").body);
  expect(shown).toMatch(/<learned-insights.*vendor.*lcm: stopped by rule/s);

  await server.call(`/session/${session}/command`, { command: "style", arguments: "classes" });
  expect(api.lastShown()).toContain("Never use classes.");
  const fork = await server.call(`/session/${session}/fork`, {});
  await server.prompt(fork.id, "Never use enums.");

  const listProcesses = () => processesIn(box.home).filter(({ command }) => /lcm\.cjs|opencode serve/.test(command));
  expect(listProcesses().filter(({ command }) => command.includes("lcm.cjs mcp"))).toHaveLength(1);
  process.kill(listProcesses().find(({ command }) => command.includes("opencode serve")).pid, "SIGKILL");
  await expect.poll(listProcesses, { timeout: 30_000 }).toEqual([]);
  box.run(["import"]);
  expect(
    listRules("all")
      .map(({ text, sources }) => `${sources.length} ${text}`)
      .sort(),
  ).toEqual(["1 Never edit files in vendor/.", "1 Never use enums."]);
});

test("a headless run makes a candidate, and works on when lcm is gone", async () => {
  const { box, listRules, options } = await installed();
  expect(await runClient(options, ["run", "Always use pnpm here, never npm."])).toMatchObject({ code: 0 });
  expect(listRules("all")).toMatchObject([{ text: "Always use pnpm here, never npm.", status: "candidate" }]);
  expect(box.json(["sessions"])).toHaveLength(1);

  const plugin = join(box.home, ".config/opencode/plugins/lcm.js");
  box.write(plugin, readFileSync(plugin, "utf8").replaceAll(LAUNCHER, join(box.home, "gone/lcm.cjs")));
  options.api.script(["Still here."]);
  expect(await runClient(options, ["run", "Hello."])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Still here."),
  });
  expect(box.attempt(["doctor"]).stdout).toContain("which is gone");
});
