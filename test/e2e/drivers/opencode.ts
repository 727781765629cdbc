import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import type { Driver } from "../driver.ts";
import { startServer } from "../rig/opencode/driver.mjs";
import { startMockApi } from "../rig/opencode/mock-api.mjs";

const CLIENT = fileURLToPath(new URL(`../node_modules/opencode-linux-${process.arch}/bin/opencode`, import.meta.url));

/** The options that the rig's drivers take, with a scripted model of their own. */
export async function connectOpenCode(box) {
  if (!existsSync(CLIENT))
    throw new Error("The OpenCode client is missing. Run `npm run test:e2e`, which installs it.");
  const api = await startMockApi();
  onTestFinished(() => api.close());
  return { bin: CLIENT, api, home: box.home, project: box.project, timeoutMs: 300_000, config: { snapshot: false } };
}

export const driver: Driver = {
  id: "opencode",
  name: "OpenCode",
  instructionFile: "AGENTS.md",
  async connect(box) {
    const options = await connectOpenCode(box);
    const faults = [];
    return {
      install: async () => void box.run(["install", "--agent", "opencode"]),
      async start() {
        const server = await startServer(options);
        onTestFinished(() => server.end());
        const id = await server.startSession();
        return {
          async prompt(text, steps) {
            const { info } = await server.prompt(id, text, steps);
            if (info.error) faults.push(info.error);
          },
          compact: () => server.compact(id),
          end: server.end,
        };
      },
      shell: (command) => ({ tool: "bash", input: { command } }),
      writeFile: (filePath, content) => ({ tool: "write", input: { filePath, content } }),
      callLcm: (tool, input) => ({ tool, input }),
      lastShown: options.api.lastShown,
      listFaults: () => faults,
    };
  },
};
