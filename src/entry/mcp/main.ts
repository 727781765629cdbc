import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { getAgentFromArguments } from "../../agents/index.ts";
import { HookRunner } from "../../app/hooks/hook-runner.ts";
import { Home } from "../../lib/home.ts";
import { parseJson } from "../../lib/json.ts";
import { MAX_PAYLOAD_BYTES } from "../../lib/limits.ts";
import { safeLogError } from "../../store/project/safe-log-error.ts";
import { BoundedLines } from "./bounded-lines.ts";
import { keepHeapSmall } from "./heap.ts";
import { connect, OVERSIZED } from "./server.ts";
import { ToolThread } from "./tool-thread.ts";

/** How long calls that are still running get once the client has gone. */
const GRACE_MS = 5000;

/** `lcm mcp`. The interactive client does not restart a server, so nothing but the client's leaving ends this one. */
export async function main(): Promise<void> {
  keepHeapSmall();
  const home = Home.fromEnvironment();
  const agent = getAgentFromArguments(process.argv);
  const hooks = new HookRunner(home, agent);
  const thread = new ToolThread(agent.hooks.findStartFolder(process.env) ?? process.cwd());
  const isPlugin = process.argv.includes("--plugin");
  const handlers = { hooks, tools: thread, standsDown: () => isPlugin && agent.isPluginRedundant?.() === true };

  const exit = (): void => {
    hooks.close();
    process.exit(0);
  };
  process.on("uncaughtException", (error) => safeLogError(error, { home, origin: "mcp" }));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, exit);

  const input = new BoundedLines(MAX_PAYLOAD_BYTES, oversizedCall);
  const transport = new StdioServerTransport(input, process.stdout, { maxBufferSize: Number.POSITIVE_INFINITY });
  const server = await connect(handlers, transport);
  server.onclose = exit;
  process.stdin.on("error", exit).pipe(input, { end: false });
  process.stdin.on("end", async () => {
    await nextTurn();
    await Promise.race([thread.idle(), sleep(GRACE_MS)]);
    await nextTurn();
    process.stdout.write("", exit);
  });
}

/** A small call in place of one that is over the limit, so that it still gets an answer under its own id. */
function oversizedCall(head: string, tail: string): string {
  const id = /"id": ?(\d+|"[^"]*")/.exec(head.split('"arguments"')[0] ?? "") ?? /"id": ?(\d+|"[^"]*")[^{]*$/.exec(tail);
  const tool = /"name": ?"(\w+)"/.exec(head + tail)?.[1];
  const params = { name: OVERSIZED, arguments: { tool } };
  return JSON.stringify({ jsonrpc: "2.0", id: parseJson(id?.[1] ?? "0"), method: "tools/call", params });
}
