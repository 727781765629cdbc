// An MCP server that answers every hook at once and does nothing, to show what the client itself charges for one.
import { createInterface } from "node:readline";

/** The one command that it stops, which proves that the hooks reach it. */
const PROBE = process.argv[2];
const DENIAL = {
  hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: PROBE },
};

/** `state` is in the payloads of lcm's OpenCode plugin. */
function answer({ tool_input, state }) {
  if (state?.input?.command === PROBE) return JSON.stringify({ objection: { reason: `idle: ${PROBE}` } });
  return tool_input?.command === PROBE ? JSON.stringify(DENIAL) : "";
}

const RESULTS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "idle", version: "1" },
  }),
  "tools/list": () => ({ tools: [] }),
  "tools/call": (call) => ({
    content: [{ type: "text", text: answer(call.arguments) }],
  }),
};

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const result = RESULTS[method]?.(params);
  const outcome = result ? { result } : { error: { code: -32601, message: "Method not found" } };
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...outcome })}\n`);
});
