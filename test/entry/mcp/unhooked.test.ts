import { join } from "node:path";
import { expect, test } from "vitest";
import { session } from "../../support/payloads.ts";
import { sandbox } from "../../support/sandbox.ts";

const listNames = async ({ client }) => (await client.listTools()).tools.map(({ name }) => name);

test("a client without hooks gets the rules, as instructions and from a tool, until lcm is paused", async () => {
  const box = sandbox();
  box.hook(session().prompt("Never use tabs."));
  box.write(join(box.project, "CLAUDE.md"), "Never use tabs.");
  const server = await box.mcp({ name: "cursor-vscode", cwd: box.folder("editor"), args: ["--project", box.project] });
  const callText = async (name, input = {}) => (await server.call(name, input)).content[0].text;
  expect(server.client.getInstructions()).toMatch(/^<learned-insights.*Never use tabs.*lcm_learn/s);
  expect(await listNames(server)).toEqual(expect.arrayContaining(["lcm_rules", "lcm_search"]));
  expect(await callText("lcm_search", { query: "tabs" })).toContain("Never use tabs.");
  box.hook(session().prompt("Always sign commits."));
  expect(await callText("lcm_rules")).toContain("Always sign commits.");
  box.run(["pause"]);
  expect(await callText("lcm_rules")).not.toContain("tabs");
});

test.each([{ name: "claude-code" }, { name: "any", args: ["--agent", "opencode"] }])(
  "a client with hooks does not get them twice (%j)",
  async (options) => {
    const box = sandbox();
    box.hook(session().prompt("Never use tabs."));
    const server = await box.mcp(options);
    expect(server.client.getInstructions()).not.toContain("tabs");
    expect(await listNames(server)).not.toContain("lcm_rules");
  },
);
