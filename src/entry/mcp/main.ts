import { resolve } from "node:path";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { getAgentFromArguments } from "../../agents/index.ts";
import { HookRunner } from "../../app/hooks/hook-runner.ts";
import { loadConfig } from "../../lib/config.ts";
import { Home } from "../../lib/home.ts";
import { asText } from "../../lib/json.ts";
import { safeLogError } from "../../project/safe-log-error.ts";
import { BoundedLines } from "./bounded-lines.ts";
import { connect } from "./server.ts";
import { ToolThread } from "./tool-thread.ts";
import { readBlock } from "./unhooked.ts";

/** How long calls that are still running get once the client has gone. */
const GRACE_MS = 5000;

/** `lcm mcp`. The interactive client does not restart a server, so nothing but the client's leaving ends this one. */
export async function main(): Promise<void> {
  keepHeapSmall();
  const home = Home.fromEnvironment();
  const agent = getAgentFromArguments(process.argv);
  const hooks = new HookRunner(home, agent);
  const { project } = parseArgs({ options: { project: { type: "string" } }, strict: false }).values;
  const findFolder = (): string => resolve(asText(project) ?? hooks.folder ?? ".");
  const thread = new ToolThread(() => ({
    folder: findFolder(),
    isPrivate: hooks.isPrivate || agent.hooks.isPrivate(process.env),
    sessionId: hooks.sessionId,
  }));
  const isPlugin = process.argv.includes("--plugin");
  const asksForRules = loadConfig(home.config).config.learnTool.enabled && !agent.hooks.isPrivate(process.env);
  const handlers = {
    hooks,
    tools: thread,
    asksForRules,
    readBlock: () => readBlock(home, findFolder()),
    standsDown: () => isPlugin && agent.isPluginRedundant?.() === true,
  };

  const exit = (): void => {
    hooks.close();
    process.exit(0);
  };
  process.on("uncaughtException", (error) => safeLogError(error, { home, origin: "mcp" }));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, exit);

  const input = new BoundedLines();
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

/**
 * Several servers often run at once, and with V8's defaults each settles at 140 MB, nearly all of it garbage. Together
 * with the launcher's flags, this costs the main thread about a quarter more CPU time.
 */
function keepHeapSmall(): void {
  // The old generation's limit starts far off. After a first full collection, it follows what is in use.
  setFlagsFromString("--optimize-for-size");
  setFlagsFromString("--expose-gc");
  runInNewContext("gc()");
}
