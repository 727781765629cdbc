import { bash, clientSandbox } from "../client.ts";
import type { Driver } from "../driver.ts";

export const driver: Driver = {
  id: "claude-code",
  name: "Claude Code",
  instructionFile: "CLAUDE.md",
  async connect(box) {
    const { api, session, hookErrors } = await clientSandbox({ box });
    return {
      install: async () => void box.run(["install", "--agent", "claude-code"]),
      async start() {
        const { prompt, end } = session();
        return { prompt, end, compact: () => prompt("/compact") };
      },
      shell: bash,
      writeFile: (path, content) => ({ tool: "Write", input: { file_path: path, content } }),
      callLcm: (tool, input) => ({ tool: `mcp__lcm__${tool}`, input }),
      lastShown: api.lastShown,
      listFaults: hookErrors,
    };
  },
};
