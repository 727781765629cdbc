import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { description, license } from "../../package.json";
import { PLUGIN_NAME, pluginWiring } from "../../src/agents/claude-code/setup/wiring.ts";

const marketplace = JSON.parse(readFileSync(".claude-plugin/marketplace.json", "utf8"));

// The wiring is inline, because a `.mcp.json` at the root would also be read as this repository's own project file.
// There is no version, because the client would then ignore every commit until it changed.
test("the plugin's manifest matches the wiring and the package (`npx vitest run test/install/plugin -u` rewrites it)", async () => {
  const manifest = { name: PLUGIN_NAME, description, author: marketplace.owner, license, ...pluginWiring() };
  await expect(`${JSON.stringify(manifest, null, 2)}\n`).toMatchFileSnapshot("../../.claude-plugin/plugin.json");
});

test("the marketplace offers this repository as the plugin", () => {
  expect(marketplace.plugins).toEqual([{ name: PLUGIN_NAME, source: "./", description }]);
});

test("no hook sends a file tool's contents or an MCP tool's arguments to the server", () => {
  const groups = Object.values(pluginWiring().hooks).flat();
  const sent = (group) => JSON.stringify(group.hooks[0].input ?? {});
  for (const group of groups) expect(sent(group)).not.toMatch(/content|_string|\{tool_(input|response)\}/);
  expect(sent(groups.find(({ matcher }) => matcher?.includes("mcp__")))).not.toMatch(/tool_input|tool_response/);
});
