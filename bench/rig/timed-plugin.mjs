// lcm's OpenCode plugin, with a clock around the two hooks of each tool call.
import { writeFileSync } from "node:fs";
import { startPlugin } from "../../src/agents/opencode/plugin/index.ts";

export async function start(input, program, log) {
  const hooks = await startPlugin(input, program);
  const calls = new Map();
  const timed = (name) => async (call, output) => {
    const started = performance.now();
    await hooks[name](call, output);
    calls.set(call.callID, { tool: call.tool, ms: (calls.get(call.callID)?.ms ?? 0) + performance.now() - started });
  };
  return {
    ...hooks,
    "tool.execute.before": timed("tool.execute.before"),
    "tool.execute.after": timed("tool.execute.after"),
    dispose() {
      writeFileSync(log, JSON.stringify([...calls.values()]));
      return hooks.dispose();
    },
  };
}
