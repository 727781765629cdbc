import { readSync, writeSync } from "node:fs";
import { getAgentFromArguments } from "../agents/index.ts";
import { handOverDone } from "../app/hooks/hand-over.ts";
import { HookRunner } from "../app/hooks/hook-runner.ts";
import { errorCode } from "../lib/errors.ts";
import { Home } from "../lib/home.ts";
import { parseJson } from "../lib/json.ts";
import { MAX_PAYLOAD_BYTES, payloadTooLarge } from "../lib/limits.ts";

/** `lcm hook`: one payload in, one JSON object or nothing out, and always exit code 0. The launcher has read `head`. */
export async function main(head: Buffer): Promise<void> {
  const bytes = await readInput(head);
  const agent = getAgentFromArguments(process.argv);
  // Beside `lcm install` the plugin stays silent, or everything would be said twice.
  if (process.argv.includes("--plugin") && agent.isPluginRedundant?.()) return;
  const runner = new HookRunner(Home.fromEnvironment(), agent);
  const reply = runner.answer(() => {
    if (!bytes) throw payloadTooLarge();
    return parseJson(new TextDecoder().decode(bytes));
  });
  if (reply) writeSync(1, `${reply}\n`);
  await handOverDone();
  runner.close();
}

/** All of stdin; nothing when it is over the limit. It is read to the end either way, so the client's write succeeds. */
async function readInput(head: Buffer): Promise<Buffer | undefined> {
  const chunks = [head];
  let size = head.length;
  // Read directly, since `process.stdin` loads Node's stream and socket modules.
  for (;;) {
    const chunk = Buffer.allocUnsafe(64 * 1024);
    try {
      const length = readSync(0, chunk);
      if (length === 0) break;
      size += length;
      if (size <= MAX_PAYLOAD_BYTES) chunks.push(chunk.subarray(0, length));
    } catch (error) {
      if (errorCode(error) !== "EAGAIN") break;
      await new Promise((resolve) => setTimeout(resolve, 1));
    }
  }
  return size > MAX_PAYLOAD_BYTES ? undefined : Buffer.concat(chunks);
}
