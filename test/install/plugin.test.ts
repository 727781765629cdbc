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

test("only the hook before an edit sends a file's text to the server, and none an MCP tool's arguments", () => {
  const groups = Object.values(pluginWiring().hooks).flat();
  const sent = (group) => JSON.stringify(group.hooks[0].input ?? {});
  const withText = groups.filter((group) => /content|_string|\{tool_(input|response)\}/.test(sent(group)));
  expect(withText).toEqual(pluginWiring().hooks.PreToolUse.filter(({ matcher }) => matcher.includes("Write")));
  expect(sent(groups.find(({ matcher }) => matcher?.includes("mcp__")))).not.toMatch(/tool_input|tool_response/);
});
