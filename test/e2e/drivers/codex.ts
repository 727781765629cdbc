import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import type { Driver } from "../driver.ts";
import { runClient, startServer, trustHooks, writeConfig } from "../rig/codex/driver.mjs";
import { startMockApi, viaScript } from "../rig/codex/mock-api.mjs";

const CLIENT = fileURLToPath(new URL("../node_modules/.bin/codex", import.meta.url));

/** A command that outlives its wait would be left running, so the wait is the longest that Codex allows. */
export const shell = (cmd) => viaScript("exec_command", { cmd, yield_time_ms: 30_000 });
export const callLcm = (tool, input) => viaScript(`mcp__lcm__${tool}`, input);

/** Adds Codex and a scripted model to a `sandbox()`. */
export async function codexSandbox(box) {
  const api = await startMockApi();
  onTestFinished(() => api.close());
  const options = { bin: CLIENT, api, home: box.home, project: box.project, timeoutMs: 300_000 };
  writeConfig(options, { top: 'sandbox_mode = "danger-full-access"' });
  const servers = [];

  async function open() {
    const server = await startServer(options);
    servers.push(server);
    onTestFinished(() => server.kill());
    return server;
  }

  return {
    api,
    open,
    trustHooks: () => trustHooks(options),
    exec: (...args) => runClient(options, ["exec", ...args]),
    listFaults: () => servers.flatMap((server) => server.hookRuns()).filter(({ status }) => status === "failed"),
    async start(params = {}) {
      const server = await open();
      const thread = await server.startThread(params);
      return {
        server,
        thread,
        prompt: (text, steps) => server.prompt(thread, text, steps),
        compact: () => server.compact(thread),
        end: server.end,
      };
    },
  };
}

export const driver: Driver = {
  id: "codex",
  name: "Codex",
  instructionFile: "AGENTS.md",
  async connect(box) {
    const { api, start, trustHooks, listFaults } = await codexSandbox(box);
    return {
      async install() {
        box.run(["install", "--agent", "codex"]);
        await trustHooks();
      },
      start,
      shell,
      writeFile: (path, content) =>
        viaScript(
          "apply_patch",
          `*** Begin Patch\n*** Add File: ${relative(box.project, path)}\n+${content}\n*** End Patch`,
        ),
      callLcm,
      lastShown: api.lastShown,
      listFaults,
    };
  },
};
