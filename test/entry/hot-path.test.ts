// What a real hook loads, through the launcher and from the real bundle. Loading is most of a cold hook's own time.
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, inject, test } from "vitest";
import { session } from "../support/payloads.ts";
import { sandbox } from "../support/sandbox.ts";

const PROBE = fileURLToPath(new URL("../support/load-probe.cjs", import.meta.url));

/** Parts of lcm that have no business in a frequent hook. */
const COLD_MODULES = /^(entry\/(cli|mcp|daemon|dashboard)|app\/(doctor|demo|exchange|curation)|search|archive)\//;
const COLD_BUILTINS = ["child_process", "http", "https", "net", "tls", "worker_threads", "zlib"];
/** All other packages are either in the bundle, or in a file of their own that is loaded on demand. */
const EXPECTED_FILES = /\/lcm\.cjs$|\/launcher\/[^/]+$|\/@photostructure\/sqlite\//;

const live = session();

// Each budget is about a fifth above what the hook loads. Before raising one, see what `npm run bench` says.
test.each([
  ["before a Read", 77, live.attempt("Read", { file_path: "src/cart.ts" })],
  ["after a Read", 112, live.used("Read", { file_path: "src/cart.ts" })],
  ["before a Bash call", 107, live.attempt("Bash", { command: "npm install" })],
  ["after a Bash call", 130, live.ran("git status")],
  ["on a prompt", 124, live.prompt("Add a test for the cart.")],
])("%s, a hook loads at most %i of our modules, and nothing heavy", (_when, budget, payload) => {
  const box = sandbox();
  for (const earlier of [live.start(), live.prompt("Never use npm, use pnpm instead."), live.stop()]) box.hook(earlier);
  const report = join(box.home, "loaded.json");
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(PROBE)}`, LOAD_REPORT: report };
  const reply = box.hook(payload, { realProcess: true, env });
  const { modules, files, builtins } = JSON.parse(readFileSync(report, "utf8"));

  // A hook that failed early would load little too.
  expect(reply?.hookSpecificOutput.permissionDecision).toBe(
    payload.tool_input?.command === "npm install" ? "deny" : undefined,
  );
  expect(box.filesHolding("Error")).toEqual([]);
  expect(modules).toContain("app/hooks/hook-runner.ts");

  expect(modules.length, modules.join("\n")).toBeLessThanOrEqual(budget);
  expect(modules.filter((name) => COLD_MODULES.test(name))).toEqual([]);
  expect(builtins.filter((name) => COLD_BUILTINS.includes(name))).toEqual([]);
  expect(files.filter((file) => !EXPECTED_FILES.test(file)).map((file) => basename(file))).toEqual([]);
});

// The bundle is minified, so each package is known by a text in it. The rest of the build shows that the text is the right one.
test.each([
  ["zod", "ZodError"],
  ["commander", "commander.unknownOption"],
  ["Anthropic's SDK", "anthropic-version"],
  ["OpenAI's SDK", "OpenAI-Organization"],
  ["the MCP SDK", "notifications/initialized"],
])("the hook's bundle holds none of %s", (_name, text) => {
  const folder = dirname(inject("hookBundle"));
  const holders = readdirSync(folder).filter(
    (name) => /\.[cm]?js$/.test(name) && readFileSync(join(folder, name)).includes(text),
  );
  expect(holders).not.toEqual([]);
  expect(holders).not.toContain("hook.js");
});
